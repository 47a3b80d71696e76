"""Which sheets of a workbook are read. A workbook often holds other things beside those that are wanted."""

import re
from collections.abc import Callable, Collection

from league.core.names import fold
from tournaments.imports.columns import Form
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import find_header
from tournaments.imports.parsing.values import quoted

_SUMMARY = re.compile(
    r"(.* )?(standings|summary|totals|leaderboard|leader board|rankings|overall|league table|ytd|year to date)( \d+)?\Z"
    r"|(notes|rules|instructions)\Z"
)


def read_tabs(readings: list[Reading], form: Form, others: Collection[str], read: Callable[[Reading], None]) -> None:
    """`others` are the kinds of import that this is not, such as "venues"."""
    skipped = set(map(fold, readings[0].source.answers.skip_sheets))
    wanted = [reading for reading in readings if not reading.sheet.tab or fold(reading.sheet.tab) not in skipped]
    reasons = [_reason_to_skip(reading, form, others) if reading.among_others else "" for reading in wanted]
    for reading, reason in zip(wanted, reasons, strict=True):
        if reason and not all(reasons):
            reading.warn(f"this sheet was left out, as {reason}")
            continue
        reading.among_data = reasons.count("") > 1
        if reading.sheet.remark:
            reading.warn(reading.sheet.remark, ask="encoding")
        read(reading)
    _ask_about_undated([reading for reading in wanted if reading.layout])


def _ask_about_undated(readings: list[Reading]) -> None:
    """Beside sheets that date their games, one that doesn't is as likely the season's table as a game."""
    undated = [reading for reading in readings if reading.borrowed_date and not reading.venues.known(reading.sheet.tab)]
    for reading in () if all(reading.borrowed_date for reading in readings) else undated:
        message = "unlike the other sheets, this one has no date, so it may be a summary and not a game"
        (reading.warn if reading.source.answers.date else reading.problem)(message, ask="skip_sheets")


def _reason_to_skip(reading: Reading, form: Form, others: Collection[str]) -> str:
    tab = fold(reading.sheet.tab)
    if reading.sheet.hidden:
        return "it is hidden"
    if (_SUMMARY.match(tab) and not reading.venues.known(reading.sheet.tab)) or tab in others:
        return f"it is called {quoted(reading.sheet.tab)}"
    if find_header(reading, form) is None and all(sum(map(bool, cells)) < 3 for _, cells in reading.sheet.head):
        return "it has no known headings"
    return ""
