"""A venue owner's private link."""

import secrets

from django.urls import reverse
from django.utils.crypto import constant_time_compare

from league.changes.writing import Write
from league.models import Venue


def owner_path(venue: Venue) -> str:
    """Blank if the venue has no link."""
    return reverse("owner:home", args=[venue.pk, venue.owner_token]) if venue.owner_token else ""


def token_opens(venue: Venue, token: str) -> bool:
    return bool(venue.owner_token) and constant_time_compare(token, venue.owner_token)


def set_owner_link(write: Write, venue: Venue, wanted: bool) -> None:
    """Make a new link, or leave the venue with none. Either way the old one stops working."""
    venue.owner_token = secrets.token_hex(16) if wanted else ""
    Venue.objects.filter(pk=venue.pk).update(owner_token=venue.owner_token)
    write.log("made" if wanted else "withdrew", venue, title=f"the owner's link of {venue}")
