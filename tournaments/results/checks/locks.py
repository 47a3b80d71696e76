"""The limits on hosts: how long they may edit a result, closed periods, and results that wait for approval.

Whatever stores, voids or removes a game, an award or an adjustment asks here. `refuse_unchecked` then catches any other
way in which a host's write changed what an event scores.
"""

import datetime
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from django.conf import settings
from django.utils.module_loading import import_string

from league.access.scope import scope_in
from league.changes.actors import Actor
from league.changes.writing import Write
from league.core.database.bulk import batches
from league.core.errors import Refused
from league.core.phrases import counted
from league.models import League
from tournaments.models import Event, Game
from tournaments.results.checks.issues import Issue
from tournaments.results.drafts import AwardDraft, GameDraft

# A game in one of these has no result that counts, or that ever will without being saved or approved.
_UNSETTLED = (Game.Status.RUNNING, Game.Status.WAITING)


class Locked(Refused):
    """Only a manager can make this change. With `awards`, a host can ask for those."""

    def __init__(self, *problems: str, awards: Sequence[AwardDraft] = ()) -> None:
        super().__init__(*problems)
        self.awards = awards


class Terms(NamedTuple):
    """On which a game may be saved."""

    lock: Issue | None = None
    waits: bool = False
    # Whether a host's days to edit it start now.
    starts_days: bool = False


class Limits:
    """Those on one actor. With none, as for a command, nothing is locked."""

    def __init__(self, league: League, actor: Actor | None) -> None:
        self._league, self.actor, self._today = league, actor, league.today()
        # Each (date, venue) that has been asked about.
        self.checked: set[tuple[datetime.date, int | None]] = set()

    def hold_at(self, venue: int | None) -> bool:
        return self.actor is not None and self._league.limits_hosts and not self.actor.manages(venue)

    def on_game(self, game: Game) -> Issue | None:
        """What stops any change to a stored game or its awards."""
        date, venue = game.event.date, game.event.venue_id
        if not self._ask(date, venue) or game.status in _UNSETTLED:
            return None
        return self._settled(date, game.host_entered_on)

    def on_status(self, game: Game, status: str) -> Issue | None:
        date, venue = game.event.date, game.event.venue_id
        # Only a change to or from finished moves a score.
        if not self._ask(date, venue) or Game.Status.FINISHED not in (game.status, status):
            return None
        if game.status == Game.Status.WAITING:
            return Issue.of("needs_approval", date=date)
        return self._settled(date, game.host_entered_on)

    def on_night(self, date: datetime.date, venue: int | None) -> Issue | None:
        """What stops a change that is outside any game."""
        if not self._ask(date, venue):
            return None
        if (lock := self._closed(date)) or not (lock := self._late(date, None)):
            return lock
        games = Game.objects.filter(event__date=date, event__venue=venue or 0)
        entered = list(games.values_list("host_entered_on", flat=True))
        return None if entered and not any(self._late(date, day) for day in entered) else lock

    def on_award(self, date: datetime.date, venue: int) -> Issue | None:
        """For one outside any game. It has no game to wait with, so where results need approval a host asks for it."""
        return self.on_night(date, venue) or (self._approval(date) if self.hold_at(venue) else None)

    def on_save(self, draft: GameDraft, old: Game | None, before: GameDraft | None) -> Terms:
        """`before` is the result that is stored for `old`."""
        if before:
            self._ask(before.date, before.venue)
        if not self._ask(draft.date, draft.venue):
            return Terms()
        closed, waits = self._closed(draft.date), self._league.results_need_approval
        if old and before and before.finishes and old.status not in _UNSETTLED:
            lock = self._settled(before.date, old.host_entered_on) or closed
            moved = (before.date, before.venue) != (draft.date, draft.venue)
            entered_on = None if moved and self._joins_a_locked_night(draft) else old.host_entered_on
            return Terms(lock or self._late(draft.date, entered_on))
        if old and before and before.finishes:
            late = self._late(draft.date, old.host_entered_on)
            return Terms(waits=bool(waits or closed or late or old.status == Game.Status.WAITING))
        if closed:
            # A game that has been played on the host's screen is not thrown away.
            return Terms(waits=True) if old else Terms(closed)
        return Terms(waits=True) if self._joins_a_locked_night(draft) else Terms(waits=waits, starts_days=True)

    def _ask(self, date: datetime.date, venue: int | None) -> bool:
        self.checked.add((date, venue))
        return self.hold_at(venue)

    def _settled(self, date: datetime.date, entered_on: datetime.date | None) -> Issue | None:
        return self._closed(date) or self._late(date, entered_on) or self._approval(date)

    def _approval(self, date: datetime.date) -> Issue | None:
        return Issue.of("needs_approval", date=date) if self._league.results_need_approval else None

    @cached_property
    def _closed_periods(self) -> list[tuple[datetime.date, datetime.date]]:
        return list(import_string(settings.CLOSED_PERIODS)(self._league))

    def _closed(self, date: datetime.date) -> Issue | None:
        closed = any(start <= date <= end for start, end in self._closed_periods)
        return Issue.of("closed_period", date=date) if closed else None

    def _late(self, date: datetime.date, entered_on: datetime.date | None) -> Issue | None:
        days = self._league.host_edit_days
        if days is None or (self._today - max(date, entered_on or date)).days <= days:
            return None
        return Issue.of("past_limit", date=date, limit=f"for {counted(days, 'day')}" if days else "only on the day")

    def _joins_a_locked_night(self, draft: GameDraft) -> bool:
        """A late result counts at once, unless it adds to one that is locked. A key only ever adds games."""
        if not (self.actor and self.actor.user and self._late(draft.date, None)):
            return False
        games = Game.objects.finished().filter(event__date=draft.date, event__venue=draft.venue)
        return any(self._late(draft.date, day) for day in games.values_list("host_entered_on", flat=True))


def limits_of(write: Write, actor: Actor | None = None) -> Limits:
    """Whoever opened the write decides. `actor` stands in where nobody did."""
    if write.limits is None or (actor and write.limits.actor is None):
        staff = write.user and write.league.limits_hosts and scope_in(write.user, write.league)
        write.limits = Limits(write.league, write.actor or staff or actor)
    limits: Limits = write.limits
    return limits


def refuse(lock: Issue | None) -> None:
    if lock:
        raise Locked(lock.message)


def refuse_unchecked(write: Write) -> None:
    """Runs first after a write, for such changes as the weekday that an event counts for."""
    if not write.events or (limits := limits_of(write)).actor is None or not limits.hold_at(None):
        return
    for batch in batches(write.events):
        for pk, date, venue in Event.objects.filter(pk__in=batch).values_list("pk", "date", "venue"):
            if (date, venue) not in limits.checked and limits.actor.covers(venue):
                refuse(limits.on_night(date, venue))
                for game in Game.objects.finished().filter(event=pk).select_related("event"):
                    refuse(limits.on_game(game))
