"""Logging in to a private league, and out again."""

from django.contrib.auth.views import LogoutView

from league.web import logins


class Login(logins.Login):
    """The staff's login, in the site's own style."""

    template_name = "points/site/accounts/login.html"
    next_page = "site:front"


class Logout(LogoutView):
    """Cached pages can't carry a form's token, so they link to this one, which asks first."""

    http_method_names = ["get", "post", "options"]
    template_name = "points/site/accounts/logout.html"
    next_page = "site:front"
