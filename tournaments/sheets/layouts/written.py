"""What every layout gives: games as the sheet has them, before anyone is looked up."""

import datetime
from array import array
from dataclasses import dataclass, field
from typing import Any

from tournaments.drafts import FinishDraft
from tournaments.sheets.packing import PackedFinishes
from tournaments.sheets.reading import Reading


@dataclass(slots=True)
class WrittenGame:
    """In its finishes, a `player` is the number of a mention, and those who knocked a player out are still text."""

    reading: Reading
    date: datetime.date
    venue: int
    label: str = "1"
    finishes: PackedFinishes = field(default_factory=PackedFinishes)
    rows: "array[int]" = field(default_factory=lambda: array("I"))
    # Game-wide fields of `GameDraft`, each with the row that gave it.
    settings: dict[str, tuple[Any, int]] = field(default_factory=dict)

    def add(self, row: int, finish: FinishDraft) -> None:
        self.finishes.append(finish)
        self.rows.append(row)
