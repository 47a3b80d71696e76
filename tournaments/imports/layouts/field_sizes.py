"""Field sizes that a sheet states outside its columns: in a title, or in a row of totals."""

import re
from bisect import bisect_left

from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.parsing.dates import split_dates
from tournaments.imports.parsing.table import ADDED_UP, Table
from tournaments.imports.parsing.values import clean

_PLAYERS = "players|entrants|entries|runners"
# No year, as in "2026 Players", and no end of a range or limit.
_COUNT = r"(?!(?:19|20)\d\d\b)(\d{1,5})"
_NO_LIMIT = r"(?<!max )(?<!min )(?<!to )"
_LABELLED = re.compile(rf"{_NO_LIMIT}\b(?:{_PLAYERS}|field(?: size)?) ?[:=][ =]*{_COUNT}(?![\d-]|[.,]\d)")
_COUNTED = re.compile(rf"(?<![\d-]){_NO_LIMIT}\b{_COUNT} (?:{_PLAYERS})(?=\Z|[,.)]| [-–=])")


def take_stated_fields(table: Table, games: list[SheetGame]) -> None:
    """A title speaks for the game below it, and a total, or a line at the end, for the game above."""
    # A figure under Prize or Points is that column's total, whatever stands beside it.
    summed = {index for column, index in table.index.items() if column in ADDED_UP}
    other_rows = ((row, [cell for at, cell in enumerate(cells) if at not in summed]) for row, cells in table.other_rows)
    texts = ((row, " = ".join(filter(None, map(clean, cells)))) for row, cells in (*table.reading.titles, *other_rows))
    stated = [(row, text, field) for row, text in texts if (field := _field(text))]
    starts = [game.rows[0] for game in games]
    # One figure for several games may count all of their players.
    for row, text, field in stated if games and (len(games) == 1 or len(stated) > 1) else ():
        below = bisect_left(starts, row)
        closes = below == len(games) or (below > 0 and "total" in text.casefold())
        game = games[below - closes]
        if "players" not in game.settings and field > len(game.finishes):
            game.settings["players"] = field, row
            table.reading.warn(f"{len(game.finishes)} are listed, and the field of {field} is taken from this row", row)


def _field(text: str) -> int:
    rest = " ".join(split_dates(text)[1].split())
    match = _COUNTED.search(rest) or _LABELLED.search(rest)
    return int(match[1]) if match else 0
