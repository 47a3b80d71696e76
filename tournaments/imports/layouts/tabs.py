"""Which sheets of a workbook are read. A workbook often holds other things beside those that are wanted."""

import re
from collections.abc import Callable, Collection

from league.core.names import fold
from tournaments.imports.columns import HASH, RESULTS, Form, heading_key, is_heading, word_pattern
from tournaments.imports.layouts import finishes, name_list
from tournaments.imports.layouts.grids import players_across
from tournaments.imports.layouts.known import layout_of, reason_for_no_games
from tournaments.imports.parsing.headings import find_header
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.values import is_name, quoted

_SUMMARY = re.compile(rf"(.* )?{word_pattern('standings')}( \d+)?\Z|(notes|rules|instructions)\Z")
_RANKS = (HASH, "rank", "ranking", "standing")


def read_tabs(readings: list[Reading], form: Form, others: Collection[str], read: Callable[[Reading], None]) -> None:
    """`others` are the kinds of import that this is not, such as "venues"."""
    skipped = set(map(fold, readings[0].source.answers.skip_sheets))
    wanted = [reading for reading in readings if not reading.sheet.tab or fold(reading.sheet.tab) not in skipped]
    reasons = [_reason_to_skip(reading, form, others) for reading in wanted]
    if form is RESULTS:
        reasons = [
            reason or _reason_against_names(reading, wanted, reasons)
            for reading, reason in zip(wanted, reasons, strict=True)
        ]
    for reading, reason in zip(wanted, reasons, strict=True):
        if reason and not all(reasons):
            reading.warn(f"this sheet was left out, as {reason}")
            continue
        reading.among_data = reasons.count("") > 1
        if reading.sheet.remark:
            reading.warn(reading.sheet.remark, ask="encoding")
        for cell in reading.sheet.strays:
            reading.warn(f"cell {cell} is far from the rest of the sheet; if it is a stray, delete it")
        read(reading)
    games = [
        reading for reading in wanted if reading.layout and "not_games" not in reading.asks and not reading.sheet.saved
    ]
    for reading in games if len(games) > 1 else ():
        _ask_if_unlike(reading, games)


def _ask_if_unlike(reading: Reading, readings: list[Reading]) -> None:
    """A sheet without the dates or places that the others have is as likely a summary as a game."""
    answers, known = reading.source.answers, reading.venues.known
    is_undated = reading.borrowed_date and not known(reading.sheet.tab) and not all(r.borrowed_date for r in readings)
    lacks_places = not _has_places(reading) and any(map(_has_places, readings))
    # A tab's name makes a new venue only in a workbook that has a sheet for each venue.
    is_stray = reading.venue_from_tab and (
        lacks_places or any(not (other.venue_from_tab or known(other.named_venue)) for other in readings)
    )
    undated = "unlike the other sheets, this one has no date, so it may be a summary and not a game"
    if is_undated and not answers.date:
        reading.problem(undated, ask="skip_sheets")
    elif is_stray and not answers.as_written:
        message = (
            f"this sheet is unlike the others, and its games would be at a new venue, {quoted(reading.named_venue)}"
        )
        reading.problem(message, ask="not_games")
    elif is_undated and lacks_places and not answers.as_written:
        reading.problem(undated, ask="not_games")
    elif is_undated:
        reading.warn(undated, ask="skip_sheets")


def _has_places(reading: Reading) -> bool:
    if reading.layout == finishes.TITLE:
        return any(column == "place" and heading_key(heading) not in _RANKS for heading, column, _ in reading.columns)
    return not reading.layout.endswith(("points", "profit"))


def _reason_against_names(reading: Reading, readings: list[Reading], reasons: list[str]) -> str:
    """Costs by date look like players across, and any list like names, unless their words are players' names."""
    others = [other for other, reason in zip(readings, reasons, strict=True) if not reason and other is not reading]
    layout = layout_of(reading) if others else None
    if layout not in (players_across, name_list) or all(layout_of(other) is layout for other in others):
        return ""
    elsewhere = {fold(cell) for other in others for _, cells in other.sheet.head for cell in cells if is_name(cell)}
    own = (cell for _, cells in reading.sheet.head for cell in cells if not is_heading(cell))
    return (
        "" if any(fold(cell) in elsewhere or reading.is_player(cell) for cell in own) else "it names no known players"
    )


def _reason_to_skip(reading: Reading, form: Form, others: Collection[str]) -> str:
    tab = fold(reading.sheet.tab)
    if not reading.among_others or reading.sheet.saved:
        return ""
    if reading.sheet.hidden:
        return "it is hidden"
    if (_SUMMARY.match(tab) and not reading.venues.known(reading.sheet.tab)) or tab in others:
        return f"it is called {quoted(reading.sheet.tab)}"
    if find_header(reading, form) is None and all(sum(map(bool, cells)) < 3 for _, cells in reading.sheet.head):
        return "it has no known headings"
    return reason_for_no_games(reading) if form is RESULTS else ""
