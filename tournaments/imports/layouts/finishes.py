"""The plain layout: one row for each player in each game."""

from typing import Any

from tournaments.imports.columns import RESULTS
from tournaments.imports.layouts.checks.ambiguity import check_ambiguities
from tournaments.imports.layouts.checks.not_games import ask_about_no_results, ask_about_totals, looks_like_places
from tournaments.imports.layouts.field_sizes import take_stated_fields
from tournaments.imports.layouts.finish_cells import NO_SHOW, add_finish, check_absence, finish_parsers
from tournaments.imports.layouts.sheet_games import GAME_WIDE, SheetGame, game_parsers
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.parsing.dates import as_date
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import Table
from tournaments.imports.parsing.titles import game_label, week_label
from tournaments.imports.parsing.values import ABSENT

TITLE = "A row for each finish"


def fits(reading: Reading) -> bool:
    return True


def read(reading: Reading, players: PlayerDirectory) -> list[SheetGame]:
    return read_table(Table(reading, RESULTS), players)


def read_table(table: Table, players: PlayerDirectory) -> list[SheetGame]:
    reading = table.reading
    if not table.require(*RESULTS.keys):
        return []
    if ask_about_totals(table) or ask_about_no_results(table):
        return []
    if table.index.keys().isdisjoint(("place", "points", "profit")):
        table.ask_about_unused("place", looks_like_places)
        reading.warn("there is no place column, so everyone has played but nobody is placed", ask="columns")
    # Dates that never repeat are the players' own, such as when they joined.
    table.ask_about_unused("date", lambda cells: all(map(as_date, cells)) and len(set(cells)) < len(cells))
    games: dict[tuple[Any, Any, str], SheetGame] = {}
    fill_down = FillDown(table)
    event, label = None, ""
    for row, values in table.records(game_parsers(table) | finish_parsers(table)):
        date, venue = fill_down.day(values), fill_down.place(values, row)
        if (date, venue) != event:
            event, label = (date, venue), "1" if event else reading.default_label
        for title in table.between:
            label = game_label(title) or week_label(title) or label
        label = values.get("game", label)
        if not (date and venue and label):
            continue
        game = games.get((date, venue, label.casefold()))
        if game is None:
            game = games[date, venue, label.casefold()] = SheetGame(reading, date, venue, label)
        if (table.header_repeated or table.between) and values.get("place") == 1 and _has_runner_up(game):
            message = "a new table starts here with another winner, but has the same date, venue and game as one above"
            reading.problem(f"{message}; add a game column, or a title such as “Game 2”", row)
        if values.get("place") == ABSENT or values.get("points") is NO_SHOW:
            check_absence(reading, values, row)
            # What someone who stayed away paid says nothing about the game's buy-in.
            game.note_settings({column: value for column, value in values.items() if column != "buy_in"}, row)
            continue
        if not GAME_WIDE.isdisjoint(values):
            game.note_settings(values, row)
        # A row may give only what holds for the rows below it.
        if values.keys() <= GAME_WIDE | {"date", "venue", "game"} and "player" not in values:
            continue
        if (mention := players.mention_in(values, reading, row)) is not None:
            add_finish(game, row, mention, values)
    found = [game for game in games.values() if game.finishes]
    if not found and not reading.findings.problems:
        reading.problem("no row names a player")
    check_ambiguities(table, found)
    take_stated_fields(table, found)
    return found


def _has_runner_up(game: SheetGame) -> bool:
    return {1, 2} <= {finish.place for finish in game.finishes}
