"""From scores to a ranked board."""

from abc import abstractmethod
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple, overload

from league.rules.engine.numbers import LARGEST, cents, decimal, divide
from league.rules.engine.rules import MEASURES, Board

# What `tally` reads of each score, in order.
TALLIED = (
    "player_id",
    "game_id",
    "points",
    "games",
    "wins",
    "knockouts",
    "bounties",
    "cards",
    "final_chips",
    "spent",
    "prizes",
    "bounty_money",
)
# Rows are plain tuples, as a board reads up to a million.
PLAYER, GAME, POINTS = map(TALLIED.index, ("player_id", "game_id", "points"))
WHOLE_MEASURES = frozenset({"games", "wins", "knockouts", "bounties", "cards", "final_chips"})
# In hundredths, lower than any formula's result.
_BELOW_ALL = -1000 * LARGEST


class Totals(NamedTuple):
    """One player's measures, in the order of `MEASURES`. Points and money are in units."""

    points: int = 0
    all_points: int = 0
    average: int = 0
    games: int = 0
    wins: int = 0
    knockouts: int = 0
    bounties: int = 0
    cards: int = 0
    final_chips: int = 0
    spent: int = 0
    prizes: int = 0
    profit: int = 0
    bounty_money: int = 0
    season_prizes: int = 0

    def value(self, measure: str) -> Decimal:
        amount: int = getattr(self, measure)
        return Decimal(amount) if measure in WHOLE_MEASURES else decimal(amount)

    def values(self) -> dict[str, Decimal]:
        return {measure: self.value(measure) for measure in MEASURES}

    def compared(self, measure: str) -> int:
        """The measure in hundredths, as boards compare it."""
        amount: int = getattr(self, measure)
        return amount * 100 if measure in WHOLE_MEASURES else cents(amount)

    def score(self, board: Board) -> Decimal | None:
        """The figure that a board ranks by. None where its formula can't be worked out."""
        return self.value(board.rank_by)


class ScoredTotals(Totals):
    """With the figures of a board's formulas, which are read as measures are: by their text, or as "score"."""

    figures: Mapping[str, Decimal | None]

    @classmethod
    def of(cls, totals: Totals, board: Board, figures: Mapping[str, Decimal | None]) -> "ScoredTotals":
        scored = cls(*totals)
        scored.figures = {**figures, board.measure: figures[board.rank_by]} if board.rank_by in figures else figures
        return scored

    def value(self, measure: str) -> Decimal:
        return (self.figures[measure] or Decimal(0)) if measure in self.figures else super().value(measure)

    def compared(self, measure: str) -> int:
        if measure not in self.figures:
            return super().compared(measure)
        figure = self.figures[measure]
        return _BELOW_ALL if figure is None else int((figure * 100).to_integral_value(ROUND_HALF_UP))

    def score(self, board: Board) -> Decimal | None:
        return self.figures[board.rank_by] if board.rank_by in self.figures else super().score(board)


def no_totals(board: Board) -> Totals:
    """Those of someone who has no score on a board."""
    return ScoredTotals.of(Totals(), board, dict.fromkeys(board.formulas))


def tally(scores: Iterable[Sequence[Any]], best: int | None = None) -> dict[int, Totals]:
    """Each player's totals from rows of `TALLIED`, counting their `best` games or, with None, all."""
    sums: dict[int, list[Any]] = {}
    for player, game, points, games, wins, knockouts, bounties, cards, chips, spent, prizes, money in scores:
        own = sums.get(player)
        if own is None:
            own = sums[player] = [[], 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
        if game is not None:
            own[0].append(points)
        else:
            own[1] += points
            if games:
                own[2] += points
                own[3] += games
        if wins or knockouts or bounties or cards or chips or spent or prizes or money:
            own[4] += wins
            own[5] += knockouts
            own[6] += bounties
            own[7] += cards
            own[8] += chips
            own[9] += spent
            own[10] += prizes
            own[11] += money
    return {player: _totals(own, best) for player, own in sums.items()}


def with_season_prizes(totals: dict[int, Totals], prizes: Mapping[int, int]) -> dict[int, Totals]:
    """They add to the totals of those who have any, and give nobody else a place on the board."""
    for player in prizes.keys() & totals.keys():
        totals[player] = totals[player]._replace(season_prizes=prizes[player])
    return totals


def with_points(row: Sequence[Any], points: int) -> tuple[Any, ...]:
    """A row of `TALLIED` with what a board's formula makes of its finish. One outside any game stays as it is."""
    return tuple(row) if row[GAME] is None else (*row[:POINTS], points, *row[POINTS + 1 :])


def _totals(sums: list[Any], best: int | None) -> Totals:
    played, outside, brought_points, brought_games, *counts, spent, prizes, money = sums
    kept = played if best is None or len(played) <= best else sorted(played, reverse=True)[:best]
    counted, averaged = sum(kept), len(kept) + brought_games
    average = divide(counted + brought_points, averaged) if averaged > 0 else 0
    points, all_points, games = counted + outside, sum(played) + outside, len(played) + brought_games
    return Totals._make((points, all_points, average, games, *counts, spent, prizes, prizes - spent, money, 0))


def dropped(points: Sequence[int], best: int | None) -> set[int]:
    """The positions of the games that don't count. Of equal games, the later are dropped."""
    if best is None:
        return set()
    return set(sorted(range(len(points)), key=lambda position: -points[position])[best:])


def is_listed(board: Board, totals: Totals) -> bool:
    return not board.min_games or totals.games >= board.min_games


def level(board: Board, totals: Totals) -> tuple[int, ...]:
    """A sort key that puts the best first. Players with equal keys share a rank."""
    return tuple([-totals.compared(measure) for measure in (board.rank_by, *board.tiebreaks)])


class Contender(NamedTuple):
    name: str
    number: str
    totals: Totals


class Standing(NamedTuple):
    rank: int
    player: int
    name: str
    number: str
    totals: Totals


class Contenders(Mapping[int, Contender]):
    """Those of a board, by player, held in some way that suits a large one."""

    def listed(self, board: Board) -> Iterable[tuple[tuple[int, ...], int]]:
        """The level and id of each player who is listed, in order of name."""
        return _listed(board, self)

    def name(self, player: int) -> str:
        return self[player].name

    @abstractmethod
    def replaced(self, players: Iterable[int], fresh: Mapping[int, Contender]) -> Mapping[int, Contender]:
        """With these players' figures replaced by those in `fresh`, or removed if it has none."""


def name_order(player: int, name: str) -> tuple[str, int]:
    """A sort key for players who are level."""
    return name.casefold(), player


def _listed(board: Board, contenders: Mapping[int, Contender]) -> Iterable[tuple[tuple[int, ...], int]]:
    by_name = sorted(contenders.items(), key=lambda pair: name_order(pair[0], pair[1].name))
    return ((level(board, one.totals), player) for player, one in by_name if is_listed(board, one.totals))


def _replaced(
    contenders: Mapping[int, Contender], players: Iterable[int], fresh: Mapping[int, Contender]
) -> Mapping[int, Contender]:
    new = dict(contenders)
    for player in players:
        if player in fresh:
            new[player] = fresh[player]
        else:
            new.pop(player, None)
    return new


class Ranking(Sequence[Standing]):
    """A board in order. It never changes, so it can be shared; `updated` makes a new one without a full sort."""

    def __init__(self, board: Board, contenders: Mapping[int, Contender], counted: int | None = None) -> None:
        self.board = board
        # How many of each player's games count, or None for all.
        self.counted = counted
        # Includes those who are short of `min_games`, and so not listed.
        self.contenders = contenders
        tied = defaultdict(list)
        for own, player in (
            contenders.listed(board) if isinstance(contenders, Contenders) else _listed(board, contenders)
        ):
            tied[own].append(player)
        # The players in order, and the level of each.
        self._players = array("q")
        self._levels: list[tuple[int, ...]] = []
        for own in sorted(tied):
            self._players.extend(tied[own])
            self._levels += [own] * len(tied[own])

    def updated(self, players: Iterable[int], fresh: Mapping[int, Contender]) -> "Ranking":
        """With these players' figures replaced by those in `fresh`, or removed if it has none."""
        players, old = set(players), self.contenders
        new = Ranking(self.board, {}, self.counted)
        new.contenders = old.replaced(players, fresh) if isinstance(old, Contenders) else _replaced(old, players, fresh)
        new._players, new._levels = self._players[:], self._levels[:]
        leaving = [self._position(player, one) for player in players if (one := self._if_listed(player))]
        for position in sorted(leaving, reverse=True):
            del new._players[position], new._levels[position]
        for player in players:
            if one := new._if_listed(player):
                position = new._position(player, one)
                new._players.insert(position, player)
                new._levels.insert(position, level(self.board, one.totals))
        return new

    def of(self, player: int) -> Standing | None:
        """A player's row, if they are listed."""
        one = self._if_listed(player)
        return Standing(self._rank(level(self.board, one.totals)), player, *one) if one else None

    @property
    def players(self) -> Sequence[int]:
        """The ids of those who are listed, in order."""
        return self._players[:]

    def _if_listed(self, player: int) -> Contender | None:
        contender = self.contenders.get(player)
        return contender if contender and is_listed(self.board, contender.totals) else None

    def _rank(self, own: tuple[int, ...]) -> int:
        return bisect_left(self._levels, own) + 1

    def _position(self, player: int, contender: Contender) -> int:
        """Where a player is in the order, or would go."""
        own, wanted = level(self.board, contender.totals), name_order(player, contender.name)
        tied = bisect_left(self._levels, own), bisect_right(self._levels, own)
        every = self.contenders
        name = every.name if isinstance(every, Contenders) else lambda pk: every[pk].name
        return bisect_left(self._players, wanted, *tied, key=lambda pk: name_order(pk, name(pk)))

    def __len__(self) -> int:
        return len(self._players)

    def __iter__(self) -> Iterator[Standing]:
        rank, previous = 0, None
        for position, (own, player) in enumerate(zip(self._levels, self._players, strict=True), 1):
            if own != previous:
                rank, previous = position, own
            yield Standing(rank, player, *self.contenders[player])

    @overload
    def __getitem__(self, index: int) -> Standing: ...
    @overload
    def __getitem__(self, index: slice) -> list[Standing]: ...
    def __getitem__(self, index: int | slice) -> Standing | list[Standing]:
        if isinstance(index, slice):
            return [self[position] for position in range(*index.indices(len(self)))]
        player = self._players[index]
        return Standing(self._rank(self._levels[index]), player, *self.contenders[player])
