"""Players down, games across. A game has one column of places or points, or several columns with subheadings."""

from typing import NamedTuple

from tournaments.imports.columns import ACROSS
from tournaments.imports.layouts.finish_cells import check_absence
from tournaments.imports.layouts.grids.cells import adds_up, column_of, played, what_cells_hold
from tournaments.imports.layouts.grids.grid_games import GridGames, cell_at
from tournaments.imports.layouts.grids.headings import MAIN, GridGame, find_grid, is_about_games
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import Table, Values
from tournaments.imports.parsing.values import ABSENT, quoted, read_flag, read_name, says_absent

TITLE = "Players down, games across"


class _PlayerRow(NamedTuple):
    number: int
    values: Values
    # The games that they played, each with the index and text of its columns.
    games: list[tuple[GridGame, dict[str, tuple[int, str]]]]

    def main_cells(self) -> list[tuple[int, str]]:
        return [cells[MAIN] for _, cells in self.games if MAIN in cells]


def fits(reading: Reading) -> bool:
    return find_grid(reading) is not None


def read(reading: Reading, players: PlayerDirectory) -> list[SheetGame]:
    if (found := find_grid(reading)) is None:
        return []
    grid = GridGames(reading, found)
    table = grid.table
    if table.index.keys().isdisjoint(ACROSS.keys):
        _find_names(table)
    if not table.require(*ACROSS.keys):
        return []
    rows = _player_rows(grid)
    grid.date_games(game for row in rows for game, _ in row.games)
    if not (holds := _what_cells_hold(grid, rows)):
        return []
    reading.layout = f"{TITLE}, with {holds}"
    fill_down, venues = FillDown(table), {id(game): grid.own_venue(game) for game in grid.games}
    for row in rows:
        name = row.values.get("player") or ""
        usual = None if all(venues.values()) else fill_down.place(row.values, row.number)
        shared = {"guest": bool(row.values.get("guest")), "date": "date" in table.index and fill_down.day(row.values)}
        mention = players.mention_in(row.values, reading, row.number) if row.games else None
        for game, cells in row.games:
            named = {column or column_of(holds, cell[1]): cell for column, cell in cells.items()}
            values = grid.read_cells(named, row.number, name) | shared
            if (venue := venues[id(game)] or usual) and mention is not None:
                grid.add(game, venue, row.number, mention, values)
        if holds == "points" and row.games:
            _check_total(table, row)
    return grid.found()


def _player_rows(grid: GridGames) -> list[_PlayerRow]:
    table, rows = grid.table, []
    for number, values in table.records(
        {"venue": read_name, "guest": read_flag, "total": str, "rank": str, "date": table.date}
    ):
        name = values.get("player") or ""
        if is_about_games(name) and "rank" not in values and not grid.reading.is_player(name):
            grid.reading.warn(f"{quoted(name)} was taken for a row about the games, and not for a player", number)
            grid.about.append((number, table.cells))
        else:
            games = ((game, _own_cells(grid, game, number, name)) for game in grid.games)
            rows.append(_PlayerRow(number, values, [(game, cells) for game, cells in games if cells]))
    grid.about += table.other_rows
    if len(rows) > 1 and rows[-1].values.keys().isdisjoint(ACROSS.keys):
        grid.reading.warn("the last row names no player, and was taken for totals", rows.pop().number)
    return rows


def _own_cells(grid: GridGames, game: GridGame, row: int, name: str) -> dict[str, tuple[int, str]]:
    """The current row's cells in a game, or nothing if the player was absent."""
    texts = {column: (index, cell_at(grid.table.cells, index)) for column, index in game.columns.items()}
    cells = {column: cell for column, cell in texts.items() if played(cell[1])}
    if cells and any(says_absent(text) for _, text in texts.values()):
        values = grid.read_cells(cells, row, name)
        check_absence(grid.reading, {"place": ABSENT, "player": name} | values, row)
        return {}
    return cells


def _find_names(table: Table) -> None:
    """The names often have no heading. Words to the right of the games are more likely remarks."""
    worded = [
        at for at in table.unused() if 2 * sum(text[0].isalpha() for text in table.sample(at)) > len(table.sample(at))
    ]
    worded = [at for at in worded if at < min(table.grid_columns, default=0)] or worded
    if len(worded) == 1:
        table.choose({table.label(worded[0]): "player"})


def _what_cells_hold(grid: GridGames, rows: list[_PlayerRow]) -> str:
    columns = {column for game in grid.games for column in game.columns}
    if MAIN not in columns:
        return "places" if "place" in columns else "points"
    if all("points" in game.columns for game in grid.games):
        return "places"
    cells = [[text for _, text in row.main_cells()] for row in rows]
    totals = (adds_up(grid.table, row.values.get("total"), own) for row, own in zip(rows, cells, strict=True) if own)
    return what_cells_hold(grid.table, [text for own in cells for text in own], totals)


def _check_total(table: Table, row: _PlayerRow) -> None:
    points = [cell for _, cells in row.games for column, cell in cells.items() if column in (MAIN, "points")]
    is_right, name = (
        adds_up(table, row.values.get("total"), (text for _, text in points)),
        row.values.get("player") or "",
    )
    index, bracketed = next(((index, text) for index, text in points if text[0] == "("), (0, ""))
    if bracketed and not is_right:
        message = f"{quoted(bracketed)} could be a dropped score or one below zero; write it without brackets"
        table.reading.problem(message, row.number, table.label(index), name)
    elif is_right is False:
        table.reading.warn(f"the games don't add up to the total of {row.values['total']}", row.number, player=name)
