"""The layouts of results. Each is a module with a `TITLE`, `fits(reading)` and `read(reading, players)`.

A sheet is first cut into its tables. The first layout that fits a table reads it, and the last fits anything.
"""

from functools import partial
from itertools import islice
from types import ModuleType

from tournaments.imports.columns import RESULTS, letters
from tournaments.imports.layouts import clock_log, event_report, finishes, name_list, saved_games
from tournaments.imports.layouts.checks.not_games import RESULT_COLUMNS, ranks_by_total, sign_of_totals
from tournaments.imports.layouts.checks.plausibility import check_plausibility
from tournaments.imports.layouts.cutting import cut
from tournaments.imports.layouts.finish_cells import settle_money
from tournaments.imports.layouts.grids import games_across, places_across, places_down, players_across
from tournaments.imports.layouts.grids.headings import game_columns
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.layouts.tables import Part, parts_of, read_parts
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.parsing.header import Header
from tournaments.imports.parsing.headings import kind_of
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.titles import sums_up
from tournaments.imports.parsing.values import quoted

# These are a program's own record, which is never cut.
_WHOLE_SHEET = (saved_games, event_report)
LAYOUTS = (*_WHOLE_SHEET, clock_log, places_across, places_down, games_across, players_across, name_list, finishes)
# A longer sheet is one list, and is not held in memory to be cut.
_MOST_ROWS_CUT = 5000
_NO_PLAYERS = "it names no players"


def read_results(reading: Reading, players: PlayerDirectory) -> list[SheetGame]:
    parts = _parts(reading)
    if not parts:
        return _read_table(reading, players)
    reasons = _reasons_to_leave_out(parts)
    if all(reasons):
        # Reading the likeliest table gives the question that fits it.
        reasons[next((at for at, reason in enumerate(reasons) if reason != _NO_PLAYERS), 0)] = ""
    for (block, _), reason in zip(parts, reasons, strict=True):
        if reason:
            reading.warn(
                f"this table was left out, as {reason}",
                block.rows[block.header][0],
                letters(block.left) * bool(block.left),
            )
    wanted = [part for part, reason in zip(parts, reasons, strict=True) if not reason]
    return read_parts(reading, wanted, partial(_read_table, players=players))


def reason_for_no_games(reading: Reading) -> str:
    """Why a sheet of a workbook can't hold results. "" if it may."""
    reason = _reason(reading)
    return reason if reason and all(_reason(part) for _, part in _parts(reading)) else ""


def layout_of(reading: Reading) -> ModuleType:
    first = reading.sheet.head[0][1] if reading.sheet.head else []
    # Most sheets are plain, and show it in their first row.
    is_plain = {"date", "player", "place"} <= {RESULTS.claim(cell)[0] for cell in first} and not game_columns(first)
    layouts = (*_WHOLE_SHEET, clock_log, finishes) if is_plain and not reading.source.answers.heading_row else LAYOUTS
    return next(layout for layout in layouts if layout.fits(reading))


def _parts(reading: Reading) -> list[Part]:
    """Nothing for a sheet that is one table."""
    if reading.source.answers.heading_row or any(layout.fits(reading) for layout in _WHOLE_SHEET):
        return []
    rows = list(islice(reading.sheet.rows(), _MOST_ROWS_CUT + 1))
    blocks = cut(reading, rows) if len(rows) <= _MOST_ROWS_CUT else []
    return parts_of(reading, blocks) if len(blocks) > 1 else []


def _read_table(reading: Reading, players: PlayerDirectory) -> list[SheetGame]:
    layout = layout_of(reading)
    reading.layout = layout.TITLE
    games: list[SheetGame] = layout.read(reading, players)
    for game in games:
        settle_money(game)
    if not (reading.source.answers.as_written or reading.is_export or reading.sheet.saved):
        check_plausibility(reading, games)
    return games


def _reason(reading: Reading) -> str:
    """Why a table holds no games, whatever is beside it."""
    if layout_of(reading) is not finishes:
        return ""
    header = Header(reading.trial(), RESULTS)
    if not any(header.sample(header.index[key]) for key in RESULTS.keys if key in header.index):
        # Places beside words may be names under a heading that is not known.
        has_words = any(kind_of(header.sample(at)[0]) == "text" for at in header.unused())
        return "" if has_words and not header.index.keys().isdisjoint(("place", "points")) else _NO_PLAYERS
    sign = not reading.source.answers.as_written and sign_of_totals(header)
    return f"with {sign} it looks like standings" if sign else ""


def _reasons_to_leave_out(parts: list[Part]) -> list[str]:
    reasons = [_reason(part) for _, part in parts]
    headers = [Header(part.trial(), RESULTS) if layout_of(part) is finishes else None for _, part in parts]
    plain = [header.index if header else None for header in headers]
    are_ranked = [bool(header and ranks_by_total(header)) for header in headers]
    titles = [next(iter(block.titles()), "") for block, _ in parts]
    kept = [at for at, reason in enumerate(reasons) if not reason]
    # Tables that all have such a title, as in "Standings, 3 March", are each one night's.
    has_untotalled = any(not sums_up(titles[at]) for at in kept)
    has_dates = any(plain[at] is None or "date" in (plain[at] or ()) for at in kept)
    has_results = any(plain[at] is None or not set(RESULT_COLUMNS).isdisjoint(plain[at] or ()) for at in kept)
    for at in kept:
        block, part = parts[at]
        if (columns := plain[at]) is None:
            continue
        is_dated = "date" in columns or any(map(part.title_dates, block.titles()))
        if has_untotalled and sums_up(titles[at]) and "date" not in columns:
            reasons[at] = f"it is titled {quoted(titles[at])}"
        elif are_ranked[at] and not all(are_ranked[other] for other in kept):
            reasons[at] = "it ranks the players by a total"
        elif has_results and columns.keys().isdisjoint(RESULT_COLUMNS):
            reasons[at] = "it has no place, points or prize"
        elif has_dates and not is_dated and ("points" in columns or "place" not in columns):
            reasons[at] = "it has no date, and looks like the standings of the games beside it"
    return reasons
