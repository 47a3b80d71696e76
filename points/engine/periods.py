"""The periods of a final: months, weeks or seasons. No two overlap, however the rules have changed."""

import calendar
import datetime
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from league.rules.engine.rulebook import Rulebook, Season
from league.rules.engine.rules import Final

# Days are counted as `date.toordinal` does, so that those before the first and after the last can be named.
_FIRST, _LAST = datetime.date.min.toordinal(), datetime.date.max.toordinal()
_Days = tuple[int, int]


class Period(NamedTuple):
    start: datetime.date
    end: datetime.date

    @property
    def is_whole_months(self) -> bool:
        return self.start.day == 1 and self.end.day == calendar.monthrange(self.end.year, self.end.month)[1]

    @property
    def title(self) -> str:
        first, last = f"{self.start:%B}{f' {self.start.year}' * (self.start.year != self.end.year)}", f"{self.end:%B}"
        if not self.is_whole_months:
            return f"{self.start.day} {first} to {self.end.day} {last} {self.end.year}"
        return f"{last} {self.end.year}" if first == last else f"{first} to {last} {self.end.year}"

    @property
    def slug(self) -> str:
        """Its first day as an address gives it: the month alone, if it is the 1st."""
        return f"{self.start:%Y-%m}" if self.start.day == 1 else self.start.isoformat()

    @property
    def day_after(self) -> datetime.date:
        return self.end + datetime.timedelta(self.end < datetime.date.max)


class _Run(NamedTuple):
    """Days that one version of the final divides into periods or, with None, one closed period."""

    first: int
    last: int
    final: Final | None


class Calendar:
    """A period follows the rules in force on its last day. A closed one keeps its days, and the rest fit around it."""

    def __init__(
        self, book: Rulebook, key: str, closed: Iterable[Period] = (), closed_seasons: Collection[int | None] = ()
    ) -> None:
        """A season that was closed makes no further period, wherever its dates have moved since."""
        self.book, self.key, self._closed_seasons = book, key, closed_seasons
        runs, behind = list(self._by_the_rules()), []
        for period in sorted(closed):
            first, last = period.start.toordinal(), period.end.toordinal()
            runs = [*(part for run in runs for part in self._outside(run, first, last)), _Run(first, last, None)]
            # No later period can cut these.
            behind += [run for run in runs if run.last < first]
            runs = [run for run in runs if run.last >= first]
        self._runs = sorted([*behind, *runs], key=lambda run: run.first)

    def final_of(self, period: Period) -> Final | None:
        return self.book.on(period.end).finals.get(self.key)

    def season_of(self, period: Period) -> Season | None:
        """The season that an open period is."""
        seasons = self._seasons(final) if (final := self.final_of(period)) else ()
        return next((season for season in seasons if season.start <= period.end <= season.end), None)

    def holding(self, day: datetime.date) -> Period | None:
        period = next(self.onward(day), None)
        return period if period and period.start <= day else None

    def onward(self, day: datetime.date) -> Iterator[Period]:
        """The period that holds a day, if one does, and all later ones."""
        holding = bisect_right(self._runs, day.toordinal(), key=lambda run: run.first) - 1
        for run in map(self._runs.__getitem__, range(max(holding, 0), len(self._runs))):
            at = max(day.toordinal(), run.first)
            while at <= run.last and (period := self._within(run, at, forward=True)):
                yield period
                at = period.end.toordinal() + 1

    def ended_before(self, day: datetime.date) -> Period | None:
        """The last period that ended before a day: the one whose final a game on that day is."""
        holding = self.holding(day)
        at = (holding.start if holding else day).toordinal() - 1
        earlier = (self._within(run, min(at, run.last), forward=False) for run in self._runs[::-1] if run.first <= at)
        return next(filter(None, earlier), None)

    def after(self, period: Period) -> Period | None:
        return next((later for later in self.onward(period.day_after) if later.start > period.end), None)

    def _by_the_rules(self) -> Iterator[_Run]:
        free = _FIRST
        starts = [_FIRST, *(start.toordinal() for start, _ in self.book.versions[1:]), _LAST + 1]
        for (_, rules), start, superseded in zip(self.book.versions, starts, starts[1:], strict=False):
            if (final := rules.finals.get(self.key)) is None:
                continue
            first = max(free, self._period_start(final, start))
            if first > free and (old := self._final_on(first - 1)):
                # New periods begin part of the way through an old one, which is cut short.
                yield _Run(max(free, self._period_start(old, first - 1)), first - 1, old)
                free = first
            last = _LAST if superseded > _LAST else self._period_start(final, superseded) - 1
            if first <= last:
                yield _Run(first, last, final)
                free = last + 1

    def _outside(self, run: _Run, first: int, last: int) -> Iterator[_Run]:
        if run.first < first:
            before = run._replace(last=min(run.last, first - 1))
            if run.final and before.last < run.last and not self._final_on(before.last):
                before = before._replace(last=self._period_start(run.final, before.last) - 1)
            if before.first <= before.last:
                yield before
        if run.last > last:
            yield run._replace(first=max(run.first, last + 1))

    def _final_on(self, day: int) -> Final | None:
        return self.book.on(datetime.date.fromordinal(day)).finals.get(self.key)

    def _period_start(self, final: Final, day: int) -> int:
        """For a day in a gap, the day itself."""
        days = self._nearest(final, day, forward=True)
        return min(day, days[0]) if days else day

    def _within(self, run: _Run, day: int, forward: bool) -> Period | None:
        days = self._nearest(run.final, day, forward) if run.final else (run.first, run.last)
        if days is None or (first := max(run.first, days[0])) > (last := min(run.last, days[1])):
            return None
        return Period(datetime.date.fromordinal(first), datetime.date.fromordinal(last))

    def _nearest(self, final: Final, day: int, forward: bool) -> _Days | None:
        """The days of the period that holds a day or, from a gap, of the one after it or before it."""
        if final.seasons:
            every = [(season.start.toordinal(), season.end.toordinal()) for season in self._seasons(final)]
            if forward:
                return next(((first, last) for first, last in every if last >= day), None)
            return next(((first, last) for first, last in reversed(every) if first <= day), None)
        if final.weeks and final.starts:
            length, cycle = 7 * final.weeks, 7 * (final.weeks + final.gap_weeks)
            first = day - (day - final.starts.toordinal()) % cycle
            first += cycle * (forward and day >= first + length)
            return first, first + length - 1
        date = datetime.date.fromordinal(day)
        month = 12 * date.year + date.month - 1
        month -= (month - final.first_month + 1) % final.months
        return _first_of(month), _first_of(month + final.months) - 1

    def _seasons(self, final: Final) -> list[Season]:
        return [season for season in self.book.seasons_like(final.seasons) if season.id not in self._closed_seasons]


def _first_of(month: int) -> int:
    """Months are counted from January of year 0."""
    year, index = divmod(month, 12)
    if not datetime.MINYEAR <= year <= datetime.MAXYEAR:
        return _FIRST if year < datetime.MINYEAR else _LAST + 1
    return datetime.date(year, index + 1, 1).toordinal()
