"""Finishes held in a few bytes each, so that a million of them can wait between reading and storing."""

from array import array
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from league.rules.engine.facts import FinishDraft


@lru_cache(maxsize=20_000)
def _shared(fields: tuple[Any, ...]) -> tuple[Any, ...]:
    """Apart from their player, most finishes are alike, so equal ones can be one object."""
    return fields


class PackedFinishes:
    __slots__ = ("_players", "_rest")

    def __init__(self, finishes: Iterable[FinishDraft] = ()) -> None:
        self._players = array("q")
        self._rest: list[tuple[Any, ...]] = []
        for finish in finishes:
            self.append(finish)

    def append(self, finish: FinishDraft) -> None:
        self._players.append(finish.player)
        self._rest.append(_shared(finish[1:]))

    def places(self) -> list[int | None]:
        return [rest[0] for rest in self._rest]

    def column(self, name: str) -> list[Any]:
        """One field of every finish, other than its player."""
        at = FinishDraft._fields.index(name) - 1
        return [rest[at] for rest in self._rest]

    def players(self) -> list[int]:
        return list(self._players)

    def __len__(self) -> int:
        return len(self._rest)

    def __iter__(self) -> Iterator[FinishDraft]:
        return (FinishDraft._make((player, *rest)) for player, rest in zip(self._players, self._rest, strict=True))
