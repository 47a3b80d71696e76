from django.contrib import admin
from django.urls import include, path

admin.autodiscover()

urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/v1/", include("points.api.urls")),
    path("accounts/reply/", include("points.site.views.replies")),
    path("accounts/owner/", include("tournaments.statements.urls")),
    path("accounts/", include("league.web.urls")),
    path("night/", include("tournaments.night.web.urls")),
    # Last, as a league's address is any other first word.
    path("", include("points.site.urls")),
]
handler400 = "league.web.errors.bad_request"
handler404 = "points.site.views.errors.not_found"
