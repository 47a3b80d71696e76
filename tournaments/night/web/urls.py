from django.urls import path

from tournaments.night.web import offline, tv, views
from tournaments.night.web.screens import SCREENS

app_name = "night"
urlpatterns = [
    path("", views.home, name="home"),
    path("card/<int:pk>/", views.card, name="card"),
    path("offline/", offline.empty_page, name="offline"),
    path("service-worker.js", offline.service_worker, name="service-worker"),
    path("tv/<int:venue_id>/<slug:token>/", tv.venue_tv, name="tv-link"),
    *(
        path("<int:pk>/" + ("" if name == "game" else f"{name}/"), views.screen, {"name": name}, name)
        for name in SCREENS
    ),
]
