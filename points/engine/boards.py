"""From scores to a ranked board."""

from bisect import bisect_left, insort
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


class Ranking(Sequence[Standing]):
    """A board in order. It never changes, so it can be shared; `updated` makes a new one without a full sort."""

    def __init__(self, board: Board, contenders: Mapping[int, Contender], counted: int | None = None) -> None:
        self.board = board
        # How many of each player's games count, or None for all.
        self.counted = counted
        # Includes those who are short of `min_games`, and so not listed.
        self.contenders = contenders
        self._order = sorted(self._key(pk, one) for pk, one in contenders.items() if is_listed(board, one.totals))

    def updated(self, players: Iterable[int], fresh: Mapping[int, Contender]) -> "Ranking":
        """With these players' figures replaced by those in `fresh`, or removed if it has none."""
        contenders, order = dict(self.contenders), list(self._order)
        for player in players:
            old, new = contenders.pop(player, None), fresh.get(player)
            if old and is_listed(self.board, old.totals):
                del order[bisect_left(order, self._key(player, old))]
            if new:
                contenders[player] = new
                if is_listed(self.board, new.totals):
                    insort(order, self._key(player, new))
        ranking = Ranking(self.board, {}, self.counted)
        ranking.contenders, ranking._order = contenders, order
        return ranking

    def of(self, player: int) -> Standing | None:
        """A player's row, if they are listed."""
        contender = self.contenders.get(player)
        if contender is None or not is_listed(self.board, contender.totals):
            return None
        rank = bisect_left(self._order, (level(self.board, contender.totals),)) + 1
        return Standing(rank, player, *contender)

    def _key(self, player: int, contender: Contender) -> tuple[tuple[int, ...], str, int]:
        return level(self.board, contender.totals), contender.name.casefold(), player

    def __len__(self) -> int:
        return len(self._order)

    def __iter__(self) -> Iterator[Standing]:
        rank, previous = 0, None
        for position, (own_level, _, player) in enumerate(self._order, 1):
            if own_level != previous:
                rank, previous = position, own_level
            yield Standing(rank, player, *self.contenders[player])

    @overload
    def __getitem__(self, index: int) -> Standing: ...
    @overload
    def __getitem__(self, index: slice) -> list[Standing]: ...
    def __getitem__(self, index: int | slice) -> Standing | list[Standing]:
        if isinstance(index, slice):
            return [self[position] for position in range(*index.indices(len(self)))]
        own_level, _, player = self._order[index]
        return Standing(bisect_left(self._order, (own_level,)) + 1, player, *self.contenders[player])
