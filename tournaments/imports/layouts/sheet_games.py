"""What every layout gives: games as the sheet has them, before anyone is looked up."""

import datetime
from array import array
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from league.rules.engine.facts import FinishDraft
from tournaments.imports.columns import heading_key
from tournaments.imports.layouts.packing import PackedFinishes
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import BAD, Parser, Table, Values
from tournaments.imports.parsing.values import quoted, read_label, read_name, read_optional

GAME_WIDE = frozenset({"players", "kind", "final", "heat", "final_period", "tables", "remaining", "buy_in", "wearers"})


def game_parsers(table: Table) -> dict[str, Parser]:
    """For the columns that say which game it is, and those that hold for all of it."""
    return {
        "date": table.date,
        "final_period": table.date,
        "venue": read_name,
        "game": read_label,
        "wearers": str,
        **dict.fromkeys(("kind", "final", "heat"), read_optional),
        **dict.fromkeys(("players", "tables", "remaining"), table.numbers.count),
        "buy_in": table.numbers.money,
    }


@dataclass(slots=True)
class SheetGame:
    """In its finishes, a `player` is the number of a mention, and those who knocked a player out are still text."""

    reading: Reading
    date: datetime.date
    venue: int
    label: str = "1"
    finishes: PackedFinishes = field(default_factory=PackedFinishes)
    rows: "array[int]" = field(default_factory=lambda: array("I"))
    # Game-wide fields of `GameDraft`, each with the row that gave it.
    settings: dict[str, tuple[Any, int]] = field(default_factory=dict)
    # By the position of a finish, the amounts that `settle_money` has yet to work into it.
    amounts: dict[int, dict[str, Decimal]] = field(default_factory=dict)

    def add(self, row: int, finish: FinishDraft) -> None:
        self.finishes.append(finish)
        self.rows.append(row)

    def note_settings(self, values: Values, row: int) -> None:
        for column in sorted(GAME_WIDE & values.keys()):
            if (value := values[column]) is BAD:
                continue
            first, first_row = self.settings.setdefault(column, (value, row))
            if value != first and heading_key(str(value)) != (heading_key(first) if isinstance(first, str) else None):
                message = (
                    f"{quoted(str(value))} disagrees with {quoted(str(first))} in row {first_row} of the same game"
                )
                if column == "buy_in":
                    message += "; a column of all that each player paid is called spent"
                flags = self.reading.column_flag(column, "spent") if column == "buy_in" else ""
                self.reading.problem(message, row, column, values.get("player") or "", flags and "columns", flags)
