"""Suspensions and bans: how long each lasts, what a host may give, a manager's review of it, and telling the player."""

import calendar
import datetime

from django.db import models
from django.urls import reverse

from league.access.scope import Scope, managers_of, scope_in
from league.changes.writing import Write, snapshot
from league.core.errors import Refused
from league.mail.links import absolute_link
from league.mail.outbox import queue_email, sends_email
from league.models import Suspension, Venue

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
    return list(Length) if scope.manages_venues else [Length.NIGHT]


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


def may_review(scope: Scope, suspension: Suspension) -> bool:
    """A regional manager decides on those given in their region, but can't overrule a manager of the league."""
    if scope.is_regional and suspension.reviewed_by:
        reviewer = scope_in(suspension.reviewed_by, scope.league)
        if reviewer and reviewer.is_manager:
            return False
    return scope.manages(suspension.venue_id)


def may_alter(scope: Scope, suspension: Suspension) -> bool:
    """A host may only take back a night that they gave, and not once a manager has decided on it."""
    own_night = suspension.given_by_id == scope.user.pk and suspension.start == suspension.end
    return may_review(scope, suspension) or (own_night and not suspension.reviewed_by_id)


def suspend(write: Write, scope: Scope, suspension: Suspension) -> None:
    """Store a new suspension, if it is within the giver's limit. A host's goes to the managers for review."""
    if not scope.is_manager:
        suspension.venue = suspension.venue or _likely_venue(scope, suspension.start)
        if scope.is_regional and not scope.covers(suspension.venue_id):
            raise Refused("Choose the venue in your region at which it happened.")
    if not scope.manages_venues:
        if suspension.end != suspension.start:
            raise Refused("A host may suspend a player for one night. Longer suspensions are for a manager.")
        # Otherwise single nights could be strung into any length. Yesterday is for a game that ran past midnight.
        if not DAY >= scope.league.today() - suspension.start >= 0 * DAY:
            raise Refused("A host may suspend a player for tonight or last night. Other days are for a manager.")
    if suspension.player.suspensions.filter(start=suspension.start, end=suspension.end).exists():
        raise Refused(f"{suspension.player} already has this suspension.")
    suspension.given_by, suspension.awaits_review = scope.user, not scope.manages_venues
    suspension.save()
    write.log("added", suspension, after=snapshot(suspension))
    # It can cost a seat in a final.
    write.standings_changed = True
    if suspension.awaits_review:
        _ask_for_review(write, suspension)
    else:
        _tell_player(write, suspension)


def review(write: Write, scope: Scope, suspension: Suspension, length: Length | None = None, message: str = "") -> None:
    """Confirm a suspension as it stands or, with a `length` from its first day, extend it. The player is told."""
    _reload(suspension)
    before = snapshot(suspension)
    if not may_review(scope, suspension):
        raise Refused("This suspension is for a manager of the league.")
    if length is None and not suspension.awaits_review:
        raise Refused("A manager has already decided on this suspension.")
    if length is not None:
        if length not in longer_lengths(suspension):
            raise Refused("This suspension already lasts that long.")
        suspension.end, write.standings_changed = last_day(suspension.start, length), True
    suspension.awaits_review, suspension.reviewed_by = False, scope.user
    suspension.save()
    write.log("extended" if length else "confirmed", suspension, before, snapshot(suspension))
    _tell_player(write, suspension, message)


def longer_lengths(suspension: Suspension) -> list[Length]:
    if suspension.end is None or suspension.start.year >= datetime.MAXYEAR:
        return []
    return [one for one in Length if (last_day(suspension.start, one) or datetime.date.max) > suspension.end]


def lift(write: Write, suspension: Suspension, message: str = "") -> None:
    """Let the player back in from today. What was served stays on record, unless no manager had confirmed it."""
    _reload(suspension)
    today, before = write.league.today(), snapshot(suspension)
    if suspension.end is not None and suspension.end < today and not suspension.awaits_review:
        raise Refused("This suspension is already over.")
    # A host who takes back a slip has nothing to tell.
    if not (suspension.awaits_review and write.user == suspension.given_by):
        _tell_player(write, suspension, message, lifted=True)
    if suspension.start >= today or suspension.awaits_review:
        write.log("lifted", suspension, before)
        suspension.delete()
    else:
        suspension.end = today - DAY
        suspension.save(update_fields=["end"])
        write.log("lifted", suspension, before, snapshot(suspension))
    write.standings_changed = True


def _reload(suspension: Suspension) -> None:
    """Under the league's lock, as every manager of the venue is sent the same link."""
    try:
        suspension.refresh_from_db()
    except Suspension.DoesNotExist:
        raise Refused("This suspension has just been lifted.") from None


def _likely_venue(scope: Scope, day: datetime.date) -> Venue | None:
    """The giver's only venue, or the only one of theirs with an event on that day."""
    choices = (scope.venues(), scope.venues().filter(events__date=day))
    return next((venues[0] for venues in choices if len(venues) == 1), None)


def _ask_for_review(write: Write, suspension: Suspension) -> None:
    link = absolute_link(reverse("admin:league_suspension_review", args=[suspension.pk]))
    for manager in managers_of(write.league, suspension.venue_id):
        key, context = f"suspension {suspension.pk} to review", {"suspension": suspension, "link": link}
        queue_email(write.league, manager, key, "A suspension to review", "league/mail/suspension_review", context)


def _tell_player(write: Write, suspension: Suspension, message: str = "", lifted: bool = False) -> None:
    """The reason is the staff's own note, so it is left out."""
    player, key = suspension.player, f"suspension {suspension.pk} at revision {write.league.revision}"
    subject = f"Your suspension from {write.league}{' is lifted' * lifted}"
    context = {"suspension": suspension, "message": message, "lifted": lifted}
    if not queue_email(write.league, player, key, subject, "league/mail/suspension", context):
        lacking = f"{player} has no email address" if sends_email() else "Email is not set up"
        write.warnings.append(f"{lacking}, so tell them yourself.")
