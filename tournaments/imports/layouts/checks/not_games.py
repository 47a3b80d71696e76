"""Tables of players that hold no game: a season's totals, and lists such as who has paid."""

import re
from decimal import Decimal

from tournaments.imports.columns import ACROSS, RESULTS, heading_key, word_keys, word_pattern
from tournaments.imports.parsing.header import Header
from tournaments.imports.parsing.table import Table
from tournaments.imports.parsing.titles import title_text
from tournaments.imports.parsing.values import quoted

OPENING_BALANCE = "Opening balance"
RESULT_COLUMNS = ("place", "points", "prize", "profit")
# Nobody enters one game more often than this, and a season of fewer games shows in other ways.
_MOST_ENTRIES = 5
_AVERAGE = re.compile(r"(average|avg|ave)(?=points|pts|score|place|pos|finish|rank|\Z)")
_SEASON_TITLE = re.compile(
    rf"\b(season|league|year|annual|overall|player)( \d+)? {word_pattern('standings')}|\bytd\b|year to date", re.I
)


def _counts(table: Header, index: int) -> list[Decimal]:
    """Nothing, unless the column holds only whole numbers."""
    found = [re.fullmatch(r"(\d{1,6})([.,]0{1,2})?", text) for text in table.sample(index)]
    return [Decimal(match[1]) for match in found if match] if all(found) else []


def _counting(table: Header, meaning: str, above: int) -> int | None:
    """The column with such a heading, if it counts beyond `above`."""
    headed = (at for at in table.unused() if heading_key(table.label(at)) in word_keys(meaning))
    return next((at for at in headed if max(_counts(table, at), default=0) > above), None)


def _counting_entries(table: Header) -> int | None:
    """In one game most players buy in once or twice, and buy-ins of 20, 40 and 60 are money."""
    if (at := _counting(table, "entries_count", 2)) is None:
        return None
    counts = _counts(table, at)
    is_many = max(counts) > _MOST_ENTRIES or sum(counts) >= 3 * len(counts)
    return at if is_many and any(count % 5 for count in counts) else None


def sign_of_totals(table: Header) -> str:
    """The heading or title, in quotes, that shows a table to sum up several games. "" if none does."""
    if not table.index.keys().isdisjoint(("date", "eliminated_by")):
        return ""
    is_placed = "place" in table.index and "place" not in table.guessed
    keys = {at: heading_key(table.label(at)) for at in table.unused()}
    signs = [
        _counting(table, "games_count", 1),
        next((at for at, key in keys.items() if key in word_keys("season_only") or _AVERAGE.match(key)), None),
    ]
    if not is_placed:
        signs += [_counting(table, "wins_count", 1), _counting_entries(table)]
        signs += [at for at, key in keys.items() if key == "1st" and _counts(table, at)]
    found = [table.label(at) for at in signs if at is not None]
    if "points" in table.index and not is_placed:
        titles = (title_text(cells) for _, cells in table.reading.titles[-1:])
        found += filter(_SEASON_TITLE.search, titles)
    return quoted(found[0]) if found else ""


def ranks_by_total(table: Header) -> bool:
    """As in Rank, Name, Total. Alone it may be one game, but beside one it is the season so far."""
    is_placed = "place" in table.index and "place" not in table.guessed
    has_total = "points" in table.guessed or (
        "points" not in table.index and any(ACROSS.claim(table.label(at))[0] == "total" for at in table.unused())
    )
    return has_total and not is_placed and "date" not in table.index


def ask_about_totals(table: Table) -> bool:
    if table.reading.source.answers.as_written or not (sign := sign_of_totals(table)):
        return False
    message = f"with {sign} it looks like standings, which total several games, and not like one game"
    table.reading.problem(message, ask="balances")
    return True


def ask_about_no_results(table: Table) -> bool:
    """Alone, a list of names may be who played. Beside other sheets, or with payments, it is more likely not."""
    reading = table.reading
    if reading.source.answers.as_written or not table.index.keys().isdisjoint(RESULT_COLUMNS):
        return False
    headings = (table.label(at) for at in range(len(table.headings)) if not table.is_chosen(at))
    dues = next((heading for heading in headings if heading_key(heading) in word_keys("dues")), "")
    if not (reading.among_data or dues):
        return False
    table.ask_about_unused("place", looks_like_places)
    likeness = f", and with {quoted(dues)} it looks like a list of payments" if dues else ", so it may hold no games"
    message = f"there is no place, points or prize column{likeness}"
    reading.problem(message, ask="not_games" if reading.among_others else "as_written")
    return True


def looks_like_places(cells: list[str]) -> bool:
    return not {"1", "1st", "1."}.isdisjoint(cells) and "0" not in cells


def take_as_balances(table: Table) -> bool:
    """Whether a sheet of adjustments is a season's totals. If so, its games, wins and points get their columns."""
    has_notes = "note" in table.index and table.sample(table.index["note"])
    as_results = Header(table.reading.trial(), RESULTS)
    if "date" in table.index or (has_notes and not _has_statistics(table)):
        return False
    if not (
        sign_of_totals(as_results) or _has_statistics(table) or "place" in as_results.index or "games" in table.index
    ):
        return False
    meanings = {"games": ("games_count", "entries_count"), "wins": ("wins_count",)}
    for column, words in meanings.items():
        found = (at for meaning in words if (at := _counting(table, meaning, -1)) is not None)
        if column not in table.index and (at := next(found, None)) is not None:
            table.choose({table.label(at): column})
    totals = [table.label(at) for at in table.unused() if ACROSS.claim(table.label(at))[0] == "total"]
    if totals and "points" not in table.index:
        table.choose({totals[0]: "points"})
    if "note" in table.index and not table.is_chosen(table.index["note"]):
        # In a table of statistics the notes are about the player.
        table.choose({table.label(table.index["note"]): ""})
    table.reading.warn(f"the sheet is a season's totals, and each row is taken as an {OPENING_BALANCE.lower()}")
    return True


def _has_statistics(table: Header) -> bool:
    keys = (heading_key(table.label(at)) for at in table.unused())
    return any(key in word_keys("season_only") | word_keys("entries_count") or _AVERAGE.match(key) for key in keys)
