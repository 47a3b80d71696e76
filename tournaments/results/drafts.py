"""Results as plain values: what the admin, the importer and the host's screen hand to the write path.

Players and venues are ids. A plan may use negative ids for those that it has yet to create.
"""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from league.rules.engine.facts import FinishDraft


class Wearing(NamedTuple):
    """A bounty that places itself, and a player whom it falls on."""

    bounty: str
    player: int


@dataclass(frozen=True, slots=True)
class GameDraft:
    """`checks.check_game` fills in what is blank. Two checked drafts are equal if they are the same result."""

    date: datetime.date
    venue: int
    finishes: tuple[FinishDraft, ...]
    label: str = "1"
    kind: str = ""
    final: str = ""
    players: int | None = None
    tables: int | None = None
    remaining: int | None = None
    buy_in: Decimal | None = None
    # For a final with heats: the heat's name. Blank for the one that holds the game's venue.
    heat: str = ""
    # In order, and with any who are absent. None leaves them as they are stored or, in a new game, to the rules.
    wearers: tuple[Wearing, ...] | None = field(default=None, compare=False, kw_only=True)
    # For a final: a day of the period that it was entered for. None leaves that as it is stored.
    final_period: datetime.date | None = field(default=None, compare=False, kw_only=True)

    @property
    def listed_wearers(self) -> list[Wearing]:
        listed = {finish.player for finish in self.finishes} if self.wearers else ()
        return [wearing for wearing in self.wearers or () if wearing.player in listed]

    @property
    def identity(self) -> tuple[datetime.date, int, str]:
        return self.date, self.venue, self.label.casefold()


@dataclass(frozen=True, slots=True)
class AwardDraft:
    """A count of 0 removes the award."""

    date: datetime.date
    venue: int
    player: int
    award: str
    # The game's label, or blank for outside any game.
    game: str = ""
    count: int = 1
    hand: str = ""
    note: str = ""

    @property
    def identity(self) -> tuple[datetime.date, int, str, int, str, str]:
        return self.date, self.venue, self.game.casefold(), self.player, self.award, self.hand


def finishing_order(finish: FinishDraft) -> tuple[bool, bool, int, int]:
    return finish.disqualified, finish.place is None, finish.place or 0, finish.player
