"""Logging in to a private league, and out again."""

from typing import Any

from django.contrib.auth.views import LogoutView

from league.models import League
from league.web import logins


class Login(logins.Login):
    """The staff's login, in the site's own style."""

    template_name = "points/site/accounts/login.html"
    next_page = "site:front"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        """A player has no password, and is offered the sign-in of the league that they were heading for."""
        slug = self.get_redirect_url().strip("/").partition("/")[0]
        known = slug.isprintable() and League.objects.filter(slug=slug).exists()
        return super().get_context_data(players_league=known and slug, **kwargs)


class Logout(LogoutView):
    """Cached pages can't carry a form's token, so they link to this one, which asks first."""

    http_method_names = ["get", "post", "options"]
    template_name = "points/site/accounts/logout.html"
    next_page = "site:front"
