"""Games down, players across: the usual grid, turned on its side."""

import datetime
from collections import Counter
from typing import NamedTuple

from tournaments.imports.columns import GAMES, RESULTS, heading_key, is_heading, letters
from tournaments.imports.files.sources import Row
from tournaments.imports.layouts.finish_cells import add_finish, finish_parsers
from tournaments.imports.layouts.grids.cells import Rounds, adds_up, column_of, played, what_cells_hold
from tournaments.imports.layouts.grids.grid_games import cell_at
from tournaments.imports.layouts.grids.headings import heading_date, is_about_games, round_number, split_heading
from tournaments.imports.layouts.grids.places_across import NO_GAME
from tournaments.imports.layouts.sheet_games import SheetGame, game_parsers
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.headings import WEAK, chosen_columns, find_header, kind_of
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.row_labels import TOTALS, looks_like_note
from tournaments.imports.parsing.table import BAD, Table, Values
from tournaments.imports.parsing.values import clean, is_name, quoted, read_name, read_text, worked_out

TITLE = "Games down, players across"
_NOT_PLAYERS = {"check", "balance", "diff", "difference", "rake", "host", "year", "month"}


class _GameRow(NamedTuple):
    number: int
    values: Values
    # The text under each player who played.
    cells: dict[int, str]


def fits(reading: Reading) -> bool:
    return name_columns(reading) is not None


def name_columns(reading: Reading) -> tuple[int, list[int]] | None:
    """The position of the row of names, and their indexes. Under them all are figures, and no column holds names."""
    head, marked = reading.sheet.head, reading.source.answers.heading_row
    found = (
        at for at, (row, _) in enumerate(head) if (row == marked if marked else _is_over_figures(head[at : at + 2]))
    )
    position, header = next(found, None), find_header(reading, RESULTS)
    if position is None or any(column in RESULTS.keys for column in reading.given_columns.values()):
        return None
    if header not in (None, position) and any(RESULTS.claim(cell)[0] in RESULTS.keys for cell in head[header or 0][1]):
        return None
    names, chosen = [], chosen_columns(reading)
    for index, heading in enumerate(map(clean, head[position][1])):
        column, weakness = RESULTS.claim(heading)
        if (
            not index
            and column == "player"
            and all(split_heading(cells[0])[0] for _, cells in head[position + 1 :][:2])
        ):
            # Name, in the corner, speaks for the row.
            continue
        if column in (*RESULTS.keys, "place", "points", "prize") and weakness < WEAK:
            return None
        kinds = Counter(kind_of(text) for _, cells in head[position + 1 :] if played(text := cell_at(cells, index)))
        if kinds["text"] + kinds["date"] > kinds["figure"]:
            is_about = column in GAMES.columns or not heading or not index or is_heading(heading)
            if column in RESULTS.keys or not (is_about or heading_key(heading) in _NOT_PLAYERS):
                return None
        elif heading_key(heading) not in chosen and _is_player(reading, heading):
            names.append(index)
    if len(names) < 2 or not any(played(cell_at(cells, at)) for _, cells in head[position + 1 :] for at in names):
        return None
    # Names down the side as well would make it a table of players.
    side = [text for _, cells in head[position + 1 :] if names[0] and (text := cell_at(cells, 0))]
    is_listed = 2 * sum(map(is_name, side)) > len(side) and not any(heading_date(t) or round_number(t) for t in side)
    return None if is_listed and not GAMES.claim(head[position][1][0])[0] else (position, names)


def _is_over_figures(rows: list[Row]) -> bool:
    kinds = [Counter(map(kind_of, cells)) for _, cells in rows]
    return len(kinds) > 1 and kinds[0]["text"] > 1 and not kinds[0]["figure"] and kinds[1]["figure"] > 0


def _is_player(reading: Reading, heading: str) -> bool:
    if reading.is_player(heading) or RESULTS.claim(heading) == ("player", WEAK):
        return True
    is_other = is_heading(heading) or is_about_games(heading) or heading_key(heading) in _NOT_PLAYERS
    return kind_of(heading) == "text" and not is_other


def read(reading: Reading, players: PlayerDirectory) -> list[SheetGame]:
    position, names = name_columns(reading) or (0, [])
    table = Table(reading, GAMES, position, quiet=names)
    if names[0] and table.index.keys().isdisjoint(GAMES.keys) and not table.is_chosen(0):
        is_dated = any(kind_of(text) == "date" for text in table.sample(0))
        table.choose({letters(0): "date" if is_dated else "game"})
    if not table.sound:
        return []
    rows, totals = _game_rows(table, names)
    sums = (adds_up(table, totals.get(at), [row.cells[at] for row in rows if at in row.cells]) for at in names)
    if not (holds := what_cells_hold(table, [text for row in rows for text in row.cells.values()], sums)):
        return []
    reading.layout = f"{TITLE}, with {holds}"
    parsers, games = finish_parsers(table), []
    for row, game in zip(rows, _games(table, rows), strict=True):
        for index, text in row.cells.items():
            with reading.noting_problems(row.number, table.label(index)):
                column = column_of(holds, text)
                values = {column: parsers[column](worked_out(text))}
                if game:
                    add_finish(
                        game,
                        row.number,
                        players.mention(read_name(table.label(index)), "", reading, row.number),
                        values,
                    )
        games += [game] if game and game.finishes else []
    return games


def _game_rows(table: Table, names: list[int]) -> tuple[list[_GameRow], dict[int, str]]:
    """The rows in which someone played, and each player's total, if a row gives them."""
    reading, rows, totals = table.reading, list[_GameRow](), dict[int, str]()
    parsers = game_parsers(table) | {"date": lambda text: _date(table, text)}
    for number, cells in (row for row in reading.sheet.rows() if row[0] > table.header_row):
        own = {index: text for index in names if played(text := cell_at(cells, index))}
        label = next(filter(None, map(clean, cells[: names[0]])), "")
        if is_about_games(label) or (not label and _sums_up(table, own, rows)):
            totals = own if not totals and (not label or TOTALS.match(label)) else totals
            if not label:
                reading.warn("this row adds up those above it, and was taken for totals", number)
        elif own and not _is_remark(table, (number, cells), own):
            values: Values = {}
            for column, index in table.index.items():
                with reading.noting_problems(number, column):
                    if text := cell_at(cells, index):
                        values[column] = BAD
                        values[column] = parsers[column](worked_out(text))
            rows.append(_GameRow(number, {key: value for key, value in values.items() if value is not None}, own))
    if unused := [quoted(table.label(index)) for index in table.unused()]:
        reading.warn(f"these columns were not used: {', '.join(unused)}")
    return rows, totals


def _date(table: Table, text: str) -> datetime.date:
    written = heading_date(read_text(text))
    date: datetime.date = table.reading.dates.settle(written, table.reading.years) if written else table.date(text)
    return date


def _sums_up(table: Table, own: dict[int, str], above: list[_GameRow]) -> bool:
    sums = (adds_up(table, text, [row.cells[at] for row in above if at in row.cells]) for at, text in own.items())
    return len(above) > 1 and len(own) > 1 and all(sums)


def _is_remark(table: Table, row: Row, own: dict[int, str]) -> bool:
    """A note, or the names again after a page break."""
    if all(text == table.label(index) for index, text in own.items()):
        return True
    text = " ".join(own.values())
    if is_remark := len(own) == 1 and kind_of(text) == "text" and (looks_like_note(text) or NO_GAME.search(text)):
        table.reading.warn(f"{quoted(text)} was taken for a note and left out", row[0])
    return bool(is_remark)


def _games(table: Table, rows: list[_GameRow]) -> list[SheetGame | None]:
    """With no dates, numbered rounds are a week apart, and other rows are the games of one date."""
    reading, fill_down = table.reading, FillDown(table)
    rounds = [None if "date" in table.index else round_number(row.values.get("game") or "") for row in rows]
    weekly, held = Rounds(reading, filter(None, rounds)), Counter[object]()
    if "date" not in table.index and not any(rounds) and len(rows) > 1 and reading.default_date:
        reading.warn(f"the rows have no dates, so all {len(rows)} games are put on {reading.default_date}")
    games: list[SheetGame | None] = [None] * len(rows)
    for at, (row, number) in enumerate(zip(rows, rounds, strict=True)):
        with reading.noting_problems(row.number):
            date = fill_down.day(row.values) if number is None else weekly.date(number)
            if date and (venue := fill_down.place(row.values, row.number)):
                held[date, venue] += 1
                label = (number is None and row.values.get("game")) or str(held[date, venue])
                game = games[at] = SheetGame(reading, date, venue, label)
                game.note_settings(row.values, row.number)
    weekly.warn_of_guess()
    return games
