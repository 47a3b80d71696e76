"""The layouts of results. Each is a module with a `TITLE`, `fits(reading)` and `read(reading, players)`.

The first that fits a sheet reads it, and the last fits anything.
"""

from tournaments.imports.layouts import clock_log, event_report, finishes, games_across, places_across

LAYOUTS = (event_report, clock_log, places_across, games_across, finishes)
