"""A game as another program saved it. Nothing about it has to be guessed from headings."""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal


@dataclass
class SavedFinish:
    name: str
    place: int | None = None
    rebuys: int = 0
    addons: int = 0
    spent: Decimal | None = None
    prize: Decimal = Decimal(0)
    adjustment: Decimal = Decimal(0)
    # The player's total, where it is not the count of the bust-outs.
    knockouts: int | None = None
    # Who knocked the player out, by name: for good, and before each rebuy.
    eliminated_by: tuple[str, ...] = ()
    earlier_busts: tuple[tuple[str, ...], ...] = ()


@dataclass
class SavedGame:
    # In the order of finishing.
    finishes: list[SavedFinish] = field(default_factory=list)
    date: datetime.date | None = None
    # Tells the game from others of its day, whether or not they are imported together.
    label: str = "1"
    # The field, if not everyone is listed.
    players: int | None = None
    # The zone in which the date was worked out, where the program saved a moment and not a date.
    time_zone: str = ""
    # Why the game can't be imported, and what to do about it.
    problem: str = ""
    warnings: list[str] = field(default_factory=list)
