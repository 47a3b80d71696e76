from django.urls import path

from tournaments.night.web import views
from tournaments.night.web.screens import SCREENS

app_name = "night"
urlpatterns = [
    path("", views.home, name="home"),
    path("card/<int:pk>/", views.card, name="card"),
    *(
        path("<int:pk>/" + ("" if name == "game" else f"{name}/"), views.screen, {"name": name}, name)
        for name in SCREENS
    ),
]
