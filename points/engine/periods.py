"""The periods of a final. Each is a run of whole months, and no two overlap, however the rules have changed."""

import calendar
import datetime
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from league.rules.engine.rules import Final, Rulebook

# Months are counted from January of year 0.
_FIRST, _LAST = 12 * datetime.MINYEAR, 12 * datetime.MAXYEAR + 11


class Period(NamedTuple):
    start: datetime.date
    end: datetime.date

    @property
    def title(self) -> str:
        last = f"{self.end:%B} {self.end.year}"
        if _month(self.start) == _month(self.end):
            return last
        return f"{self.start:%B}{f' {self.start.year}' * (self.start.year != self.end.year)} to {last}"

    @property
    def day_after(self) -> datetime.date:
        return self.end + datetime.timedelta(self.end < datetime.date.max)


class _Run(NamedTuple):
    """Months that one version of the final divides into periods or, with None, one closed period."""

    first: int
    last: int
    final: Final | None


class Calendar:
    """A period follows the rules in force on its last day. A closed one keeps its days, and the rest fit around it."""

    def __init__(self, book: Rulebook, key: str, closed: Iterable[Period] = ()) -> None:
        self.book, self.key = book, key
        runs = list(self._by_the_rules())
        for period in closed:
            first, last = _month(period.start), _month(period.end)
            runs = [*(part for run in runs for part in self._outside(run, first, last)), _Run(first, last, None)]
        self._runs = sorted(runs, key=lambda run: run.first)

    def final_of(self, period: Period) -> Final | None:
        return self.book.on(period.end).finals.get(self.key)

    def holding(self, day: datetime.date) -> Period | None:
        period = next(self.onward(day), None)
        return period if period and period.start <= day else None

    def onward(self, day: datetime.date) -> Iterator[Period]:
        """The period that holds a day, if one does, and all later ones."""
        for run in self._runs:
            month = max(_month(day), run.first)
            while month <= run.last:
                period = _within(run, month)
                yield period
                month = _month(period.end) + 1

    def ended_before(self, day: datetime.date) -> Period | None:
        """The last period that ended before a day: the one whose final a game on that day is."""
        holding = self.holding(day)
        month = _month(holding.start if holding else day) - 1
        run = next((run for run in reversed(self._runs) if run.first <= month), None)
        return _within(run, min(month, run.last)) if run else None

    def after(self, period: Period) -> Period | None:
        return next((later for later in self.onward(period.day_after) if later.start > period.end), None)

    def _by_the_rules(self) -> Iterator[_Run]:
        free = _FIRST
        starts = [_FIRST, *(_month(start) for start, _ in self.book.versions[1:]), _LAST + 1]
        for (_, rules), start, superseded in zip(self.book.versions, starts, starts[1:], strict=False):
            if (final := rules.finals.get(self.key)) is None:
                continue
            first = max(free, _grid_start(final, start))
            if first > free and (old := self._final_in(first - 1)):
                # New periods begin part of the way through an old one, which is cut short.
                yield _Run(max(free, _grid_start(old, first - 1)), first - 1, old)
                free = first
            last = _LAST if superseded > _LAST else _grid_start(final, superseded) - 1
            if first <= last:
                yield _Run(first, last, final)
                free = last + 1

    def _outside(self, run: _Run, first: int, last: int) -> Iterator[_Run]:
        if run.first < first:
            before = run._replace(last=min(run.last, first - 1))
            if run.final and before.last < run.last and not self._final_in(before.last):
                before = before._replace(last=_grid_start(run.final, before.last) - 1)
            if before.first <= before.last:
                yield before
        if run.last > last:
            yield run._replace(first=max(run.first, last + 1))

    def _final_in(self, month: int) -> Final | None:
        return self.book.on(_last_day(month)).finals.get(self.key)


def _month(day: datetime.date) -> int:
    return 12 * day.year + day.month - 1


def _last_day(month: int) -> datetime.date:
    year, index = divmod(month, 12)
    return datetime.date(year, index + 1, calendar.monthrange(year, index + 1)[1])


def _grid_start(final: Final, month: int) -> int:
    return month - (month - final.first_month + 1) % final.months


def _within(run: _Run, month: int) -> Period:
    first, last = run.first, run.last
    if run.final:
        start = _grid_start(run.final, month)
        first, last = max(first, start), min(last, start + run.final.months - 1)
    return Period(_last_day(first).replace(day=1), _last_day(last))
