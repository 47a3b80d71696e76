"""Places down, games across, with the players' names in the cells."""

from tournaments.imports.columns import RESULTS
from tournaments.imports.layouts.grids.cells import played
from tournaments.imports.layouts.grids.grid_games import GridGames, cell_at
from tournaments.imports.layouts.grids.headings import MAIN, Grid, find_grid, is_about_games
from tournaments.imports.layouts.grids.places_across import NO_GAME, mentions_in
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.parsing.headings import kind_of
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.row_labels import looks_like_note
from tournaments.imports.parsing.values import clean, heading_place, is_figure, quoted

TITLE = "Places down, games across"


def fits(reading: Reading) -> bool:
    grid = find_grid(reading)
    return grid is not None and _holds_names(reading, grid)


def _name_index(columns: dict[str, int]) -> int | None:
    return columns.get("player", columns.get(MAIN))


def _holds_names(reading: Reading, grid: Grid) -> bool:
    own = {index for game in grid.games for index in game.columns.values()}
    if any(RESULTS.claim(heading)[0] in RESULTS.keys for at, heading in enumerate(grid.headings) if at not in own):
        return False
    indexes = [index for game in grid.games if (index := _name_index(game.columns)) is not None]
    rows = reading.sheet.head[grid.top + grid.depth :]
    texts = list(filter(played, (cell_at(cells, index) for _, cells in rows for index in indexes)))
    return 2 * sum(kind_of(text) == "text" and not heading_place(text) for text in texts) > len(texts)


def read(reading: Reading, players: PlayerDirectory) -> list[SheetGame]:
    if (found := find_grid(reading)) is None:
        return []
    grid = GridGames(reading, found)
    rows = _placed_rows(grid, min(index for game in found.games for index in game.columns.values()))
    names = {id(game): index for game in grid.games if (index := _name_index(game.columns)) is not None}
    listed = {key: [row for row in rows if played(cell_at(row[2], index))] for key, index in names.items()}
    grid.date_games(game for game in grid.games if listed.get(id(game)))
    for game in grid.games:
        own = listed.get(id(game), [])
        if len(own) == 1 and NO_GAME.search(text := cell_at(own[0][2], names[id(game)])):
            reading.warn(f"{quoted(text)} was taken to mean that there was no game", own[0][0])
            continue
        venue = (grid.own_venue(game) or reading.default_venue) if own else None
        for row, place, cells in own if venue else ():
            name = cell_at(cells, names[id(game)])
            texts = {column: (at, text) for column, at in game.columns.items() if played(text := cell_at(cells, at))}
            values = {"place": place} | grid.read_cells(texts, row, name)
            with reading.noting_problems(row, grid.table.label(names[id(game)])):
                for mention in mentions_in(name, players, reading, row):
                    grid.add(game, venue or 0, row, mention, values)
    return grid.found()


def _placed_rows(grid: GridGames, start: int) -> list[tuple[int, int | None, list[str]]]:
    """Each row of names, with its place. The places stand left of `start`, or else the rows' order gives them."""
    reading, table = grid.reading, grid.table
    below = [(row, cells) for row, cells in reading.sheet.rows() if row > table.header_row]
    placed = [at for at in range(start) if any(is_figure(text) or heading_place(text) for text in table.sample(at))]
    at = table.index.get("rank", placed[0] if placed else None)
    in_order = at is None and not all("place" in game.columns for game in grid.games)
    if unused := [quoted(table.label(index)) for index in table.unused() if index >= start]:
        reading.warn(f"these columns were not used: {', '.join(unused)}")
    if in_order:
        reading.warn("there is no place column, so each game's names are taken to be in finishing order, winner first")
    rows: list[tuple[int, int | None, list[str]]] = []
    for row, cells in below:
        texts = list(filter(None, map(clean, cells)))
        label = cell_at(cells, at) if at is not None else " ".join(filter(None, map(clean, cells[:start])))
        is_place = bool(at is not None and (is_figure(label) or heading_place(label) or label.casefold() == "dq"))
        if label and not is_place and label[0] != "#":
            grid.about.append((row, cells))
            if not is_about_games(label):
                reading.warn(f"{quoted(label)} is not a place, so this row was left out", row)
        elif len(texts) == 1 and looks_like_note(texts[0]):
            reading.warn(f"{quoted(texts[0])} was taken for a note and left out", row)
        else:
            with reading.noting_problems(row):
                by_order = len(rows) + 1 if in_order else None
                rows.append((row, (heading_place(label) or table.numbers.place(label)) if label else by_order, cells))
    return rows
