"""The layouts of results. Each is a module with a `TITLE`, `fits(reading)` and `read(reading, players)`.

The first that fits a sheet reads it, and the last fits anything.
"""

from tournaments.imports.layouts import clock_log, event_report, finishes, games_across, places_across, saved_games
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.parsing.reading import Reading

LAYOUTS = (saved_games, event_report, clock_log, places_across, games_across, finishes)


def read_results(reading: Reading, players: PlayerDirectory) -> list[SheetGame]:
    layout = next(layout for layout in LAYOUTS if layout.fits(reading))
    reading.layout = layout.TITLE
    games: list[SheetGame] = layout.read(reading, players)
    return games
