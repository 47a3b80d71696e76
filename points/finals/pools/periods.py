"""Which pools a league has, and the periods that each runs over."""

import datetime
from collections.abc import Iterator
from itertools import product, takewhile
from typing import NamedTuple

from league.core.errors import Refused
from league.models import League
from league.rules.engine.keys import title
from league.rules.engine.pools import Pool
from league.rules.engine.rules import Rules
from league.rules.versions import rulebook
from points.engine.periods import Period
from points.finals.series import Series
from points.models import FrozenPool


class PoolPeriod(NamedTuple):
    pool: Pool
    period: Period
    series: Series
    # Those that the period was closed under, or else those in force on its last day.
    rules: Rules

    @property
    def closed(self) -> bool:
        return self.period in self.series.closed

    @property
    def per(self) -> str:
        return self.rules.finals[self.pool.final].per


def pool_names(league: League) -> dict[str, str]:
    """Every pool by key: those of the newest rules first, then those that older rules or closed periods have."""
    names: dict[str, str] = {}
    for _, rules in reversed(rulebook(league).versions):
        names |= {key: pool.name for key, pool in rules.pools.items() if key not in names}
    frozen = FrozenPool.objects.filter(period__league=league).order_by("pool").values_list("pool", flat=True)
    return names | {key: title(key) for key in frozen.distinct() if key not in names}


class PoolCalendar:
    """One pool's periods. They are its final's, and a change of rules may give it another final."""

    def __init__(self, league: League, key: str) -> None:
        self.league, self.key = league, key
        finals = {rules.pools[key].final for _, rules in rulebook(league).versions if key in rules.pools}
        frozen = FrozenPool.objects.filter(period__league=league, pool=key.replace("\0", ""))
        finals.update(frozen.values_list("period__final", flat=True).distinct())
        if not finals:
            raise Refused(f"There is no pool “{key}”. Pools: {', '.join(pool_names(league)) or 'none'}.")
        self.series = [Series(league, final) for final in sorted(finals)]

    def holding(self, day: datetime.date) -> PoolPeriod:
        for series in self.series:
            if (period := series.calendar.holding(day)) and (found := self.over(series, period)):
                return found
        series = self.series[0]
        period = series.holding(day)
        cause = "was closed without" if period in series.closed else "is under rules that don't have"
        raise Refused(f"{series.name}, {period.title}, {cause} the pool “{self.key}”.")

    def nearest(self, day: datetime.date) -> PoolPeriod | None:
        """The period that holds a day; or else the last before it, or the first after it."""
        changes = (start for start, _ in rulebook(self.league).versions[1:])
        days = sorted({day, *changes}, key=lambda other: abs(other - day))
        for other, series in product(days, self.series):
            calendar = series.calendar
            for period in (calendar.holding(other), calendar.ended_before(other), next(calendar.onward(other), None)):
                if period and (found := self.over(series, period)):
                    return found
        closed = (self.over(series, period) for series in self.series for period in sorted(series.closed, reverse=True))
        return next(filter(None, closed), None)

    def over(self, series: Series, period: Period) -> PoolPeriod | None:
        rules = series.rules(period)
        pool = rules.pools.get(self.key)
        return PoolPeriod(pool, period, series, rules) if pool and pool.final == series.key else None

    def between(self, first: datetime.date, last: datetime.date) -> list[PoolPeriod]:
        """Those that have any of these days, by their last days."""

        def of(series: Series) -> Iterator[PoolPeriod | None]:
            for period in takewhile(lambda period: period.start <= last, series.calendar.onward(first)):
                yield self.over(series, period)

        return sorted((one for series in self.series for one in of(series) if one), key=lambda one: one.period.end)


def pool_is_per(league: League, key: str, day: datetime.date) -> str:
    """For the `POOL_IS_PER` setting."""
    return PoolCalendar(league, key).holding(day).per
