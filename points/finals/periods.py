"""Which finals a league has, and the periods of each."""

import datetime
from collections.abc import Iterable, Iterator
from functools import lru_cache

from league.core.errors import Refused
from league.models import League
from league.rules.engine.parse import build_rules
from league.rules.engine.rulebook import Rulebook
from league.rules.engine.rules import Final, Rules
from league.rules.files import from_toml
from league.rules.versions import rulebook
from points.engine.periods import Calendar, Period
from points.finals.keys import heat_lookups, split_key
from points.models import FinalPeriod, Score

State = FinalPeriod.State
_LONG_GAP = datetime.timedelta(days=2 * 366)


class FinalPeriods:
    """The days, state and rules of each of one final's periods. All its heats share them."""

    def __init__(self, league: League, key: str, book: Rulebook | None = None) -> None:
        self.league, self.book, self._is_stored = league, book or rulebook(league), book is None
        self.final_key, _ = split_key(key)
        self._periods = {row.end: row for row in self._rows(self.final_key)}
        # The final's own. `Series.closed` has only those in which one heat was held.
        self.closed_periods = {row.period: row for row in self._periods.values() if row.state == State.CLOSED}
        names = [rules.finals[self.final_key].name for _, rules in self.book.versions if self.final_key in rules.finals]
        if not names and not self.closed_periods:
            raise Refused(f"There is no final “{key}”. Finals: {', '.join(final_names(league)) or 'none'}.")
        self.name = (names or [row.name for row in self.closed_periods.values()])[-1]
        seasons = {row.season_id for row in self.closed_periods.values()}
        self.calendar = Calendar(self.book, self.final_key, self.closed_periods, seasons)

    def _rows(self, key: str) -> Iterable[FinalPeriod]:
        return self.league.final_periods.filter(**heat_lookups(key)).select_related("venue").defer("rules")

    def holding(self, day: datetime.date) -> Period:
        if period := self.calendar.holding(day):
            return period
        sides = {"The one before": self.calendar.ended_before(day), "The next": next(self.calendar.onward(day), None)}
        beside = "".join(f" {side} is {self.described(period)}." for side, period in sides.items() if period)
        if self.final_key in self.book.on(day).finals:
            raise Refused(f"{day} is in no period of {self.name}.{beside}")
        raise Refused(f"The rules have no final “{self.final_key}” for the period that holds {day}.{beside}")

    def described(self, period: Period) -> str:
        """Its days, after the name of its season if it is one."""
        row = self.closed_periods.get(period)
        season = row.season if row else self.calendar.season_of(period)
        return f"{f'{season.name}, ' if season else ''}{period.start} to {period.end}"

    def state(self, period: Period) -> str:
        if period in self.closed_periods:
            return State.CLOSED
        overlapping = (row for row in self._periods.values() if row.start <= period.end and period.start <= row.end)
        return State.REOPENED if any(row.state == State.REOPENED for row in overlapping) else State.OPEN

    def rules(self, period: Period) -> Rules:
        """Those that a closed period was closed under, or else those in force on its last day."""
        row = self.closed_periods.get(period)
        return _stored_rules(row.rules) if row else self.book.on(period.end)

    def final(self, period: Period) -> Final:
        return self.rules(period).finals[self.final_key]

    def played_for(self, played_on: datetime.date, entered_for: datetime.date | None = None) -> Period | None:
        """The period that a final's game was entered for, or else the last that ended before it was played."""
        return (entered_for and self.calendar.holding(entered_for)) or self.calendar.ended_before(played_on)

    def through(self, day: datetime.date) -> list[Period]:
        """Every period from the league's first result to the one that holds a day, idle ones included.

        Before the first result, and through years with no result at all, it has only the periods that have a record.
        """
        # A record that only holds a final's game starts nothing.
        records = self.league.final_periods.filter(final=self.final_key, heat_of=None)
        games_only = records.filter(state=State.OPEN, held_on=None, overrides=None)
        recorded = sorted(self._periods.keys() - set(games_only.values_list("end", flat=True)))
        stretches = list(self._stretches_played(day)) or [(end, day) for end in recorded[:1]]
        periods = set()
        for first, last in (*stretches, *((end, end) for end in recorded)):
            for period in self.calendar.onward(first):
                if period.start > min(last, day):
                    break
                periods.add(period)
        return sorted(periods)

    def _stretches_played(self, day: datetime.date) -> Iterator[tuple[datetime.date, datetime.date]]:
        """From a result to the last before a long gap, such as a mistyped year leaves. The latest runs on to `day`."""
        dates = Score.objects.live(self.league).order_by("date").values_list("date", flat=True)
        first = last = dates.first()
        while first and last and day - last > _LONG_GAP:
            if later := dates.filter(date__gt=last, date__lte=last + _LONG_GAP).last():
                last = later
            elif later := dates.filter(date__gt=last).first():
                yield first, last
                first = last = later
            else:
                break
        if first:
            yield first, day

    def unclosed(self, today: datetime.date) -> list[Period]:
        """The periods that have ended and are not closed, oldest first."""
        return [period for period in self.through(today) if period.end < today and period not in self.closed_periods]

    def unclosed_through(self, day: datetime.date) -> list[Period]:
        """What closing the period that holds a day would close, oldest first."""
        return sorted({*self.through(day), self.holding(day)} - self.closed_periods.keys())

    def closes_on(self, period: Period) -> datetime.date:
        """The first day on which the period is more than `grace_days` behind."""
        days = min(self.final(period).grace_days + 1, (datetime.date.max - period.end).days)
        return period.end + datetime.timedelta(days)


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
