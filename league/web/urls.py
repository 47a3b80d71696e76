from django.urls import path

from league.web import logins, passwords, unsubscribe

app_name = "accounts"
urlpatterns = [
    path("", logins.home, name="home"),
    path("link/<slug:token>/", logins.follow_link, name="link"),
    path("forgotten/", passwords._forgotten, name="forgotten"),
    path("reset/<slug:token>/", passwords._reset, name="reset"),
    path("email/", passwords._own_address, name="email"),
    path("unsubscribe/<slug:token>/", unsubscribe._unsubscribe, name="unsubscribe"),
]
