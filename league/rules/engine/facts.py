"""What happened, as the engine reads it, and the scores that it gives back."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from operator import attrgetter
from typing import NamedTuple

from league.rules.engine.numbers import units
from league.rules.engine.rules import Worth

ZERO = Decimal(0)


class Bust(NamedTuple):
    """A bust-out after which the loser bought in again."""

    by: tuple[int, ...]
    bounty: str = ""


class FinishDraft(NamedTuple):
    """One player in one game."""

    player: int
    place: int | None = None
    disqualified: bool = False
    guest: bool = False
    # The player's total, where it is given instead of counted from the bust-outs.
    knockouts: int | None = None
    bounty_worn: str = ""
    # Bounties of the first kind collected, where the sheet doesn't say from whom.
    bounties: int = 0
    rebuys: int = 0
    addons: int = 0
    # All that the player paid, where it is given instead of worked out.
    spent: Decimal | None = None
    prize: Decimal = ZERO
    adjustment: Decimal = ZERO
    # Points that stand as given, in a game whose places come from them. Never a cross-check.
    points: Decimal | None = None
    eliminated_by: tuple[int, ...] = ()
    earlier_busts: tuple[Bust, ...] = ()


@dataclass(frozen=True)
class Played:
    """A finished game."""

    id: int
    date: datetime.date
    venue: int
    kind: str
    players: int
    entries: Sequence[FinishDraft]
    tables: int = 1
    remaining: int | None = None
    buy_in: Decimal | None = None
    # Each bounty that places itself, with a player whom it falls on if they are in the game.
    wearers: Sequence[tuple[str, int]] = ()


@dataclass(frozen=True)
class Claim:
    player: int
    award: str
    game: int | None = None
    count: int = 1
    hand: str = ""


class Line(NamedTuple):
    """One thing earned or paid. Points and money are in units."""

    # A `Reason`, which shows as its words.
    reason: str
    points: int = 0
    wins: int = 0
    cards: int = 0
    chips: int = 0
    final_chips: int = 0
    spent: int = 0
    prizes: int = 0
    bounty_money: int = 0
    # A player whose name completes the reason. It is filled in when shown, so it follows renames and privacy.
    about: int = 0

    @property
    def money(self) -> int:
        return self.prizes + self.bounty_money - self.spent

    @property
    def is_blank(self) -> bool:
        return self == Line(self.reason)


def award_line(reason: str, worth: Worth, count: int = 1, about: int = 0) -> Line:
    money = units(worth.money * count)
    whole = (worth.wins * count, worth.cards * count, worth.chips * count, worth.final_chips * count)
    return Line(reason, units(worth.points * count), *whole, max(0, -money), max(0, money), about=about)


@dataclass(slots=True)
class Score:
    """What one player got from one game, or from something outside any game. Its figures are its lines' sums."""

    player: int
    date: datetime.date
    venue: int | None
    lines: list[Line]
    game: int | None = None
    kind: str = ""
    place: int | None = None
    games: int = 0
    knockouts: int = 0
    bounties: int = 0
    # What the finish is worth by each board formula, under the formula's text.
    board_points: dict[str, int] = field(default_factory=dict)

    def sums(self) -> tuple[int, ...]:
        """In the order of `SUMMED`."""
        return sums(self.lines)


SUMMED = tuple(name for name in Line._fields if name not in ("reason", "about"))
_summed = attrgetter(*SUMMED)


def sums(lines: Sequence[Line]) -> tuple[int, ...]:
    return tuple(map(sum, zip(*map(_summed, lines), strict=True)))


class Remark(NamedTuple):
    """A problem or a warning, for the caller to complete with the names of the game and the player."""

    text: str
    game: int | None = None
    player: int | None = None
    award: str = ""


class ScoringError(Exception):
    def __init__(self, *remarks: Remark) -> None:
        super().__init__(*remarks)
        self.remarks = list(remarks)


def reason_of(line: Line, names: Mapping[int, str]) -> str:
    return f"{line.reason} {names.get(line.about, 'another player')}" if line.about else line.reason
