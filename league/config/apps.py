from django.contrib.admin.apps import SimpleAdminConfig


class AdminConfig(SimpleAdminConfig):
    """The admin modules load with the URLs, so that commands and workers start without them."""

    default_site = "points.desk.site.DeskSite"
