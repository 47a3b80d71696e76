"""The layouts of results. Each is a module with a `TITLE`, `fits(reading)` and `read(reading, players)`.

The first that fits a sheet reads it, and the last fits anything.
"""

from tournaments.sheets.layouts import clock_log, event_report, finishes, games_across

LAYOUTS = (event_report, clock_log, games_across, finishes)
