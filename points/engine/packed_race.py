"""A race's outcome and its tops as JSON, so that one process can work them out and others read them."""

import json
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from league.rules.engine.rules import Final, Rules
from points.engine.boards import ScoredTotals, Standing, Totals
from points.engine.finals import Race, Results
from points.engine.prospects import Cut, Prospect
from points.engine.seats import QualifierEntry, Selection, Wins, seat_reason
from points.engine.top_race import Tops
from points.engine.tops import Top

_PARTS = ("seats", "alternates", "barred", "others")
_dumps = json.JSONEncoder(separators=(",", ":"), default=str).encode


class _Table(dict[Hashable, int]):
    """Numbers each different value, since many players have the same."""

    def __missing__(self, value: Hashable) -> int:
        return self.setdefault(value, len(self))


def pack_tops(tops: Tops) -> str:
    totals = _Table()
    races = [
        {
            where: [
                [figure for row in top.rows for figure in (row.rank, row.player, totals[row.totals])],
                *(top.whole, top.players, top.listed, top.best_game),
            ]
            for where, top in own.items()
        }
        for own in tops.races
    ]
    return _dumps([races, list(totals), _pack_wins(tops.wins)])


def unpack_tops(text: str) -> Tops:
    races, figures, wins = json.loads(text)
    totals = list(map(Totals._make, figures))

    def top(flat: list[int], *rest: Any) -> Top:
        rows = zip(flat[::3], flat[1::3], flat[2::3], strict=True)
        return Top([Standing(rank, player, "", "", totals[at]) for rank, player, at in rows], *rest)

    return Tops([{where: top(*packed) for where, packed in own.items()} for own in races], _unpack_wins(wins))


def _pack_wins(wins: Mapping[int, Wins]) -> list[tuple[Any, list[int]]]:
    holders: dict[Wins, list[int]] = {}
    for player, count in wins.items():
        holders.setdefault(count, []).append(player)
    return list(holders.items())


def _unpack_wins(packed: Iterable[tuple[Any, list[int]]]) -> dict[int, Wins]:
    return {player: own for count, players in packed for own in [Wins(*count)] for player in players}


def pack_outcome(race: Race, selection: Selection) -> str:
    lines, results = _Table(), race.results
    parts = {
        part: [
            (entry.player, lines[entry.route, entry.where, getattr(entry.reason, "data", ()), *entry[4:]])
            for entry in getattr(selection, part)
        ]
        for part in _PARTS
    }
    cuts = [_pack_cut(race.final, cut) for cut in race.cuts]
    inputs = [list(results.carried.items()), list(results.suspended), list(results.elsewhere), results.currency]
    return _dumps(parts | {"lines": list(lines), "wins": _pack_wins(selection.wins), "cuts": cuts, "inputs": inputs})


def _pack_cut(final: Final, cut: Cut) -> list[Any]:
    last, route, board = cut.last, cut.limits, cut.board
    row = last and (last.rank, last.player, last.totals, getattr(last.totals, "figures", None))
    limits = (route.top, route.at_least, route.only_if, board.best, board.min_games)
    return [final.routes.index(cut.route), cut.where, cut.slots, cut.seated, row, *limits]


def _decimal(text: str | None) -> Decimal | None:
    return None if text is None else Decimal(text)


class PackedRace(Race):
    """A race that was run before. `run` runs it again, and is called only for what its list doesn't say."""

    def __init__(self, rules: Rules, final: Final, text: str, run: Callable[[], Race]) -> None:
        packed = json.loads(text)
        carried, suspended, elsewhere, currency = packed["inputs"]
        self.rules, self.final, self._run = rules, final, run
        self.results = Results(
            carried=dict(carried), suspended=frozenset(suspended), elsewhere=frozenset(elsewhere), currency=currency
        )
        self.wins, self.cuts = _unpack_wins(packed["wins"]), [self._unpack_cut(*cut) for cut in packed["cuts"]]
        lines = [(route, at, seat_reason(*why) if why else "", *stack) for route, at, why, *stack in packed["lines"]]
        self._parts = [[QualifierEntry(player, *lines[at]) for player, at in packed[part]] for part in _PARTS]

    def _unpack_cut(self, position: int, where: str, slots: int | None, seated: int, row: Any, *limits: Any) -> Cut:
        route = applied = self.final.routes[position]
        board, last, (top, at_least, only_if, best, min_games) = self.rules.boards[route.board], None, limits
        if route.limits or not route.only_if:
            applied = replace(route, top=top, at_least=_decimal(at_least), only_if=only_if, limits=())
        if board.limits:
            board = replace(board, best=best, min_games=min_games, limits=())
        if row:
            rank, player, sums, figures = row
            totals = Totals(*sums)
            if figures:
                totals = ScoredTotals.of(totals, board, {text: _decimal(one) for text, one in figures.items()})
            last = Standing(rank, player, "", "", totals)
        return Cut(route, board, where, slots, seated, last, self.results.currency, applied)

    @cached_property
    def _whole(self) -> Race:
        return self._run()

    def leads_to(self, rules: Rules, results: Results) -> bool:
        return False

    @property
    def players(self) -> int:
        return sum(map(len, self._parts))

    def selection(self, also: Collection[int] = ()) -> Selection:
        seats, alternates, barred, others = self._parts
        if set(also) != {entry.player for entry in others}:
            return self._whole.selection(also)
        return Selection(seats, alternates, barred, others, self.wins)

    def place(self, player: int, route: str = "", where: str = "", reason: str = "") -> QualifierEntry:
        return self._whole.place(player, route, where, reason)

    def stack(self, player: int, wins: int | None = None) -> tuple[int | None, str]:
        return self._whole.stack(player, wins)

    def prospects(self, player: int) -> list[Prospect]:
        return self._whole.prospects(player)
