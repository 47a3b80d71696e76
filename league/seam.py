"""The one seam through which the lower apps reach the rules. `points` fills it in at start-up."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from league.models import League
    from league.writing import Write
    from tournaments.drafts import GameDraft


@dataclass(frozen=True)
class Vocabulary:
    """What results may name on one day. Each mapping gives the title of a key, in the rules' order."""

    kinds: Mapping[str, str]
    bounties: Mapping[str, str]
    awards: Mapping[str, str]
    finals: Mapping[str, str]
    min_players: Mapping[str, int]
    awards_with_hand: frozenset[str]
    date_order: str
    uses_money: bool


@dataclass(frozen=True)
class Earned:
    """What one player gets from one game."""

    points: Decimal
    wins: int
    cards: int
    # Each reason in words, with its points.
    lines: tuple[tuple[str, Decimal], ...]


class Scorekeeper(Protocol):
    def vocabulary(self, league: "League", day: datetime.date | None = None) -> Vocabulary:
        """The keys in force on a day, or in the newest rules."""

    def preview(self, league: "League", game: "GameDraft") -> dict[int, Earned]:
        """What a checked game would give each player, awards aside, storing nothing. Raises `Refused`.

        The draft's own `guest` marks decide who is a guest, and its players need not exist yet.
        """

    def earned(self, league: "League", game_id: int) -> dict[int, Earned]:
        """What a stored game gave each player."""

    def settle(self, write: "Write") -> None:
        """Rescore what the write touched, inside its transaction. Raises `Refused`."""


_filled: list[Scorekeeper] = []


def fill(keeper: Scorekeeper) -> None:
    _filled[:] = [keeper]


def scorekeeper() -> Scorekeeper:
    return _filled[0]
