"""The top of a file as the preview shows it, for a person to mark its headings and columns."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from tournaments.imports.columns import heading_key, letters
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.values import clean

_MOST_COLUMNS = 60
_ROWS_OF_DATA = 5
# One more than a heading may have, so that a cell that was cut short is not taken for one.
_LONGEST_CELL = 101
_LAYOUT_QUESTIONS = frozenset({"columns", "heading_row"})


def column_keys(headings: Sequence[str]) -> list[str]:
    """What an answer calls each column: its heading, or its letter where that is blank or not its alone."""
    uses = Counter(map(heading_key, headings))
    return [
        heading if (key := heading_key(heading)) and uses[key] == 1 else letters(index)
        for index, heading in enumerate(headings)
    ]


def file_grid(readings: Sequence[Reading]) -> dict[str, Any]:
    """`rows` are of the sheet in question, or else the first that was read.

    Each of `columns` is [its key in the answers, what it was taken for, a sample, its index in the grid or None].
    """
    # Another program's save has no columns to choose, and may hold what must not be kept.
    sheets = [reading for reading in readings if not reading.sheet.saved]
    if not sheets:
        return {"rows": [], "columns": []}
    reading = max(sheets, key=lambda each: (not _LAYOUT_QUESTIONS.isdisjoint(each.asks), bool(each.columns)))
    head, unsure = reading.sheet.head, not _LAYOUT_QUESTIONS.isdisjoint(reading.asks)
    if not unsure:
        head = head[: sum(number <= reading.heading_row for number, _ in head) + _ROWS_OF_DATA]
    width = min(max(len(cells) for _, cells in head), _MOST_COLUMNS)
    rows = {number: [clean(cell)[:_LONGEST_CELL] for cell in (cells + [""] * width)[:width]] for number, cells in head}
    headings = rows.get(reading.heading_row, [""] * width)
    taken = defaultdict(list)
    for label, column, _ in reading.columns:
        taken[label].append(column)
    read_once = {label for label, found in taken.items() if len(found) == 1 and heading_key(label)}
    columns: dict[str, list[Any]] = {}
    for index, key in enumerate(column_keys(headings)):
        found = taken[label := headings[index] or letters(index)]
        # Tables side by side repeat their headings, and one answer holds for them all.
        key = label if label in read_once else key
        # A layout reads some columns for itself, such as one for each date.
        if found or not reading.columns:
            columns[key] = [key, found.pop(0) if found else reading.source.answers.columns.get(key, ""), "", index]
    for label, column, sample in (each for other in sheets for each in other.columns):
        if label not in headings:
            columns.setdefault(label, [label, column, sample, None])
    return {
        "rows": list(map(list, rows.items())),
        "columns": list(columns.values())[: 2 * _MOST_COLUMNS],
        "heading_row": reading.heading_row,
        "tab": reading.sheet.tab if reading.among_others else "",
    }
