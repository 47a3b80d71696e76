"""Finding a table's row of headings, and working out what each heading means."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import lru_cache

from league.core.names import fold
from tournaments.imports.columns import Form, heading_key, is_heading, word_keys
from tournaments.imports.files.sources import NO_HEADINGS
from tournaments.imports.parsing.dates import as_date
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.values import clean, heading_place, is_error, is_figure, is_money, is_name, says_absent

# How weak a claim is where a person made it, and from where on it is only a guess.
CHOSEN, WEAK = -1, 2
# For each column, the weakness and index of each heading that claims it.
Claims = dict[str, list[tuple[int, int]]]
PAID = {"rebuys": "rebuy_paid", "addons": "addon_paid"}
_CURRENCY = re.compile(r"\D*[$€£]\D*\Z")


@lru_cache(maxsize=5000)
def kind_of(cell: str) -> str:
    """One of "date", "figure" and "text", or "" for a blank. A spreadsheet's error stands for a figure."""
    text = clean(cell)
    if is_error(text):
        return "figure"
    if not any(map(str.isdigit, text)):
        return text and "text"
    return "date" if as_date(text) else "figure" if is_figure(text) else "text"


def chosen_columns(reading: Reading) -> dict[str, str]:
    """The headings that a person has given a meaning, now or for any venue before."""
    remembered = {key: column for own in reading.remembered.values() for key, column in own.items() if column}
    return remembered | reading.given_columns


def find_header(reading: Reading, form: Form) -> int | None:
    """The position among the sheet's first rows of the header: the first to name a key column and most others."""
    head, marked = reading.sheet.head, reading.source.answers.heading_row
    if marked:
        return next((position for position, (number, _) in enumerate(head) if number == marked), None)
    chosen = chosen_columns(reading)
    best, most = None, (False, 0)
    for position, (_, cells) in enumerate(head):
        keys = [heading_key(cell) for cell in cells if not cell.rstrip().endswith(":") or len(cells) > 2]
        named = {chosen.get(key) or form.claims[key][0] for key in keys if chosen.get(key) or key in form.claims}
        fit = (not named.isdisjoint(form.keys), len(named))
        if named and fit > most and not is_data_row(reading, form, position):
            best, most = position, fit
            if fit >= (True, 2):
                break
    return best


def is_data_row(reading: Reading, form: Form, position: int) -> bool:
    """Whether a row is like its neighbour, as in `1, Nick` over `2, Ann`, and so holds no headings."""
    head, marked = reading.sheet.head, reading.source.answers.heading_row
    cells = head[position][1]
    if marked or any(column and weakness < WEAK for column, weakness in map(form.claim, cells)):
        return marked == NO_HEADINGS
    neighbour = head[position + 1 if position + 1 < len(head) else max(position - 1, 0)][1]
    kinds = [(kind_of(own), kind_of(other)) for own, other in zip(cells, neighbour, strict=False)]
    shared = [(own, other) for own, other in kinds if own and other]
    if any(own != other for own, other in shared):
        return False
    if any(own != "text" for own, _ in shared) or any(map(reading.is_player, cells)):
        return True
    above = [clean(cell) for cell in head[position - 1][1]] if position else []
    if sum(map(is_heading, cells)) == 1 and list(map(kind_of, above)) == list(map(kind_of, cells)):
        # As for Nick, in the middle of a list of names.
        return all(is_name(text) and text.istitle() for text in filter(None, above))
    # With only words to go by, a heading is not repeated below, and is not written like the full names under it.
    pairs = zip(map(clean, cells), map(clean, neighbour), strict=False)
    return len(head) > 1 and any(
        own and (own == other or all(map(_is_full_name, (own, other)))) for own, other in pairs
    )


def _is_full_name(text: str) -> bool:
    return is_name(text) and text.istitle() and " " in text and not any(map(is_heading, text.split()))


def claim_columns(
    form: Form, labels: Mapping[int, str], chosen: Mapping[int, tuple[str, int]], sample: Callable[[int], list[str]]
) -> Claims:
    """Some headings mean one thing or another, according to what is beside and below them."""
    claims: Claims = defaultdict(list)
    for index, label in labels.items():
        column, weakness = chosen.get(index) or form.claim(label)
        if column and weakness != CHOSEN:
            column = _by_content(column, weakness, label, sample(index))
        if column in form.columns:
            claims[column].append((weakness, index))

    def guessed(column: str) -> list[str]:
        return sample(min(claims[column])[1]) if column in claims and min(claims[column])[0] != CHOSEN else []

    if claims.keys().isdisjoint(form.keys) and any(text[0].isalpha() for text in guessed("players")[:1]):
        claims["player"] = claims.pop("players")
    if len(claims.get("host", ())) > 1 and "host_name" not in claims:
        # Beside Host email, Host is their name.
        named = [claim for claim in claims["host"] if claim[0] != CHOSEN and "@" not in "".join(sample(claim[1]))]
        if len(named) == 1:
            claims["host"].remove(named[0])
            claims["host_name"] = named
    if "day" in form.columns and "day" not in claims and guessed("kind") and min(claims["kind"])[0] >= WEAK:
        # With no schedule, Type is more likely the venue's than the game's.
        del claims["kind"]
    halves = {"first_name", "last_name"} & claims.keys()
    if "player" in claims and len(halves) == 1:
        # Beside a surname, Name is the first name, unless it holds the surname already.
        is_vague = heading_key(labels[min(claims["player"])[1]]) in word_keys("name")
        names = [set(fold(name).split()) for name in sample(min(claims["player"])[1])]
        parts = [set(fold(part).split()) for part in sample(min(claims[min(halves)])[1])]
        is_whole = all(any(part < name for name in names) for part in parts)
        if is_vague and not is_whole:
            claims["last_name" if "first_name" in halves else "first_name"] = claims.pop("player")
    elif "player" in claims and halves and min(claims["player"])[0] >= WEAK:
        del claims["player"]
    if "player" in claims:
        claims.pop("first_name", None)
        claims.pop("last_name", None)
    if guessed("profit") and min(claims["profit"])[0] >= WEAK and "points" in claims and "prize" not in claims:
        # Beside points, Net may be points too.
        del claims["profit"]
    return dict(claims)


def _by_content(column: str, weakness: int, label: str, cells: list[str]) -> str:
    """The column that a heading really stands for, or "" if its cells can't be what it says."""
    if column in ("first_name", "last_name"):
        # First and Last may count places.
        return "" if 2 * sum(kind_of(cell) != "text" for cell in cells) > len(cells) else column
    if paid := paid_column(column, label, cells):
        return paid
    if column == "place" and weakness == WEAK and (re.search("[/&+]", label) or _has_loss(cells)):
        # P/L, and a Result that can be below zero.
        return "profit"
    if weakness < WEAK or not cells:
        return column
    if column == "place" and heading_key(label) == "lugar" and not any(map(_is_place, cells)):
        return "venue"
    if column == "date" and not any(map(as_date, cells)):
        return ""
    # A Dealer column that holds names says who dealt.
    return "" if column == "guest" and any(len(text) > 6 or " " in text for text in cells) else column


def paid_column(column: str, label: str, cells: list[str]) -> str:
    """Where rebuys or add-ons are surely money and not a count, the column for that. Otherwise ""."""
    is_paid = column in PAID and (any(map(is_money, cells)) or (_CURRENCY.match(label) and _are_amounts(cells)))
    return PAID[column] if is_paid else ""


def _is_place(text: str) -> bool:
    return bool(is_figure(text) or heading_place(text) or says_absent(text))


def _has_loss(cells: list[str]) -> bool:
    return any(is_figure(text) and re.search(r"^\D*[-−(]", text) and text[0].casefold() != "t" for text in cells)


def _are_amounts(cells: list[str]) -> bool:
    return all(map(is_figure, cells)) and not {"1", "2", "3"}.intersection(cells)
