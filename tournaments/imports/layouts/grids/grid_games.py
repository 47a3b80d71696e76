"""The games of a grid that has them across: their dates, venues and fields, and each player's cells in them."""

import datetime
from collections import Counter
from collections.abc import Iterable

from tournaments.imports.columns import ACROSS, RESULTS, heading_key, letters
from tournaments.imports.files.sources import Row
from tournaments.imports.layouts.finish_cells import add_finish, finish_parsers
from tournaments.imports.layouts.grids.cells import Rounds, played
from tournaments.imports.layouts.grids.headings import (
    Grid,
    GridGame,
    heading_date,
    is_game_of_night,
    own_column,
    round_number,
)
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.parsing.headings import paid_column
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import Table, Values
from tournaments.imports.parsing.titles import title_text
from tournaments.imports.parsing.values import clean, is_error, quoted, worked_out


def cell_at(cells: list[str], index: int) -> str:
    return clean(cells[index]) if index < len(cells) else ""


class GridGames:
    def __init__(self, reading: Reading, grid: Grid) -> None:
        self.reading = reading
        own = [index for game in grid.games for index in game.columns.values()]
        self.table = table = Table(reading, ACROSS, grid.top, own, grid.headings, grid.depth)
        for game in grid.games:
            game.columns = {
                self._column(column, index): index for column, index in game.columns.items() if self._is_wanted(index)
            }
        self.games = [
            game for game in grid.games if game.columns and all(self._is_wanted(*title) for title in game.titles)
        ]
        # Rows that say something about each game, such as its venue.
        self.about: list[Row] = reading.sheet.head[max(grid.top - 1, 0) : grid.top + grid.depth]
        self._ask_about_undated()
        self._parsers = finish_parsers(table)
        self._events: dict[int, tuple[datetime.date | None, str]] = {}
        self._found: dict[tuple[int, int, datetime.date], SheetGame] = {}

    def _ask_about_undated(self) -> None:
        """Leaving out a column of results would lose a game."""
        table = self.table
        for index in table.unused():
            heading = table.label(index)
            is_game = is_error(heading) or (own_column(heading.rpartition(" ")[2]) == "place" and self._are_subheaded())
            if is_game and not ACROSS.claim(heading.partition(" ")[0])[0] and any(map(played, table.sample(index))):
                message = f"{quoted(heading)} holds results, but gives no date or round"
                self.reading.problem(message, table.header_row, letters(index), ask="columns")

    def _are_subheaded(self) -> bool:
        return any("place" in game.columns for game in self.games)

    def _is_wanted(self, index: int, title: str = "") -> bool:
        given = self.reading.given_columns
        keys = [heading_key(title)] if title else [heading_key(self.table.label(index)), letters(index).casefold()]
        return all(given.get(key) != "" for key in keys)

    def _column(self, column: str, index: int) -> str:
        given = self.reading.given_columns.get(heading_key(self.table.label(index)))
        # Each player has a cell of their own, so a buy-in is what they paid.
        return given or paid_column(column, "", self.table.sample(index)) or column.replace("buy_in", "spent")

    def date_games(self, held_games: Iterable[GridGame]) -> None:
        """Only those in which someone played need a date from their round."""
        reading, wanted = self.reading, set(map(id, held_games))
        rounds = {id(game): number for game in self.games if (number := _round(game)) is not None}
        if "date" in self.table.index:
            # Each row gives its own.
            self._events = {key: (None, str(number)) for key, number in rounds.items()}
            return
        is_one_night = len(rounds) < 4 and all(is_game_of_night(game.titles[0][1]) for game in self.games)
        if is_one_night and wanted and any(reading.title_dates(title_text(cells)) for _, cells in reading.titles):
            # Under a date, Game 1 and Game 2 are that date's.
            rounds = dict.fromkeys(rounds, 1)
        weekly = Rounds(reading, rounds.values())
        held: Counter[object] = Counter()
        for game in self.games:
            with reading.noting_problems(self.table.header_row, letters(game.titles[0][0])):
                if id(game) in rounds and id(game) not in wanted:
                    continue
                date = weekly.date(rounds[id(game)]) if id(game) in rounds else self._written_date(game)
                if date is None:
                    continue
                event = date, self._said(game, "venue")[0].casefold()
                held[event] += 1
                self._events[id(game)] = date, str(held[event])
        weekly.warn_of_guess()

    def _written_date(self, game: GridGame) -> datetime.date:
        written = next(filter(None, (heading_date(title) for _, title in game.titles)), None)
        if written:
            return self.reading.dates.settle(written, self.reading.years)
        date: datetime.date = self.table.date(game.titles[0][1])
        return date

    def _said(self, game: GridGame, column: str) -> tuple[str, int]:
        """What a row with this label holds for a game, and its number."""
        start = min(index for other in self.games for index in other.columns.values())
        for row, cells in self.about:
            if any(RESULTS.claim(cell)[0] == column for cell in cells[:start]):
                # A venue may be written once, under the date of several games.
                indexes = [*game.columns.values(), *(at for at, _ in game.titles if column == "venue")]
                return next(filter(None, (cell_at(cells, index) for index in indexes)), ""), row
        return "", 0

    def own_venue(self, game: GridGame) -> int | None:
        name, row = self._said(game, "venue")
        return self.reading.venue_id(name, row) if name else None

    def read_cells(self, cells: dict[str, tuple[int, str]], row: int, name: str) -> Values:
        """`cells` are the index and text of each of a game's columns."""
        values = {}
        for column, (index, text) in cells.items():
            with self.reading.noting_problems(row, self.table.label(index), name):
                if column in self._parsers and (value := self._parsers[column](worked_out(text))) is not None:
                    values[column] = value
        return values

    def add(self, game: GridGame, venue: int, row: int, mention: int, values: Values) -> None:
        date, label = self._events.get(id(game), (None, ""))
        if label and (date := date or values.get("date")):
            if (key := (id(game), venue, date)) not in self._found:
                self._found[key] = SheetGame(self.reading, date, venue, label)
            add_finish(self._found[key], row, mention, values)

    def found(self) -> list[SheetGame]:
        """A row that counts the players gives the field, where it is larger than the number listed."""
        for game in self.games:
            count, row = self._said(game, "players")
            own = [found for (key, *_), found in self._found.items() if key == id(game)]
            if len(own) == 1 and count.isdecimal() and len(count) < 6 and int(count) > len(own[0].finishes):
                own[0].settings["players"] = int(count), row
                self.reading.warn(
                    "a game's field is taken from the row that counts its players, where fewer are listed"
                )
        if not self._found and not self.reading.findings.problems:
            self.reading.warn("nobody has played in any of the games")
        return list(self._found.values())


def _round(game: GridGame) -> int | None:
    """None for a game that has a date."""
    if any(heading_date(title) for _, title in game.titles):
        return None
    return round_number(game.titles[0][1])
