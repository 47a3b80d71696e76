from league.models import League


class Export(League):
    """Stores nothing. The admin lists only models, and this one stands for the export page."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name_plural = "export"
