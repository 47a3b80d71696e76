"""Making, finding and revoking API keys. A key is too long to guess, so a plain hash keeps it safe."""

import secrets

from django.utils import timezone

from league.access.invitations import _digest
from league.changes.writing import Write, snapshot
from league.core.errors import Refused
from league.core.names import NAME_LENGTH, tidy
from league.models import ApiKey, Venue


def create_api_key(write: Write, name: str, may_write: bool = False, venue: Venue | None = None) -> str:
    """Returns the key, which can't be had again."""
    if not 0 < len(name := tidy(name)) <= NAME_LENGTH:
        raise Refused(f"A key needs a name, of at most {NAME_LENGTH} characters, that says what it is for.")
    if venue and venue.league_id != write.league.pk:
        raise Refused(f"{venue} is not in {write.league}.")
    secret = f"chip_{secrets.token_hex(24)}"
    key = write.league.api_keys.create(name=name, may_write=may_write, venue=venue, digest=_digest(secret))
    write.log("made", key, after=snapshot(key))
    return secret


def find_api_key(secret: str) -> ApiKey | None:
    """None for a key that is unknown or revoked."""
    return ApiKey.objects.select_related("league", "venue").filter(digest=_digest(secret), revoked_at=None).first()


def revoke_api_key(write: Write, key: ApiKey) -> None:
    if write.league.api_keys.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now()):
        write.log("revoked", key)
