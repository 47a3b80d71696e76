from django.urls import path

from league.web import logins, unsubscribe

app_name = "accounts"
urlpatterns = [
    path("", logins.home, name="home"),
    path("link/<slug:token>/", logins.follow_link, name="link"),
    path("unsubscribe/<slug:token>/", unsubscribe._unsubscribe, name="unsubscribe"),
]
