"""Signing a player in, as they do it themselves."""

from django.test import Client

from league.access.player_logins import code_from_staff
from league.access.scope import scope_in
from league.models import User


def code_for(player, by=None):
    """The path in a sign-in code. Unless `by` is given, the install's owner shows it."""
    by = by or User.objects.get_or_create(username="code-giver", is_superuser=True)[0]
    return code_from_staff(scope_in(by, player.league), player)[0]


def signed_in(player, by=None):
    """A browser in which the player has scanned a code."""
    client = Client()
    assert client.post(code_for(player, by)).url == f"/{player.league.slug}/me/"
    return client
