from django.urls import path

from league.accounts import views

app_name = "accounts"
urlpatterns = [
    path("", views.home, name="home"),
    path("link/<slug:token>/", views.follow_link, name="link"),
]
