"""Rows that are dated long before both the league's results and the rest of their import."""

import datetime
from collections.abc import Iterable
from itertools import pairwise
from statistics import median_high

from league.models import League
from tournaments.imports.parsing.reading import Reading
from tournaments.results.checks.early_dates import _LONG_BEFORE, _first_result

# An old season is often imported years later, so a shorter gap gets only a warning.
_ASKED_ABOUT = datetime.timedelta(days=5 * 366)


def _check_early_dates(league: League, dated: Iterable[tuple[datetime.date, Reading, int]], asks: bool) -> None:
    """Each is a date with its sheet and row. A history that leads up to the league's first result is not early."""
    rows = list(dated)
    if not rows:
        return
    first = _first_result(league)
    start = first or median_high(day for day, _, _ in rows)
    days = sorted({start, *(day for day, _, _ in rows if day < start)}, reverse=True)
    gaps = [(later, earlier) for later, earlier in pairwise(days) if later - earlier > _LONG_BEFORE]
    places = {day: (reading, row) for day, reading, row in reversed(rows)} if gaps else {}
    for later, day in gaps:
        reading, row = places[day]
        others = "the league's first result" if later == first else "the next date"
        message = f"{day} is long before {others}, {later}; check the year"
        if asks and later - day > _ASKED_ABOUT and not (reading.source.answers.as_written or reading.is_export):
            reading.problem(message, row, "date", ask="as_written")
        else:
            reading.warn(message, row, "date")
