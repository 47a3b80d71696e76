"""Tables on their way out of the product."""

import csv
import datetime
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from league.core.fixed_point import plain

Cell = str | int | Decimal | datetime.date | None

# Text that already starts with a guard gets another, so that `unguard` gives back exactly what went out.
_RUNS_AS_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def guard(text: str) -> str:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{text}" if _RUNS_AS_FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _RUNS_AS_FORMULA.match(text) else text


def cell_text(cell: Cell) -> str:
    if isinstance(cell, int | Decimal):
        return plain(cell)
    return "" if cell is None else str(cell)


def as_csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([guard(cell) if isinstance(cell, str) else cell_text(cell) for cell in row] for row in rows)
    return out.getvalue()


def as_text(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    """Aligned columns for a terminal, with numbers to the right."""
    body = list(rows)
    numeric = [any(isinstance(row[i], int | Decimal) for row in body) for i in range(len(header))]
    lines = [list(header), *([" ".join(cell_text(cell).split()) for cell in row] for row in body)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    padded = (
        (
            text.rjust(size) if right else text.ljust(size)
            for text, size, right in zip(line, widths, numeric, strict=True)
        )
        for line in lines
    )
    return "".join("  ".join(line).rstrip() + "\n" for line in padded)
