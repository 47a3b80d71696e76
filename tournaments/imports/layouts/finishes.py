"""The plain layout: one row for each player in each game."""

import re
from typing import Any

from tournaments.imports.columns import RESULTS
from tournaments.imports.layouts.ambiguity_checks import check_ambiguities
from tournaments.imports.layouts.field_sizes import take_stated_fields
from tournaments.imports.layouts.sheet_games import GAME_WIDE, SheetGame, game_parsers
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.parsing.dates import as_date
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.reading import Reading, game_label, week_label
from tournaments.imports.parsing.table import BAD, Parser, Table, Values
from tournaments.imports.parsing.values import DISQUALIFIED, clean, read_flag, read_list, read_optional
from tournaments.results.drafts import Bust, FinishDraft

TITLE = "A row for each finish"
_OWN = frozenset(FinishDraft._fields) - {"player", "place"}
_BOUNTY_AT_END = re.compile(r"(.*?) ?\[([^\[\]]*)\]\Z")


def fits(reading: Reading) -> bool:
    return True


def read(reading: Reading, players: PlayerDirectory) -> list[SheetGame]:
    table = Table(reading, RESULTS)
    if not table.require(*RESULTS.keys):
        return []
    if table.index.keys().isdisjoint(("place", "points")):
        table.ask_about_unused("place", lambda cells: not {"1", "1st", "1."}.isdisjoint(cells) and "0" not in cells)
        reading.warn("there is no place column, so everyone has played but nobody is placed", ask="columns")
    # Dates that never repeat are the players' own, such as when they joined.
    table.ask_about_unused("date", lambda cells: all(map(as_date, cells)) and len(set(cells)) < len(cells))
    games: dict[tuple[Any, Any, str], SheetGame] = {}
    fill_down = FillDown(table)
    event, label = None, ""
    for row, values in table.records(_parsers(table)):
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
        if not GAME_WIDE.isdisjoint(values):
            game.note_settings(values, row)
        # A row may give only what holds for the rows below it.
        if values.keys() <= GAME_WIDE | {"date", "venue", "game"} and "player" not in values:
            continue
        if (mention := players.mention_in(values, reading, row)) is not None:
            game.add(row, _finish(mention, values))
    found = [game for game in games.values() if game.finishes]
    if not found and not reading.findings.problems:
        reading.problem("no row names a player")
    check_ambiguities(table, found)
    take_stated_fields(table, found)
    return found


def _has_runner_up(game: SheetGame) -> bool:
    return {1, 2} <= {finish.place for finish in game.finishes}


def _parsers(table: Table) -> dict[str, Parser]:
    numbers = table.numbers
    return {
        **game_parsers(table),
        "place": numbers.place,
        "guest": read_flag,
        "eliminated_by": read_list,
        "earlier_busts": _read_busts,
        "bounty_worn": read_optional,
        **dict.fromkeys(("knockouts", "bounties"), numbers.count),
        **dict.fromkeys(("rebuys", "addons"), numbers.times),
        **dict.fromkeys(("prize", "spent"), numbers.money),
        **dict.fromkeys(("adjustment", "points"), numbers.figure),
    }


def _read_busts(text: str) -> tuple[Bust, ...]:
    """As in `Ann; Bob [table] | Cy`."""
    busts = []
    for part in filter(None, map(clean, text.split("|"))):
        marked = _BOUNTY_AT_END.match(part)
        sharers: Any = read_list(marked[1] if marked else part) or ()
        busts.append(Bust(sharers, marked[2].strip() if marked else ""))
    return tuple(busts)


def _finish(mention: int, values: Values) -> FinishDraft:
    place = values.get("place") or None
    own = (
        {} if _OWN.isdisjoint(values) else {key: values[key] for key in _OWN & values.keys() if values[key] is not BAD}
    )
    if place == DISQUALIFIED:
        return FinishDraft(mention, disqualified=True, **own)
    return FinishDraft(mention, place, **own)
