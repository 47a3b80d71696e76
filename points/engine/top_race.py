"""Dealing out a final's seats from the top of each race, without reading everyone's scores again."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from league.rules.engine.rules import Final, Route, Rules
from points.engine.boards import Standing
from points.engine.finals import ALTERNATES, Race, Results
from points.engine.formula_race import has_formulas
from points.engine.leaders import Leaders
from points.engine.prospects import Cut, Prospect
from points.engine.seats import WITHDRAW, Change, QualifierEntry, Selection, Wins
from points.engine.tops import Top, TopLeaders

# How many players a top keeps beyond the alternates, so that seats can pass down for a while.
_SPARE = 10
# Gives `Results` with the scores of only these players.
Reader = Callable[[Collection[int]], Results]


def has_tops(rules: Rules, final: Final) -> bool:
    """Whether a result changes the figures of only those who are in it."""
    drops = (rules.boards[key].drop is not None for key in (final.board, *(route.board for route in final.routes)))
    nights = "night" in (final.per, *(route.per for route in final.routes))
    # An outline tells routes apart by name.
    namesakes = len({route.name for route in final.routes}) < len(final.routes)
    return not (namesakes or has_formulas(rules, final) or nights or any(drops))


class Tops(NamedTuple):
    # For each route, by the name of the race. A route that reads a final has none.
    races: Sequence[Mapping[str, Top]]
    wins: Mapping[int, Wins]

    @classmethod
    def of(cls, race: Race) -> "Tops":
        if isinstance(race, TopRace):
            return race.tops
        races: list[dict[str, Top]] = [{} for _ in race.final.routes]
        passed = race.results.suspended | race.results.elsewhere | race._seats.keys()
        for cut, leaders in zip(race.cuts, race._leaders, strict=True):
            top = Top.of(cut.route, leaders, *_reached(cut, leaders, passed))
            races[race.final.routes.index(cut.route)][cut.where] = top
        return cls(races, race.wins)

    def updated(self, rules: Rules, final: Final, changed: Set[int], results: Results) -> "Tops":
        """`results` has the scores of the players who changed. Raises `TooShort`."""
        few, races = _Few(rules, final, results, changed), []
        for route, old in zip(final.routes, self.races, strict=True):
            board, tops = rules.boards[route.board], dict(old)
            fresh = {
                where: Top.of(route, leaders, list(leaders.down_to(route.at_least)), True)
                for where, leaders in few.races(route).items()
            }
            for where in fresh.keys() | {where for where, top in old.items() if not changed.isdisjoint(top.players)}:
                tops[where] = old.get(where, Top()).updated(board, changed, fresh.get(where, Top()))
            races.append({where: top for where, top in tops.items() if top.players or route.per == "league"})
        wins = {player: own for player, own in self.wins.items() if player not in changed}
        return Tops(races, {**wins, **few.wins})


def _reached(cut: Cut, leaders: Leaders, passed: Collection[int]) -> tuple[list[Standing], bool]:
    rows: list[Standing] = []
    wanted = ALTERNATES[cut.route.per] + _SPARE
    for row in leaders.down_to(cut.route.at_least):
        if wanted <= 0 and row.rank > rows[-1].rank:
            return rows, False
        rows.append(row)
        wanted -= row.player not in passed
    return rows, True


class _Few(Race):
    """The figures of a few players. It gives out no seats."""

    def __init__(self, rules: Rules, final: Final, results: Results, players: Collection[int]) -> None:
        carried = {player: results.carried[player] for player in players if player in results.carried}
        super().__init__(rules, final, replace(results, carried=carried))

    def _deal(self, before: Race | None, changed: Collection[int]) -> None:
        pass

    def races(self, route: Route) -> dict[str, Leaders]:
        return {} if route.final else dict(self._races_of(route, None, ()))


class TopRace(Race):
    """It gives the same list as `Race`, or raises `TooShort`. A player's scores are read only when they are wanted."""

    def __init__(self, rules: Rules, final: Final, results: Results, tops: Tops, read: Reader) -> None:
        self.rules, self.final, self.results, self.tops, self._read = rules, final, results, tops, read
        self.wins = tops.wins
        self._deal(None, ())
        self._in_line = self._alternates

    def _races_of(self, route: Route, before: Race | None, changed: Collection[int]) -> list[tuple[str, Leaders]]:
        board, tops = self.rules.boards[route.board], self.tops.races[self.final.routes.index(route)]
        return [(where, TopLeaders(board, tops[where])) for where in sorted(tops)]

    def _place(self, cut: Cut, row: Standing) -> QualifierEntry:
        return QualifierEntry(row.player, cut.route.name, cut.where, "", 0, "")

    def _entry(self, player: int, route: str, where: str, reason: str) -> QualifierEntry:
        return QualifierEntry(player, route, where, reason, 0, "")

    def leads_to(self, rules: Rules, results: Results) -> bool:
        return False

    @property
    def players(self) -> int:
        return sum(len(top.rows) for tops in self.tops.races for top in tops.values())

    def _few(self, players: Collection[int]) -> _Few:
        return _Few(self.rules, self.final, self._read(players), players)

    def place(self, player: int, route: str = "", where: str = "", reason: str = "") -> QualifierEntry:
        return self._few([player]).place(player, route, where, reason)

    def stack(self, player: int, wins: int | None = None) -> tuple[int | None, str]:
        return self._few([player]).stack(player, wins)

    def prospects(self, player: int) -> list[Prospect]:
        few, race = self._few([player]), copy(self)
        own = {route.name: few.races(route) for route in self.final.routes}
        race._leaders = [
            TopLeaders(cut.board, top, own[cut.route.name].get(cut.where)) for cut, top in self._by_name.values()
        ]
        return Race.prospects(race, player)

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], tuple[Cut, Top]]:
        tops = (tops[where] for tops in self.tops.races for where in sorted(tops))
        return {(cut.route.name, cut.where): (cut, top) for cut, top in zip(self.cuts, tops, strict=True)}

    def selection(self, also: Collection[int] = ()) -> Selection:
        return self._selection(also, self.completed(self._seats.values()), self.completed(self._in_line))

    def outline(self, changes: Sequence[Change]) -> Selection:
        named, seats, in_line = {change.player for change in changes}, list(self._seats.values()), self._in_line
        if any(change.action == WITHDRAW for change in changes):
            in_line = list(self.explained(in_line))
        if named:
            done = iter(self.completed(entry for entry in (*seats, *in_line) if entry.player in named))
            seats, in_line = ([next(done) if e.player in named else e for e in part] for part in (seats, in_line))
        return self._selection(named, seats, in_line)

    def _selection(self, also: Iterable[int], seats: list[QualifierEntry], in_line: list[QualifierEntry]) -> Selection:
        others = self.completed(self._entry(player, "", "", "") for player in sorted(also))
        barred = {place.player: place for place in others if place.player in self.results.suspended} | self._barred
        return Selection(seats, in_line, self.completed(barred.values()), others, self.wins)

    def explained(self, entries: Iterable[QualifierEntry]) -> Iterator[QualifierEntry]:
        for entry in entries:
            if entry.reason or not entry.route:
                yield entry
            else:
                cut, top = self._by_name[entry.route, entry.where]
                yield QualifierEntry(*entry[:3], self._reason(cut, top.by_player[entry.player]), *entry[4:])

    def completed(self, entries: Iterable[QualifierEntry]) -> list[QualifierEntry]:
        explained = list(self.explained(entries))
        if not (players := {entry.player for entry in explained if not entry.working}):
            return explained
        few = self._few(players)
        return [entry if entry.working else few.place(*entry[:4]) for entry in explained]
