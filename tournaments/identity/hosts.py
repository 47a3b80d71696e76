"""Merging two records of one host."""

from league.changes.writing import Write, snapshot
from league.core.errors import Refused
from league.models import Host
from tournaments.identity.relations import move_rows
from tournaments.statements.rates import _drop_rates_for_merge


def merge_hosts(write: Write, kept: Host, duplicate: Host) -> None:
    """Move the nights, schedules and statements to `kept`, which fills its blanks from the other. It is for good."""
    if kept == duplicate or write.league.hosts.filter(pk__in=[kept.pk, duplicate.pk]).count() < 2:
        raise Refused(f"Choose two different hosts of {write.league}. One of these may have just been merged.")
    if kept.login_id and duplicate.login_id not in (None, kept.login_id):
        raise Refused(f"{kept} and {duplicate} have different logins. Clear the one that is no longer used first.")
    _drop_rates_for_merge(write, kept, duplicate)
    move_rows(duplicate, kept)
    write.log("merged", kept, {"also recorded as": str(duplicate)})
    write.log("removed", duplicate, snapshot(duplicate), reason=f"Merged into {kept}")
    for column in ("name", "email", "login_id"):
        setattr(kept, column, getattr(kept, column) or getattr(duplicate, column))
    duplicate.delete()
    kept.save()
