"""The one seam through which the lower apps reach the rules. `points` fills it in at start-up."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from league.models import League
    from league.writing import Write
    from tournaments.drafts import AwardDraft, GameDraft
    from tournaments.night.rules import AwardJudge, Terms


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
    spent: Decimal
    prizes: Decimal
    bounty_money: Decimal


@dataclass(frozen=True)
class DoorSeat:
    player: int
    name: str
    number: str
    route: str
    stack: Decimal | int
    # How many of each chip make the stack, and what is left that no chip can make.
    chips: Mapping[int, int]
    odd: Decimal
    checked_in: bool
    # On the day of the final, as the records stand now. For staff only.
    suspended: bool


@dataclass(frozen=True)
class DoorList:
    """Who may play one final, by name."""

    title: str
    # Until its period is closed, the list can still change.
    closed: bool
    held_on: datetime.date | None
    venue_id: int | None
    denominations: Sequence[int]
    seats: Sequence[DoorSeat]


class Scorekeeper(Protocol):
    def vocabulary(self, league: "League", day: datetime.date | None = None) -> Vocabulary:
        """The keys in force on a day, or in the newest rules."""

    def preview(
        self, league: "League", game: "GameDraft", name: Callable[[int], str] | None = None
    ) -> dict[int, Earned]:
        """What a checked game would give each player, awards aside, storing nothing. Raises `Refused`.

        The draft's own `guest` marks decide who is a guest, and its players need not exist yet: `name` then
        gives their names for a refusal.
        """

    def earned(self, league: "League", game_id: int) -> dict[int, Earned]:
        """What a stored game gave each player."""

    def door_list(self, league: "League", final: str, played_on: datetime.date) -> DoorList:
        """For a final played on a day: that of the last period that ended before it. Raises `Refused`."""

    def terms(self, league: "League", game: "GameDraft") -> "Terms":
        """How a game of this date, kind and final is run. Raises `Refused`."""

    def award_judge(self, league: "League", game: "GameDraft") -> "AwardJudge":
        """Applies the awards' limits to a game that is running, counting the night's finished games."""

    def preview_night(self, league: "League", game: "GameDraft", awards: Sequence["AwardDraft"]) -> dict[int, Earned]:
        """As `preview`, but with the game's awards, judged beside the rest of the night. Raises `Refused`."""

    def award_doubts(self, league: "League", awards: Sequence["AwardDraft"]) -> list[tuple["AwardDraft", str]]:
        """Each of these awards that would earn less than its count once they are all saved, and why."""

    def settle(self, write: "Write") -> None:
        """Rescore what the write touched, inside its transaction. Raises `Refused`."""


_filled: list[Scorekeeper] = []


def fill(keeper: Scorekeeper) -> None:
    _filled[:] = [keeper]


def scorekeeper() -> Scorekeeper:
    return _filled[0]
