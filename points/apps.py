from django.apps import AppConfig
from django.utils.module_loading import import_string

from league import seam


class PointsConfig(AppConfig):
    name = "points"
    verbose_name = "Rules and finals"

    def ready(self) -> None:
        seam.fill(import_string("points.keeper.Keeper")())
