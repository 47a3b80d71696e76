"""A venue owner's private link. Its token is worked out from the site's secret key, and is never stored."""

from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from league.changes.writing import Write
from league.models import Venue


def owner_path(venue: Venue) -> str:
    """Blank if the venue has no link."""
    return reverse("owner:home", args=[venue.pk, _token(venue)]) if venue.owner_link_made_at else ""


def token_opens(venue: Venue, token: str) -> bool:
    return venue.owner_link_made_at is not None and constant_time_compare(token, _token(venue))


def set_owner_link(write: Write, venue: Venue, wanted: bool) -> None:
    """Make a new link, or leave the venue with none. Either way the old one stops working."""
    venue.owner_link_made_at = timezone.now() if wanted else None
    Venue.objects.filter(pk=venue.pk).update(owner_link_made_at=venue.owner_link_made_at)
    write.log("made" if wanted else "withdrew", venue, title=f"the owner's link of {venue}")


def _token(venue: Venue) -> str:
    made = venue.owner_link_made_at and venue.owner_link_made_at.timestamp()
    return salted_hmac("owner link", f"{venue.pk} {made}", algorithm="sha256").hexdigest()[:32]
