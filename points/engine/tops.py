"""The top of one race: as many of its players as seats and alternates reach, and a few more.

Results change a few players at a time, so a top can be kept right from their scores alone.
"""

from bisect import insort
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain

from league.rules.engine.rules import Board, Route
from points.engine.boards import GAME, PLAYER, POINTS, Standing, Totals, level
from points.engine.leaders import Leaders, Scores


class TooShort(Exception):
    """The answer lies below the top, so the whole race has to be read."""


@dataclass(frozen=True)
class Top:
    # In order. Whoever is level with the last of them is here too.
    rows: Sequence[Standing] = ()
    # Whether nobody else meets the route's minimum.
    whole: bool = True
    # At a venue or region, everyone with a score: the race is there as long as any of them is.
    players: Sequence[int] = ()
    # For a route that seats a percentage: everyone on the board.
    listed: Sequence[int] = ()
    # Where "Am I in?" asks for a score in a game: the best so far, and whose it is.
    best_game: Sequence[int] = ()

    @classmethod
    def of(cls, route: Route, leaders: Leaders, rows: Sequence[Standing], whole: bool) -> "Top":
        scores, board = leaders.scores, leaders.board
        asks_for_games = board.rank_by == "average" or scores.counted is not None
        every = chain.from_iterable(scores.by_player.values()) if asks_for_games else ()
        best = max(((row[POINTS], row[PLAYER]) for row in every if row[GAME] is not None), default=())
        players = list(scores.by_player) if route.per != "league" else []
        return cls(rows, whole, players, leaders.listed if route.top_percent is not None else [], best)

    @cached_property
    def by_player(self) -> Mapping[int, Standing]:
        return {row.player: row for row in self.rows}

    def updated(self, board: Board, changed: Set[int], fresh: "Top") -> "Top":
        """With the players who changed replaced by the whole top of a race among only them."""

        def order(row: Standing) -> tuple[tuple[int, ...], int]:
            return level(board, row.totals), row.player

        def replaced(old: Sequence[int], new: Sequence[int]) -> list[int]:
            return [*(player for player in old if player not in changed), *new]

        best = self.best_game
        if not best or (fresh.best_game and fresh.best_game[0] >= best[0]):
            best = fresh.best_game
        elif best[1] in changed:
            raise TooShort
        rows = [row for row in self.rows if row.player not in changed]
        for row in fresh.rows:
            if self.whole or (self.rows and level(board, row.totals) <= level(board, self.rows[-1].totals)):
                insort(rows, row._replace(rank=0), key=order)
        lists = replaced(self.players, fresh.players), replaced(self.listed, fresh.listed)
        return Top(list(_ranked(board, rows)), self.whole, *lists, best)


def _ranked(board: Board, rows: Iterable[Standing]) -> Iterator[Standing]:
    """Each row has its old rank, or 0 if it is new. Old ranks tell who is level without comparing figures."""
    rank, before = 0, None
    for position, row in enumerate(rows, 1):
        if before is None or (
            row.rank != before.rank
            if row.rank and before.rank
            else level(board, row.totals) != level(board, before.totals)
        ):
            rank = position
        before = row
        yield row if row.rank == rank else Standing(rank, row.player, "", "", row.totals)


class TopLeaders(Leaders):
    """A top, as a route reads it. `own` is the same race among only the players who are asked about."""

    def __init__(self, board: Board, top: Top, own: Leaders | None = None) -> None:
        self.board, self.top, self._own = board, top, own

    @cached_property
    def scores(self) -> Scores:  # type: ignore[override]
        scores = self._own.scores if self._own is not None else Scores((), self.board.best)
        scores.best_game = self.top.best_game[0] if self.top.best_game else 0
        return scores

    def __len__(self) -> int:
        return len(self.top.listed)

    def __contains__(self, player: int) -> bool:
        return self._own is not None and player in self._own

    def totals(self, player: int) -> Totals:
        return Totals() if self._own is None else self._own.totals(player)

    def rank_of(self, player: int) -> int | None:
        return row.rank if (row := self.top.by_player.get(player)) else None

    def down_to(self, least: Decimal | None = None) -> Iterator[Standing]:
        """A top holds nobody below its route's minimum."""
        return iter(self.top.rows) if self.top.whole else chain(self.top.rows, self._beyond())

    def _beyond(self) -> Iterator[Standing]:
        # Enough for a reader who only wants to see that the next rank is lower.
        yield Standing(len(self.top.rows) + 1, 0, "", "", Totals())
        raise TooShort
