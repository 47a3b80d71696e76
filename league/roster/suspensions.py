"""Suspensions and bans: how long each lasts, and what a host may give."""

import calendar
import datetime

from django.db import models

from league.access.scope import Scope
from league.changes.writing import Write, snapshot
from league.core.errors import Refused
from league.models import Suspension

DAY = datetime.timedelta(days=1)


class Length(models.TextChoices):
    NIGHT = "night", "A night"
    WEEK = "week", "A week"
    MONTH = "month", "A month"
    QUARTER = "quarter", "A quarter"
    YEAR = "year", "A year"
    BAN = "ban", "A ban"


_MONTHS = {Length.MONTH: 1, Length.QUARTER: 3, Length.YEAR: 12}


def lengths_for(scope: Scope) -> list[Length]:
    return list(Length) if scope.is_manager else [Length.NIGHT]


def last_day(start: datetime.date, length: Length) -> datetime.date | None:
    """Both days count: a month from 15 January ends on 14 February, and from 31 January on February's last day."""
    if length == Length.BAN:
        return None
    if start.year >= datetime.MAXYEAR:
        raise Refused(f"{start} is too far ahead.")
    if length not in _MONTHS:
        return start + 6 * DAY if length == Length.WEEK else start
    year, month = divmod(start.year * 12 + start.month - 1 + _MONTHS[length], 12)
    days = calendar.monthrange(year, month + 1)[1]
    return datetime.date(year, month + 1, 1) + (min(start.day - 1, days) - 1) * DAY


def may_alter(scope: Scope, suspension: Suspension) -> bool:
    """A host may only take back a night that they gave."""
    return scope.is_manager or (suspension.given_by_id == scope.user.pk and suspension.start == suspension.end)


def suspend(write: Write, scope: Scope, suspension: Suspension) -> None:
    """Store a new suspension, if it is within the giver's limit."""
    if not scope.is_manager:
        if suspension.end != suspension.start:
            raise Refused("A host may suspend a player for one night. Longer suspensions are for a manager.")
        # Otherwise single nights could be strung into any length. Yesterday is for a game that ran past midnight.
        if not DAY >= scope.league.today() - suspension.start >= 0 * DAY:
            raise Refused("A host may suspend a player for tonight or last night. Other days are for a manager.")
    if suspension.player.suspensions.filter(start=suspension.start, end=suspension.end).exists():
        raise Refused(f"{suspension.player} already has this suspension.")
    suspension.given_by = scope.user
    suspension.save()
    write.log("added", suspension, after=snapshot(suspension))
    # It can cost a seat in a final.
    write.standings_changed = True


def lift(write: Write, suspension: Suspension) -> None:
    """Let the player back in from today. What was served stays on record."""
    today, before = write.league.today(), snapshot(suspension)
    if suspension.end is not None and suspension.end < today:
        raise Refused("This suspension is already over.")
    if suspension.start >= today:
        write.log("lifted", suspension, before)
        suspension.delete()
    else:
        suspension.end = today - DAY
        suspension.save(update_fields=["end"])
        write.log("lifted", suspension, before, snapshot(suspension))
    write.standings_changed = True
