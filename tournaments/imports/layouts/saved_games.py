"""A game that another program saved: a Tournament Director save or a PokerStars summary."""

from pathlib import PurePath
from typing import Any

from league.core.names import tidy
from league.rules.engine.facts import Bust, FinishDraft
from tournaments.imports.files.saved_games import SavedFinish, SavedGame
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.parsing.dates import dates_in
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.values import BadValue, read_name

TITLE = "A game saved by another program"


def fits(reading: Reading) -> bool:
    return reading.sheet.saved is not None


def read(reading: Reading, players: PlayerDirectory) -> list[SheetGame]:
    saved = reading.sheet.saved
    assert saved
    # The sheet is named after a file, which says nothing of the venue.
    reading.among_data = False
    if saved.problem:
        reading.problem(saved.problem, ask="leave_out" if reading.among_others else "")
        return []
    for warning in saved.warnings:
        reading.warn(warning)
    if not saved.finishes:
        return []
    date, venue = saved.date or reading.default_date, reading.default_venue
    if not (date and venue):
        return []
    _compare_with_file_name(reading, saved)
    game = SheetGame(reading, date, venue, saved.label)
    if saved.players:
        game.settings["players"] = saved.players, 0
    for finish in saved.finishes:
        # A save has no rows for a message to name.
        with reading.noting_problems():
            game.add(0, _finish(players.mention(_name(finish.name), "", reading, 0), finish))
    return [game] if len(game.rows) == len(saved.finishes) else []


def _compare_with_file_name(reading: Reading, saved: SavedGame) -> None:
    """An evening game falls on the next day if the league's time zone was never set."""
    written = dates_in(PurePath(reading.sheet.tab or reading.source.name).name)
    named = {day for date in written if date.year for day in date.readings().values()}
    if saved.time_zone and named and saved.date not in named:
        start = f"the game started on {saved.date} in the league's time zone, {saved.time_zone}"
        reading.warn(f"{start}, but the file's name gives another date; if that one is right, check the time zone")


def _name(text: str) -> str:
    if not (name := tidy(text)):
        raise BadValue("a player has no name; give them one in the program, and save the game again")
    return read_name(name)


def _finish(mention: int, saved: SavedFinish) -> FinishDraft:
    def names(hitmen: tuple[str, ...]) -> Any:
        return tuple(map(tidy, hitmen))

    return FinishDraft(
        mention,
        saved.place,
        knockouts=saved.knockouts,
        rebuys=saved.rebuys,
        addons=saved.addons,
        spent=saved.spent,
        prize=saved.prize,
        adjustment=saved.adjustment,
        eliminated_by=names(saved.eliminated_by),
        earlier_busts=tuple(Bust(names(hitmen)) for hitmen in saved.earlier_busts),
    )
