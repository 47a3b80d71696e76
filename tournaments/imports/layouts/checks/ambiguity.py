"""Sheets that read cleanly as a row for each finish, but may be something else."""

from bisect import bisect_left
from itertools import pairwise

from tournaments.imports.columns import HASH, heading_key
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.parsing.table import Table


def check_ambiguities(table: Table, games: list[SheetGame]) -> None:
    if "place" in table.guessed and heading_key(table.label(table.index["place"])) == HASH:
        _check_row_numbers(games)
    for game in games:
        _check_restart(game)


def _check_row_numbers(games: list[SheetGame]) -> None:
    for game in games:
        places = [finish.place for finish in game.finishes if finish.place]
        if places and min(places) > 1:
            message = "nobody is 1st in this game, so this column may hold row or league numbers, not places"
            game.reading.problem(message, game.rows[0], "place", ask="columns")
            return


def _check_restart(game: SheetGame) -> None:
    """Places that run 1, 2, 3, 1, 2 are two games with nothing to tell them apart, not a game full of ties."""
    places = game.finishes.places()
    if places.count(1) < 2:
        return
    placed = [(place, row) for place, row in zip(places, game.rows, strict=True) if place]
    ranked = sorted(place for place, _ in placed)
    if all(place == bisect_left(ranked, place) + 1 for place in set(ranked)):
        return
    # Winner first, or in the order of the bust-outs.
    for listed in (placed, placed[::-1]):
        starts = [at for at, (place, _) in enumerate(listed) if place == 1]
        runs = [[place for place, _ in listed[start:end]] for start, end in pairwise([*starts, len(listed)])]
        if starts[0] == 0 and all(len(run) > 1 and run == sorted(run) for run in runs):
            message = "the places start again, but the date, venue and game are the same; add a game column"
            game.reading.problem(message, listed[starts[1]][1], "place")
            return
