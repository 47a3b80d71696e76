"""A list's seats with their names. A page shows a few of thousands, so they are read only as they are asked for."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import groupby, takewhile
from typing import Any, NamedTuple, TypeVar, overload

from league.core.database.bulk import batches, raw_rows
from league.core.fixed_point import from_units
from league.models import Player
from points.engine.finals import Race
from points.engine.seats import QualifierEntry, Wins

_T = TypeVar("_T")
COLUMNS = ("player", "number", "route", "wins", "carried_in", "carried_out", "stack", "reason")


class Seat(NamedTuple):
    """A seat, or an alternate's place in line."""

    player: int
    name: str
    number: str
    route: str
    # The venue or region, for a route that has a race at each.
    where: str
    # Such as "3rd with 360 points".
    reason: str
    # Those that go into the final: carried in and earned, up to the cap.
    wins: int
    carried_in: int
    carried_out: int
    # None if the stack formula can't be worked out for this player. `working` then says why.
    stack: Decimal | None
    # The stack formula, with the player's figures written into it.
    working: str
    # For an alternate who is in line in further races: the route of each, and their standing in it.
    other_routes: tuple[tuple[str, str], ...] = ()

    def cells(self) -> tuple[Any, ...]:
        """In the order of `COLUMNS`."""
        reason = self.reason + "".join(f"; also {route}: {standing}" for route, standing in self.other_routes)
        cells = self._asdict() | {"player": self.name, "reason": reason}
        return tuple(cells[column] for column in COLUMNS)


class OnDemand(Sequence[_T]):
    """`read` gives the items from one position up to another."""

    def __init__(self, length: int, read: Callable[[int, int], list[_T]]) -> None:
        self._length, self._read = length, read

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[_T]:
        return iter(self._every)

    @cached_property
    def _every(self) -> list[_T]:
        return self._read(0, self._length)

    @overload
    def __getitem__(self, index: int) -> _T: ...
    @overload
    def __getitem__(self, index: slice) -> list[_T]: ...
    def __getitem__(self, index: int | slice) -> _T | list[_T]:
        if not isinstance(index, slice):
            position = range(self._length)[index]
            return self[position : position + 1][0]
        start, stop, step = index.indices(self._length)
        return self._every[index] if step != 1 or start >= stop else self._read(start, stop)


class SeatList(Sequence[Seat]):
    """Made from the entries of a race's outline, or of a closed list. A player has one line, however many entries."""

    def __init__(
        self, entries: Iterable[QualifierEntry], wins: Mapping[int, Wins], race: Race | None, by_name: bool = False
    ) -> None:
        """With `by_name`, players who are level are in the order of their names."""
        self._entries, self._wins, self._race, self._by_name = list(entries), wins, race, by_name

    @cached_property
    def players(self) -> list[int]:
        return list(dict.fromkeys([entry.player for entry in self._entries]))

    def among(self, wanted: Callable[[int], bool]) -> "SeatList":
        return SeatList((one for one in self._entries if wanted(one.player)), self._wins, self._race, self._by_name)

    def of(self, player: int) -> Seat | None:
        return self._seats([player], _names([player]))[0] if player in self.players else None

    def __len__(self) -> int:
        return len(self.players)

    def __iter__(self) -> Iterator[Seat]:
        return iter(self[:])

    @overload
    def __getitem__(self, index: int) -> Seat: ...
    @overload
    def __getitem__(self, index: slice) -> list[Seat]: ...
    def __getitem__(self, index: int | slice) -> Seat | list[Seat]:
        return OnDemand(len(self), self._read)[index]

    def _read(self, start: int, stop: int) -> list[Seat]:
        if not (self._by_name and start < stop):
            return self._seats(self.players[start:stop], _names(self.players[start:stop]))
        first = start + 1 - len(self._level_with(self._entries[start::-1]))
        entries = self._entries[first : stop - 1 + len(self._level_with(self._entries[stop - 1 :]))]
        names = _names(entry.player for entry in entries)
        levels = ([entry.player for entry in level] for _, level in groupby(self._explained(entries), _standing))
        order = [player for level in levels for player in sorted(level, key=lambda pk: names[pk][0].casefold())]
        return self._seats(order[start - first : stop - first], names)

    def _level_with(self, entries: Sequence[QualifierEntry]) -> list[QualifierEntry]:
        """The first entry, and those straight after it that are level with it."""
        first = _standing(next(self._explained(entries)))
        return list(takewhile(lambda entry: _standing(entry) == first, self._explained(entries)))

    def _explained(self, entries: Iterable[QualifierEntry]) -> Iterator[QualifierEntry]:
        return self._race.explained(entries) if self._race else iter(entries)

    def _seats(self, players: Sequence[int], names: Mapping[int, Sequence[str]]) -> list[Seat]:
        lines: dict[int, list[QualifierEntry]] = {player: [] for player in players}
        entries = [entry for entry in self._entries if entry.player in lines]
        for entry in self._race.completed(entries) if self._race else entries:
            lines[entry.player].append(entry)
        seats = []
        for player, (first, *others) in lines.items():
            (name, number), own = names[player], self._wins.get(player, Wins())
            figures = (own.taken, own.carried_in, own.carried_out, chips(first), first.working)
            also = tuple((entry.route, entry.reason) for entry in others)
            seats.append(Seat(player, name, number, first.route, first.where, first.reason, *figures, also))
        return seats


def _standing(entry: QualifierEntry) -> tuple[str, object]:
    """Players with the same reason are level. A list from the first release has only the text to stand for it."""
    return entry.route, getattr(entry.reason, "data", entry.reason)


def _names(players: Iterable[int]) -> dict[int, Sequence[str]]:
    names: dict[int, Sequence[str]] = dict.fromkeys(players, ("", ""))
    for ids in batches(list(names), 10_000):
        names.update((row[0], row[1:]) for row in raw_rows(Player.objects.filter(pk__in=ids), "pk", "name", "number"))
    return names


def chips(entry: QualifierEntry) -> Decimal | None:
    return None if entry.stack is None else from_units(entry.stack)


def players_of(seats: Sequence[Seat]) -> list[int]:
    return seats.players if isinstance(seats, SeatList) else [seat.player for seat in seats]


def routes_of(seats: Sequence[Seat]) -> dict[int, str]:
    """By player. It reads no names or stacks."""
    if isinstance(seats, SeatList):
        return {entry.player: entry.route for entry in reversed(seats._entries)}
    return {seat.player: seat.route for seat in reversed(seats)}


def seats_among(seats: Sequence[Seat], wanted: Callable[[int], bool]) -> Sequence[Seat]:
    return seats.among(wanted) if isinstance(seats, SeatList) else [seat for seat in seats if wanted(seat.player)]
