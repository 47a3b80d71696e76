"""Which finals a league has, and the periods of each."""

import datetime
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from league.core.errors import Refused
from league.models import League
from league.rules.engine.parse import build_rules
from league.rules.engine.rules import Final, Rules
from league.rules.files import from_toml
from league.rules.versions import rulebook
from points.engine.periods import Calendar, Period
from points.models import FinalPeriod, Score
from tournaments.models import Game

State = FinalPeriod.State


class Series:
    """One final's periods, as they are stored now. Make a new one after closing or reopening any."""

    def __init__(self, league: League, key: str) -> None:
        self.league, self.key = league, key
        self.book = rulebook(league)
        rows = league.final_periods.filter(final=key.replace("\0", "")).select_related("venue").defer("rules")
        self.rows = {row.end: row for row in rows}
        self.closed = {row.period: row for row in self.rows.values() if row.state == State.CLOSED}
        names = [rules.finals[key].name for _, rules in self.book.versions if key in rules.finals]
        if not names and not self.closed:
            raise Refused(f"There is no final “{key}”. Finals: {', '.join(final_names(league)) or 'none'}.")
        self.name = (names or [row.name for row in self.closed.values()])[-1]
        self.calendar = Calendar(self.book, key, self.closed)

    def holding(self, day: datetime.date) -> Period:
        period = self.calendar.holding(day)
        if period is None:
            raise Refused(f"The rules have no final “{self.key}” for the period that holds {day}.")
        return period

    def state(self, period: Period) -> str:
        if period in self.closed:
            return State.CLOSED
        overlapping = (row for row in self.rows.values() if row.start <= period.end and period.start <= row.end)
        return State.REOPENED if any(row.state == State.REOPENED for row in overlapping) else State.OPEN

    def rules(self, period: Period) -> Rules:
        """Those that a closed period was closed under, or else those in force on its last day."""
        return _stored_rules(self.closed[period].rules) if period in self.closed else self.book.on(period.end)

    def final(self, period: Period) -> Final:
        return self.rules(period).finals[self.key]

    def held_on(self, period: Period) -> datetime.date | None:
        return self.rows[period.end].held_on if period.end in self.rows else None

    def played_for(self, played_on: datetime.date, entered_for: datetime.date | None = None) -> Period | None:
        """The period that a final's game was entered for, or else the last that ended before it was played."""
        return (entered_for and self.calendar.holding(entered_for)) or self.calendar.ended_before(played_on)

    def games(self, period: Period) -> list[Game]:
        """The running and finished games of a period's final, oldest first."""
        games = self.league.games.filter(final=self.key)
        games = games.exclude(status=Game.Status.VOID).select_related("event").order_by("event__date")
        return [game for game in games if self.played_for(game.event.date, game.final_period) == period]

    def door_day(self, period: Period) -> datetime.date:
        """The day for which the door looks up suspensions. With no date, a final that could be played is today."""
        today = self.league.today()
        if known := [*filter(None, [self.held_on(period)]), *(game.event.date for game in self.games(period))]:
            return max(known)
        return today if self.calendar.ended_before(today) == period else period.day_after

    def row(self, period: Period) -> FinalPeriod:
        """The period's record, stored if it wasn't yet. Call it in a write."""
        if period.end not in self.rows:
            details = {"name": self.final(period).name, "start": period.start, "end": period.end}
            self.rows[period.end] = self.league.final_periods.create(final=self.key, **details)
        return self.rows[period.end]

    def through(self, day: datetime.date) -> list[Period]:
        """Every period from the league's first result to the one that holds a day, idle ones included."""
        first_result = Score.objects.live(self.league).order_by("date").values_list("date", flat=True).first()
        first = min(filter(None, (first_result, *self.rows)), default=None)
        return list(takewhile(lambda period: period.start <= day, self.calendar.onward(first))) if first else []

    def unclosed(self, today: datetime.date) -> list[Period]:
        """The periods that have ended and are not closed, oldest first."""
        return [period for period in self.through(today) if period.end < today and period not in self.closed]

    def unclosed_through(self, day: datetime.date) -> list[Period]:
        """What closing the period that holds a day would close, oldest first."""
        return sorted({*self.through(day), self.holding(day)} - self.closed.keys())

    def closes_on(self, period: Period) -> datetime.date:
        """The first day on which the period is more than `grace_days` behind."""
        days = min(self.final(period).grace_days + 1, (datetime.date.max - period.end).days)
        return period.end + datetime.timedelta(days)

    def due(self, today: datetime.date) -> list[Period]:
        """What the daily closing takes. It stops at a reopened period."""
        unclosed = self.unclosed(today)
        return list(takewhile(lambda p: self.closes_on(p) <= today and self.state(p) == State.OPEN, unclosed))


@lru_cache(maxsize=100)
def _stored_rules(text: str) -> Rules:
    return build_rules(from_toml(text))


def final_names(league: League) -> dict[str, str]:
    """Every final by key: those of the newest rules first, then those that older rules or closed periods have."""
    names: dict[str, str] = {}
    for _, rules in reversed(rulebook(league).versions):
        names |= {key: final.name for key, final in rules.finals.items() if key not in names}
    closed = league.final_periods.filter(state=State.CLOSED).order_by("final").values_list("final", "name").distinct()
    return names | {key: name for key, name in closed if key not in names}


@dataclass(frozen=True)
class Unclosed:
    key: str
    name: str
    period: Period
    # When the daily closing takes it. None if it waits for a manager, as it or an earlier one was reopened.
    closes_on: datetime.date | None


def periods_to_close(league: League, today: datetime.date | None = None) -> list[Unclosed]:
    """Every final's periods that have ended and are not closed. Their page is `admin:points_finalperiod_period`."""
    found = []
    for key in final_names(league):
        series, waits = Series(league, key), False
        for period in series.unclosed(today or league.today()):
            waits = waits or series.state(period) == State.REOPENED
            found.append(Unclosed(key, series.name, period, None if waits else series.closes_on(period)))
    return found
