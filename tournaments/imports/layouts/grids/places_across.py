"""A row for each game, with the players' names under 1st, 2nd, 3rd."""

import re
from collections import Counter
from collections.abc import Iterator

from league.rules.engine.facts import FinishDraft
from tournaments.imports.columns import GAMES, RESULTS
from tournaments.imports.layouts.sheet_games import SheetGame, game_parsers
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import Table
from tournaments.imports.parsing.values import (
    BadValue,
    clean,
    heading_place,
    quoted,
    read_league_number,
    read_list,
    worked_out,
)

TITLE = "A row for each game, places across"
NO_GAME = re.compile(r"\b(no (game|poker)|cancell?ed|postponed|closed|holiday|not played|tb[acd])\b", re.IGNORECASE)
_SEVERAL = re.compile(r"[/&$€£]|\Achop(ped)?\Z", re.IGNORECASE)


def fits(reading: Reading) -> bool:
    return _header(reading) is not None


def _places(headings: list[str]) -> dict[int, int]:
    return {index: place for index, heading in enumerate(headings) if (place := heading_place(heading))}


def _header(reading: Reading) -> int | None:
    found, marked = None, reading.source.answers.heading_row
    for position, (number, cells) in enumerate(reading.sheet.head):
        if marked and number != marked:
            continue
        claims = [RESULTS.claim(cell) for cell in cells]
        if any(column in ("player", "number") and weakness < 2 for column, weakness in claims):
            return None
        if found is None and {1, 2} <= set(_places(cells).values()) and any(c in GAMES.keys for c, _ in claims):
            found = position
    return found


def read(reading: Reading, players: PlayerDirectory) -> list[SheetGame]:
    position = _header(reading) or 0
    places = _places(reading.sheet.head[position][1])
    table = Table(reading, GAMES, position, quiet=places)
    if not table.require(*GAMES.keys):
        return []
    if "players" not in table.index:
        reading.warn("there is no players column, so each field is only those who are named", ask="columns")
    fill_down, games = FillDown(table), []
    held: Counter[object] = Counter()
    for row, values in table.records(game_parsers(table)):
        date, venue = fill_down.day(values), fill_down.place(values, row)
        named = [text for index in places if (text := clean(table.cells[index]))]
        if len(named) == 1 and NO_GAME.search(named[0]):
            reading.warn(f"{quoted(named[0])} was taken to mean that there was no game", row)
            continue
        finishes = _finishes(table, places, players, row)
        if date and venue and finishes:
            held[date, venue] += 1
            game = SheetGame(reading, date, venue, values.get("game") or str(held[date, venue]))
            game.note_settings(values, row)
            for finish in finishes:
                game.add(row, finish)
            games.append(game)
    if not games and not reading.findings.problems:
        reading.problem("no row names a player")
    return games


def _finishes(table: Table, places: dict[int, int], players: PlayerDirectory, row: int) -> list[FinishDraft]:
    finishes = []
    for index, place in places.items():
        with table.reading.noting_problems(row, table.label(index)):
            mentions = mentions_in(clean(table.cells[index]), players, table.reading, row)
            finishes += [FinishDraft(mention, place) for mention in mentions]
    return finishes


def mentions_in(cell: str, players: PlayerDirectory, reading: Reading, row: int) -> Iterator[int]:
    """Names joined by `;` share a place. Raises `BadValue`."""
    for name in read_list(worked_out(cell)) or ():
        if not any(map(str.isalpha, name)) and name[0] != "#":
            raise BadValue(f"{quoted(name)} is not a name, or a league number such as #12")
        if _SEVERAL.search(name):
            raise BadValue(f"{quoted(name)} is not one name; join the names of a tie with ;")
        who = ("", read_league_number(name) or "") if name[0] == "#" else (name, "")
        yield players.mention(*who, reading, row)
