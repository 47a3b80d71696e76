"""A board of which only the top is wanted.

A route seats a few of many thousands. Players are sorted into bands by one cheap sum, and a band is tallied and ranked
only once it is reached. The order and the ranks are those of `Ranking`, which does the ranking within each band.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import chain
from typing import Any

from league.rules.engine.numbers import cents
from league.rules.engine.rules import MEASURES, Board
from points.engine.boards import (
    GAME,
    PLAYER,
    POINTS,
    TALLIED,
    WHOLE_MEASURES,
    Contender,
    Ranking,
    Standing,
    Totals,
    tally,
)

Row = Sequence[Any]
# Ranking a band has a cost of its own, so small ones are joined.
_SMALLEST_BAND = 7
_WIDTH = len(TALLIED)
# The measures that are the plain sum of a column while every game counts, each with its column.
_SUMMED = {name: at for at, name in enumerate(TALLIED) if name in MEASURES} | {"all_points": POINTS}


class Scores:
    """The scores of one race, by player. Rows begin with the columns of `TALLIED`."""

    def __init__(self, rows: Sequence[Row], counted: int | None) -> None:
        self.counted = counted
        self.by_player: dict[int, list[Row]] = defaultdict(list)
        for row in rows:
            self.by_player[row[PLAYER]].append(row)
        self._summed = _SUMMED if counted is None else {m: at for m, at in _SUMMED.items() if m != "points"}
        self._totals: dict[int, Totals] = {}
        self._sums: dict[str, dict[int, int]] = {}

    def updated(self, players: Collection[int], rows: Sequence[Row]) -> "Scores":
        """With these players' scores replaced by `rows`, keeping what has been worked out for the others."""
        if not rows and self.by_player.keys().isdisjoint(players):
            return self

        def merged(old: dict[int, Any], fresh: dict[int, Any] | None) -> dict[int, Any]:
            new = old.copy()
            for player in players:
                new.pop(player, None)
            new.update(fresh or {})
            return new

        scores = Scores(rows, self.counted)
        scores._sums = {measure: merged(sums, scores.sums(measure)) for measure, sums in self._sums.copy().items()}
        scores._totals = merged(self._totals, None)
        scores.by_player = merged(self.by_player, scores.by_player)
        return scores

    def totals(self, players: Sequence[int]) -> dict[int, Totals]:
        """Nothing for a player who has no score."""
        fresh = (self.by_player.get(player, ()) for player in players if player not in self._totals)
        self._totals.update(tally([row[:_WIDTH] for row in chain.from_iterable(fresh)], self.counted))
        return {player: self._totals[player] for player in players if player in self._totals}

    def of(self, player: int) -> Totals:
        return self._totals.get(player) or self.totals([player]).get(player, Totals())

    def after_games(self, player: int, games: int, points: int, counted: int | None) -> Totals:
        """A player's totals if they played so many more games, each worth so many points."""
        game = [{"player_id": player, "game_id": 0, "points": points}.get(column, 0) for column in TALLIED]
        return tally([*(row[:_WIDTH] for row in self.by_player.get(player, ())), *[game] * games], counted)[player]

    @cached_property
    def best_game(self) -> int:
        rows = chain.from_iterable(self.by_player.values())
        return max((row[POINTS] for row in rows if row[GAME] is not None), default=0)

    def measure(self, player: int, measure: str) -> int:
        if (position := self._summed.get(measure)) is None:
            return int(getattr(self.of(player), measure))
        return sum([row[position] for row in self.by_player.get(player, ())])

    def sums(self, measure: str) -> dict[int, int] | None:
        """Each player's measure, where it is the plain sum of a column."""
        if (position := self._summed.get(measure)) is None:
            return None
        if measure not in self._sums:
            sums = dict.fromkeys(self.by_player, 0)
            for row in chain.from_iterable(self.by_player.values()):
                if row[position]:
                    sums[row[PLAYER]] += row[position]
            self._sums[measure] = sums
        return self._sums[measure]


class Leaders:
    def __init__(self, board: Board, scores: Scores, carried: Mapping[int, int]) -> None:
        """`carried` wins are added to a player's own. On a board ranked by wins, they alone put a player on it."""
        self.board, self.scores, self._carried = board, scores, carried
        measure = board.rank_by
        values = scores.sums(measure)
        if values is not None and measure == "wins" and carried:
            values = values | {player: values.get(player, 0) + wins for player, wins in carried.items()}
        if board.min_games:
            games = scores.sums("games") or {}
            listed = [player for player, played in games.items() if played >= board.min_games]
            values = None if values is None else {player: values[player] for player in listed}
        else:
            listed = list(scores.by_player) if values is None else []
        if values is None:
            values = {player: getattr(totals, measure) for player, totals in scores.totals(listed).items()}
        self._values = values
        self._ranked: dict[int, Ranking] = {}
        self._bands = _bands(values, exact=measure in WHOLE_MEASURES)

    def __len__(self) -> int:
        return len(self._values)

    @property
    def listed(self) -> list[int]:
        return list(self._values)

    def __contains__(self, player: int) -> bool:
        """Whether the player has a score here, listed or not."""
        return player in self.scores.by_player

    def totals(self, player: int) -> Totals:
        totals = self.scores.of(player)
        return totals._replace(wins=totals.wins + self._carried[player]) if player in self._carried else totals

    def counting(self, games: int | None) -> "Leaders":
        """The same board, if so many of each player's games counted."""
        return Leaders(self.board, Scores([*chain.from_iterable(self.scores.by_player.values())], games), self._carried)

    def down_to(self, least: Decimal | None = None) -> Iterator[Standing]:
        """In order, as far as the last player whose measure is at least so much."""
        measure, above = self.board.rank_by, 0
        for position, band in enumerate(self._bands):
            if least is not None and self.totals(band[0]).compared(measure) < least * 100:
                return
            for row in self._ranking(position):
                if least is not None and row.totals.compared(measure) < least * 100:
                    return
                yield Standing(above + row.rank, row.player, "", "", row.totals) if above else row
            above += len(band)

    def rank_of(self, player: int) -> int | None:
        if player not in self._values:
            return None
        above = 0
        for position, band in enumerate(self._bands):
            if self._values[band[-1]] <= self._values[player] and (row := self._ranking(position).of(player)):
                return above + row.rank
            above += len(band)
        return None

    def _ranking(self, position: int) -> Ranking:
        if position not in self._ranked:
            band = self._bands[position]
            totals = self.scores.totals(band)
            totals |= {player: self.totals(player) for player in band if player in self._carried}
            self._ranked[position] = Ranking(self.board, {pk: Contender("", "", own) for pk, own in totals.items()})
        return self._ranked[position]


def _bands(values: Mapping[int, int], exact: bool) -> list[list[int]]:
    """Players from the highest value down. Those who are level at two decimals are never parted."""
    holders = defaultdict(list)
    for player, value in values.items():
        holders[value].append(player)
    bands: list[list[int]] = []
    previous = None
    for value in sorted(holders, reverse=True):
        rounded, players = value if exact else cents(value), holders[value]
        if bands and (rounded == previous or max(len(bands[-1]), len(players)) < _SMALLEST_BAND):
            bands[-1] += players
        else:
            bands.append(players)
        previous = rounded
    return bands
