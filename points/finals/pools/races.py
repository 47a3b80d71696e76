"""From the database to the engine: the races that a pool pays, and who stands where in each."""

import datetime
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from league.core.date_ranges import DateRange
from league.models import League
from league.models.areas import WHOLE_LEAGUE, Area
from league.roster.areas import Areas
from league.rules.engine.pools import Payout
from points.engine.payouts import Finisher, in_paying_order
from points.engine.periods import Period
from points.finals.history import past_finals
from points.finals.inputs import suspended_on
from points.finals.pools.periods import PoolPeriod
from points.finals.series import Series
from points.standings.boards import BoardFilter, standings
from tournaments.models import Game


class Contest(NamedTuple):
    area: Area
    # Best first, to be read once. None for a final that has no result yet.
    finishers: Iterable[Finisher] | None


class Contests:
    """Finds races. It remembers what it has read, so make a new one after a change."""

    def __init__(self, league: League, areas: Areas) -> None:
        self._league, self._areas = league, areas
        self._suspended = cache(lambda day: suspended_on(league, day))
        self._series = cache(lambda key: Series(league, key))
        self.results = cache(self._deciding_games)

    def of(self, payout: Payout, within: PoolPeriod, heat: Area, nights: Collection[Area]) -> list[Contest]:
        """One row's races in one heat, by name. `nights` are the heat's venue nights that had a game."""
        found = self._finals(payout, within, heat) if payout.final else self._boards(payout, within, heat, nights)
        return sorted(found, key=lambda contest: self._areas.name(contest.area).casefold())

    def _boards(self, payout: Payout, within: PoolPeriod, heat: Area, nights: Collection[Area]) -> Iterator[Contest]:
        whole = payout.per in ("league", heat.per)
        for area in {heat} if whole else {self._areas.holding(night, payout.per) for night in nights}:
            if area is None:
                continue
            board, dates = within.rules.boards[payout.board], DateRange(*within.period)
            ranking = standings(self._league, BoardFilter(board, dates, self._areas.venues(area), area))
            if whole or ranking.contenders:
                barred = self._suspended(_final_day(within.series, within.period))
                yield Contest(area, (Finisher(row.rank, row.player, row.player not in barred) for row in ranking))

    def _finals(self, payout: Payout, within: PoolPeriod, heat: Area) -> Iterator[Contest]:
        series = self._series(payout.final)
        for period in takewhile(lambda one: one.end <= within.period.end, series.calendar.onward(within.period.start)):
            game = self.results(payout.final).get(period)
            yield Contest(WHOLE_LEAGUE, self._finishers(game, _final_day(series, period)) if game else None)

    def _deciding_games(self, final: str) -> dict[Period, Game]:
        return {one.period: one.games[-1] for one in past_finals(self._league, final) if one.games}

    def _finishers(self, game: Game, day: datetime.date) -> Iterator[Finisher]:
        rows = list(game.finishes.values_list("place", "player", "disqualified", "guest", "player__guest"))
        barred = self._suspended(day)
        placed = [Finisher(place, pk, not any(out) and pk not in barred) for place, pk, *out in rows if place]
        return in_paying_order(placed, sum(disqualified and not place for place, _, disqualified, *_ in rows))


def _final_day(series: Series, period: Period) -> datetime.date:
    return series.held_on(period) or period.day_after
