"""Bringing a board that was read at one revision up to date, by reading only the players who changed since."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from django.db.models import QuerySet

from league.core.database.bulk import batches, raw_rows
from league.core.database.prepared import prepared
from league.models import League, Player
from league.rules.engine.rules import Board
from points.engine.boards import Contender, Ranking, Totals
from points.engine.packing import Packed
from points.models import StoredBoard

_MOST_CHANGED = 5000
# With more players than this held beside its columns, a board is packed again.
_MOST_LOOSE = 2000
# For a player's place in the order, and their level.
_BYTES_IN_ORDER = 16
_LEAST_BYTES = 20_000


class Basis(NamedTuple):
    """All that a player's totals depend on, apart from their own scores. It is stored as JSON."""

    # How many of each player's games count, or None for all.
    counted: int | None
    # Each winner's id and `season_prizes`.
    prizes: list[list[int]]
    # What the board's limits come to.
    limits: dict[str, int | None] = {}
    # Those of the race's figures, such as `games_held`, that its formulas read.
    figures: dict[str, str] = {}

    def applied_to(self, board: Board) -> Board:
        limits: dict[str, Any] = self.limits
        return replace(board, **limits, limits=()) if board.limits else board


# Gives the totals of these players or, for None, of everyone.
Read = Callable[[Collection[int] | None], tuple[Basis, dict[int, Totals]]]


class BoardAt(NamedTuple):
    """A board as it was at one of its league's standings revisions."""

    revision: int
    basis: Basis
    packed: Packed

    @classmethod
    def read(cls, league: League, revision: int, board: Board, read: Read) -> "BoardAt":
        basis, totals = read(None)
        return cls(revision, basis, Packed.of(contenders(league, totals), board))

    @classmethod
    def stored(cls, row: StoredBoard, board: Board) -> "BoardAt":
        return cls(row.revision, Basis(*row.basis), Packed.from_bytes(bytes(row.totals), board))

    def ranked(self, board: Board) -> Ranking:
        return Ranking(self.basis.applied_to(board), self.packed, self.basis.counted)


class Changes(NamedTuple):
    basis: Basis
    # Those whose row differs, and the new rows of those who still have one.
    players: list[int]
    fresh: dict[int, Contender]


def changes_since(league: League, old: BoardAt, read: Read) -> Changes | None:
    """None if everyone has to be read again. Call it inside `one_moment`."""
    changed = changed_since(league, old.revision)
    if changed is None:
        return None
    basis, totals = read(changed)
    if basis.figures != old.basis.figures:
        return None
    further = {player for player, _ in {*map(tuple, basis.prizes)} ^ {*map(tuple, old.basis.prizes)}}
    if basis.counted != old.basis.counted:
        further |= _with_more_games(league, old.packed, min(filter(None, (basis.counted, old.basis.counted))))
    if further := further - set(changed):
        if len(further) > _MOST_CHANGED:
            return None
        totals |= read(further)[1]
    fresh = contenders(league, totals)
    return Changes(basis, differing([*changed, *further], old.packed, fresh), fresh)


def differing(players: Iterable[int], old: Mapping[int, Contender], new: Mapping[int, Contender]) -> list[int]:
    def whole(one: Contender | None) -> object:
        # The figures of formulas are no part of the tuple.
        return one and (one, getattr(one.totals, "figures", None))

    return [player for player in players if whole(old.get(player)) != whole(new.get(player))]


def _with_more_games(league: League, packed: Packed, games: int) -> set[int]:
    """Everyone who may have played more than so many. An adjustment can take games off a player's total."""
    busy = {player for player, hundredths in packed.compared("games").items() if hundredths > 100 * games}
    return busy.union(league.adjustments.filter(games__lt=0).values_list("player", flat=True))


class Kept(NamedTuple):
    """What a process keeps of a board."""

    at: BoardAt
    ranking: Ranking

    @classmethod
    def of(cls, at: BoardAt, board: Board) -> "Kept":
        return cls(at, at.ranked(board))

    @property
    def size(self) -> int:
        return self.at.packed.size + _BYTES_IN_ORDER * len(self.ranking) + _LEAST_BYTES

    def after(self, changes: Changes, revision: int, board: Board) -> "Kept":
        basis, players, fresh = changes
        if basis.limits != self.at.basis.limits or self.at.packed.loose + len(players) > _MOST_LOOSE:
            return Kept.of(BoardAt(revision, basis, Packed.of(self.at.packed.replaced(players, fresh), board)), board)
        ranking = self.ranking
        if players or basis.counted != ranking.counted:
            ranking = ranking.updated(players, fresh)
            ranking.counted = basis.counted
        return Kept(BoardAt(revision, basis, packed_of(ranking)), ranking)


def packed_of(ranking: Ranking) -> Packed:
    """Its contenders, which are packed already if it came from `standings` outside a write."""
    own = ranking.contenders
    return own if isinstance(own, Packed) else Packed.of(own, ranking.board)


def changed_since(league: League, revision: int) -> list[int] | None:
    """The players whose names or figures changed after a revision. None if it is quicker to read everyone again."""
    changed = [pk for (pk,) in _changed_after(revision, league.pk)]
    return changed if len(changed) <= _MOST_CHANGED else None


@prepared
def _changed_after(revision: int, league: int) -> QuerySet[Any, Any]:
    return Player.objects.filter(league=league, revision__gt=revision).values_list("pk")[: _MOST_CHANGED + 1]


def contenders(league: League, totals: Mapping[int, Totals]) -> dict[int, Contender]:
    return {pk: Contender(name, number, totals[pk]) for pk, name, number in _names(league, totals) if pk in totals}


def _names(league: League, players: Collection[int]) -> Iterator[tuple[Any, ...]]:
    if len(players) > _MOST_CHANGED:
        yield from raw_rows(Player.objects.filter(league=league), "pk", "name", "number")
    else:
        for batch in batches(players):
            yield from raw_rows(Player.objects.filter(pk__in=batch), "pk", "name", "number")
