"""The headings of a grid whose games run across: which columns belong to which game, and what each holds.

They may take several rows, as with a date over Game 1 and Game 2, over Place and KOs.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from tournaments.imports.columns import ACROSS, RESULTS, heading_key, word_pattern
from tournaments.imports.files.sources import Row
from tournaments.imports.parsing.dates import Written, as_date, split_dates
from tournaments.imports.parsing.headings import WEAK, find_header, is_data_row, kind_of
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.row_labels import LIKE_TOTALS, TOTALS
from tournaments.imports.parsing.values import clean

# The column of a game that has no subheading. It holds places, points or names.
MAIN = ""
SAYS_POINTS = re.compile(r"\b(points?|pts?)\b|\d(points?|pts?)\b", re.IGNORECASE)
# Rows about the games, such as the pot, may lie between the rows of headings.
MOST_HEADING_ROWS = 9
_ROUND_WORD = rf"{word_pattern('round', 'game')} ?[.#]? ?"
_ROUND = re.compile(rf"(?:{_ROUND_WORD})?(\d{{1,3}})(?: (?:points|pts|\([^()\d]*\)))?\Z")
_ROUND_THEN = re.compile(rf"{_ROUND_WORD}\d{{1,3}}[:,]? [-–( ]*(.+?)\)?\Z")
_GAME_OF_NIGHT = re.compile(rf"{word_pattern('game')} ?#? ?[1-4]\b", re.IGNORECASE)
_SERIAL_DATE = re.compile(r"4\d{4}\Z")
_SPELT = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(number) for number, word in enumerate(_SPELT.split(), 1)}
_SESSION = re.compile(
    r"(early|late|1st|2nd|3rd|first|second|third) game\Z|(early|late|\d\d?([:.]\d\d)? ?[ap]m)\Z", re.I
)
_ABOUT_THE_GAME = re.compile(r"(attendance|buy[ -]?ins?|rebuys|prizes?|payouts?|venue|location):?\Z", re.IGNORECASE)
_OWN_COLUMNS = {"player", "place", "points", "knockouts", "bounties", "rebuys", "addons", "prize", "spent", "profit"}
_OWN_COLUMNS |= {"eliminated_by", "adjustment", "buy_in", "rebuy_paid", "addon_paid"}


@dataclass
class GridGame:
    # Its headings from the top down, each with its index.
    titles: list[tuple[int, str]]
    # The index of each of its columns.
    columns: dict[str, int] = field(default_factory=dict)


class Grid(NamedTuple):
    # The position of the first row of headings among the sheet's rows, and how many rows they take.
    top: int
    depth: int
    # One heading for each column.
    headings: list[str]
    games: list[GridGame]


def round_number(heading: str) -> int | None:
    first, *rest = heading.casefold().split() or [""]
    match = _ROUND.match(" ".join([first, *(_NUMBERS.get(word, word) for word in rest)]))
    return int(match[1]) if match else None


def is_game_of_night(heading: str) -> bool:
    """As in `Game 2`, and not `Week 2`."""
    return bool(_GAME_OF_NIGHT.match(heading))


def heading_date(heading: str) -> Written | None:
    """A date alone, or beside a round's name or the word for points, as in `Week 1 (11/20)`."""
    text = clean(heading).casefold()
    if whole := as_date(match[1] if (match := _ROUND_THEN.match(text)) else text):
        return whole
    dates, rest = split_dates(text)
    return dates[0] if len(dates) == 1 and (_ROUND.match(rest) or SAYS_POINTS.fullmatch(rest)) else None


def _is_game(text: str) -> bool:
    return round_number(text) is not None or bool(heading_date(text) or _SERIAL_DATE.match(text))


def own_column(heading: str) -> str:
    """The column that a subheading stands for, or ""."""
    column = RESULTS.claim(heading)[0] if kind_of(heading) == "text" else ""
    return column if column in _OWN_COLUMNS else ""


@lru_cache(maxsize=5000)
def split_heading(heading: str) -> tuple[str, str]:
    """The part that names a game, and the column that the rest names, as in `Week 1 KOs`. Both "" for no game."""
    text = clean(heading)
    if len(text) > 60 or not (any(map(str.isdigit, text)) or text.casefold().rpartition(" ")[2] in _NUMBERS):
        return "", ""
    words = text.split()
    for at in range(1, len(words)):
        for game, rest in ((words[:at], words[at:]), (words[at:], words[:at])):
            title = " ".join(game).strip(" -–:")
            if (column := own_column(" ".join(rest))) and _names_game(title) and not _ROUND_THEN.match(" ".join(rest)):
                return title, column
    return (text, MAIN) if _is_game(text) else ("", "")


def _names_game(text: str) -> bool:
    """A bare number may be a game's heading, but is far more often a score."""
    return _is_game(text) and kind_of(text) != "figure"


def game_columns(cells: list[str]) -> list[int]:
    """Where a row names games, and not by bare numbers."""
    return [at for at, cell in enumerate(cells) if split_heading(cell)[0] and kind_of(cell) != "figure"]


def is_about_games(label: str) -> bool:
    return bool(_ABOUT_THE_GAME.match(label) or TOTALS.match(label) or LIKE_TOTALS.match(label))


def find_grid(reading: Reading) -> Grid | None:
    head = reading.sheet.head
    if (top := _top_row(reading)) is None:
        return None
    start = min(at for at, cell in enumerate(head[top][1]) if split_heading(cell)[0])
    above = game_columns(head[top - 1][1]) if top else []
    if above and above[0] == start and (len(above) > 1 or not clean(head[top - 1][1][0])):
        top -= 1
    rows, depth = [head[top][1]], 1
    for below, (_, cells) in enumerate(head[top + 1 : top + MOST_HEADING_ROWS], 2):
        labels = list(filter(None, map(clean, cells[:start])))
        if _is_subheadings(cells[start:]) and all(ACROSS.claim(text)[0] or RESULTS.claim(text)[0] for text in labels):
            rows, depth = [*rows, cells], below
        elif not labels or not (is_about_games(labels[0]) or _has_subheadings(head[top + below :], start, below)):
            break
    width = max(map(len, rows))
    headings, games = _join([[*map(clean, cells), *[""] * (width - len(cells))] for cells in rows])
    for game in games:
        _take_unheaded_names(game, headings, head[top + depth :])
    has_results = any(not game.columns.keys().isdisjoint((MAIN, "player", "place", "points")) for game in games)
    return Grid(top, depth, headings, games) if has_results else None


def _take_unheaded_names(game: GridGame, headings: list[str], rows: list[Row]) -> None:
    """Under a game's title may stand a numbered list: its places, and their names in the next column."""
    if game.columns.keys() != {MAIN} or any(headings[(at := game.columns[MAIN]) + 1 : at + 2]):
        return
    pairs = [tuple(map(kind_of, cells[at : at + 2])) for _, cells in rows if any(map(clean, cells[at + 1 : at + 2]))]
    if pairs and all(pair == ("figure", "text") for pair in pairs) and "".join(rows[0][1][at : at + 1]).startswith("1"):
        game.columns = {"place": at, "player": at + 1}
        headings[at + 1 : at + 2] = [headings[at]]


def _has_subheadings(rows: list[Row], start: int, used: int) -> bool:
    return any(
        _is_subheadings(cells[start:]) and any(map(own_column, cells[start : 2 + start]))
        for _, cells in rows[: MOST_HEADING_ROWS - used]
    )


def _is_subheadings(cells: list[str]) -> bool:
    texts = list(filter(None, map(clean, cells)))
    known = [text for text in texts if _names_game(text) or _SESSION.match(text) or own_column(text)]
    # A weak word for a player is more likely a name in the grid, such as Nick.
    known = [text for text in known if RESULTS.claim(text) != ("player", WEAK)]
    return (
        bool(known) and all(text in known or kind_of(text) == "text" for text in texts) and 2 * len(known) >= len(texts)
    )


def _top_row(reading: Reading) -> int | None:
    """The position of a row that names the games."""
    head = reading.sheet.head
    named = find_header(reading, RESULTS)
    claims = list(map(RESULTS.claim, head[named][1])) if named is not None else []
    columns = Counter(column for column, _ in claims if column)
    if named is not None and not columns.keys().isdisjoint(RESULTS.keys):
        games = [index for index, heading in enumerate(head[named][1]) if split_heading(heading)[0]]
        if "date" in columns:
            # Each row may have its date, beside Game 1 and Game 2.
            rounds = [
                at for at in game_columns(head[named][1]) if not heading_date(split_heading(head[named][1][at])[0])
            ]
            return (
                named
                if len(rounds) == len(games) > 1 and columns.keys().isdisjoint(("place", "points", "game"))
                else None
            )
        if not games and max(columns.values()) > 1:
            # The games' dates, over a row of subheadings.
            above = range(named - 1, max(named - MOST_HEADING_ROWS, -1), -1)
            return next((at for at in above if any(game_columns(head[at][1]))), None)
        filled = any(clean(cells[at]) for _, cells in head[named + 1 :] for at in games if at < len(cells))
        # Beside one game, a Rank column is the season's but a Place column is the game's.
        totalled = any(heading_key(cell) in ("total", "totals") for cell in head[named][1])
        placed = not totalled and any(column == "place" and weakness < WEAK for column, weakness in claims)
        return named if len(games) > 1 or (filled and not placed) else None
    for position, (_, cells) in enumerate(head[: None if named is None else named + 1]):
        games = game_columns(cells) or [at for at, cell in enumerate(cells) if _SERIAL_DATE.match(cell)]
        if games and not is_data_row(reading, RESULTS, position):
            is_headed = any(ACROSS.claim(cell)[0] for cell in cells)
            if len(games) > 1 or is_headed or _has_names_before(head[position + 1 :], games[0]):
                return position
    return None


def _has_names_before(rows: list[Row], start: int) -> bool:
    """Whether one game's subheadings follow, with unheaded names to their left."""
    return _has_subheadings(rows, start, 1) and any(
        kind_of(cell) == "text" for _, cells in rows[-2:-1] for cell in cells[:start]
    )


def _join(rows: list[list[str]]) -> tuple[list[str], list[GridGame]]:
    """A heading that names a game holds for the subheadings to its right, up to the next heading in its row."""
    headings: list[str] = []
    games: list[GridGame] = []
    repeated = {text for text, times in Counter(rows[-1]).items() if times > 1}
    for index in range(len(rows[0])):
        own = [cells[index] for cells in rows if cells[index]]
        lowest = max((level for level, cells in enumerate(rows) if cells[index]), default=-1)
        titles: list[tuple[int, str]] = []
        for level, cells in enumerate(rows[: lowest + 1]):
            at = next((at for at in range(index, -1, -1) if cells[at]), index)
            title = split_heading(cells[at])[0] or (cells[at] if level and _SESSION.match(cells[at]) else "")
            if title and (not titles or at >= titles[-1][0]):
                titles.append((at, title))
        last = own[-1] if own else ""
        is_title = bool(titles) and titles[-1][0] == index and titles[-1][1] in last
        column = split_heading(last)[1] if is_title else own_column(last)
        if len(rows) == 1 and not titles and column and last in repeated and games:
            # As in Mar 3, KOs, Mar 10, KOs.
            titles = games[-1].titles
        if not titles or not (is_title or column) or _is_seasons(last, games, titles):
            over = next(filter(None, rows[0][index::-1]), "")
            if games and column and not titles and over != last:
                # Under a title that is no date, as in Grand final over Place.
                last = f"{over} {last}"
            is_corner = RESULTS.claim(last)[0] == "date" and not any(
                RESULTS.claim(cell)[0] in RESULTS.keys for cell in rows[0]
            )
            headings.append("" if is_corner or (titles and is_title) else last)
            continue
        names = [title for _, title in titles]
        if not games or [title for _, title in games[-1].titles] != names or column in games[-1].columns:
            games.append(GridGame(titles))
        games[-1].columns[column] = index
        headings.append(" ".join(names if last == names[-1] else [*names[: len(names) - is_title], last]))
    return headings, games


def _is_seasons(heading: str, games: list[GridGame], titles: list[tuple[int, str]]) -> bool:
    """Whether a column such as Points, after the last game's own, is the season's total."""
    if ACROSS.claim(heading)[0] != "total" or not games or games[-1].titles != titles:
        return False
    return (
        "points" in games[-1].columns
        or (len(games) > 1 and "points" not in games[-2].columns)
        or RESULTS.claim(heading)[1] >= WEAK
    )
