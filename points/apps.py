from django.apps import AppConfig


class PointsConfig(AppConfig):
    name = "points"
    verbose_name = "Rules and finals"
