"""What the layouts share in which one cell is one player's result in one game."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from tournaments.imports.layouts.grids.headings import SAYS_POINTS
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import Table
from tournaments.imports.parsing.values import BadValue, is_money, is_nothing, says_absent

_NOTHING = re.compile(r"(x|[$€£]? ?0+([.,]0+)?( ?(points?|pts?|€))?)\Z", re.IGNORECASE)
_SAYS_PLACE = re.compile(r"\d(st|nd|rd|th)\b", re.IGNORECASE)
_COLUMNS = {"places": "place", "points": "points", "profit": "profit"}


def played(text: str) -> bool:
    return bool(text) and not (is_nothing(text) or _NOTHING.match(text) or says_absent(text))


def column_of(holds: str, text: str) -> str:
    return "place" if text.casefold() == "dq" else _COLUMNS[holds]


def adds_up(table: Table, total: str | None, cells: Iterable[str]) -> bool | None:
    """None where there is no telling."""
    try:
        figures = [table.numbers.figure(text) or Decimal(0) for text in cells]
        return abs(sum(figures, Decimal(0)) - (table.numbers.figure(total) or 0)) < Decimal("0.05") if total else None
    except BadValue:
        return None


def what_cells_hold(table: Table, cells: list[str], totals: Iterable[bool | None]) -> str:
    """`totals` say, for each player, whether their cells add up. "" with a problem noted, if nothing shows it."""
    reading = table.reading
    if reading.source.answers.cells:
        return reading.source.answers.cells
    if any(map(SAYS_POINTS.search, [*cells, *map(table.label, table.grid_columns)])):
        return "points"
    if any(map(_SAYS_PLACE.search, cells)):
        return "places"
    has_money, losses = any(map(is_money, cells)), sum(text[0] in "-−" for text in cells)
    sums = Counter(totals)
    # A few mistyped totals get a warning each.
    if sums[True] > sums[False] and not has_money and 3 * losses < len(cells):
        return "points"
    if has_money or losses:
        message, flags = "the cells could be points, or money won and lost", "--cells points or --cells profit"
    else:
        message, flags = "the cells could be places or points", ""
    reading.problem(message, table.header_row, ask="cells", flags=flags)
    return ""


class Rounds:
    """Dates for games that have only a round's number. They are a week apart."""

    def __init__(self, reading: Reading, numbers: Iterable[int]) -> None:
        self._reading, self._first = reading, min(numbers, default=1)
        self._dates: set[datetime.date] = set()

    def date(self, number: int) -> datetime.date | None:
        """None, with a problem noted, if nothing gives the first round's."""
        if (start := self._reading.default_date) is None:
            return None
        try:
            day = start + datetime.timedelta(weeks=number - self._reading.first_rounds.setdefault(start, self._first))
        except OverflowError:
            raise BadValue("the round's date is out of range") from None
        self._dates.add(day)
        return day

    def warn_of_guess(self) -> None:
        if len(self._dates) > 1 and not self._reading.source.answers.date:
            message = f"the rounds are taken to be a week apart, from {min(self._dates)} to {max(self._dates)}"
            self._reading.warn(message, ask="first_date")
