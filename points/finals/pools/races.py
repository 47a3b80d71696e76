"""From the database to the engine: the races that a pool pays, and who stands where in each."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from league.core.date_ranges import DateRange
from league.models.areas import WHOLE_LEAGUE, Area
from league.roster.areas import Areas
from league.rules.engine.pools import Payout
from points.engine.boards import Ranking
from points.engine.contests import Contests
from points.engine.payouts import Finisher, in_paying_order
from points.engine.periods import Period
from points.finals.pools.periods import PoolPeriod
from points.finals.qualifying.inputs import suspended_on
from points.finals.series import Series
from points.standings.boards import BoardFilter, standings
from points.standings.records import contests
from tournaments.models import Game


class Lineup(NamedTuple):
    """One race."""

    area: Area
    # Best first, to be read once. None for a final that has no result yet.
    finishers: Iterable[Finisher] | None


class Lineups:
    """The races of one period of a pool. Its results are read once, however many heats there are."""

    def __init__(self, within: PoolPeriod, areas: Areas) -> None:
        self._within, self._areas, self._league = within, areas, within.series.league
        self._suspended = cache(lambda day: suspended_on(self._league, day))
        self._feeders = cache(self._feeders_by_heat)

    def of(self, payout: Payout, heat: Area) -> list[Lineup]:
        """One row's races in one heat, by name, without those that fail `only_if`."""
        found = self._finals(payout, heat) if payout.final else self._boards(payout, heat)
        return sorted(found, key=lambda lineup: self._areas.name(lineup.area).casefold()) if payout.only_if else []

    @cached_property
    def _contests(self) -> Contests:
        return contests(self._league, self._within.rules)

    def _boards(self, payout: Payout, heat: Area) -> Iterator[Lineup]:
        barred = self._suspended(_final_day(self._within.series.heat(heat), self._within.period))
        for area, ranking in self._rankings(payout, heat):
            yield Lineup(area, (Finisher(row.rank, row.player, row.player not in barred) for row in ranking))

    def _rankings(self, payout: Payout, heat: Area) -> list[tuple[Area, Ranking]]:
        board, days = self._within.rules.boards[payout.board], self._within.period
        if payout.per not in ("league", heat.per):
            races = self._contests.inside(board, days, heat, payout.per)
        elif heat != WHOLE_LEAGUE or payout.limits:
            races = {heat: self._contests.of(board, days, heat)}
        else:
            # The rankings page keeps this one up to date.
            return [(heat, standings(self._league, BoardFilter(board, DateRange(*days))))]
        return [(Area(*area), race.ranking) for area, race in races.items() if race.within(payout).only_if]

    def _feeders_by_heat(self, final: str) -> dict[Area | None, list[tuple[Series, Period]]]:
        found = defaultdict(list)
        for feeder, period in self._within.series.feeder_heats(self._within.period, final):
            found[self._areas.holding(feeder.area, self._within.per)].append((feeder, period))
        return found

    def _finals(self, payout: Payout, heat: Area) -> Iterator[Lineup]:
        board = self._within.rules.boards[self._within.rules.finals[payout.final].board]
        for feeder, period in self._feeders(payout.final).get(heat, ()):
            if not payout.limits or self._contests.of(board, period, feeder.area).within(payout).only_if:
                games = [game for game in feeder.games(period) if game.status == Game.Status.FINISHED]
                yield Lineup(feeder.area, self._finishers(games[-1], _final_day(feeder, period)) if games else None)

    def _finishers(self, game: Game, day: datetime.date) -> Iterator[Finisher]:
        rows = list(game.finishes.values_list("place", "player", "disqualified", "guest", "player__guest"))
        barred = self._suspended(day)
        placed = [Finisher(place, pk, not any(out) and pk not in barred) for place, pk, *out in rows if place]
        return in_paying_order(placed, sum(disqualified and not place for place, _, disqualified, *_ in rows))


def _final_day(series: Series, period: Period) -> datetime.date:
    return series.held_on(period) or period.day_after
