"""The earlier days on which pages show how a board stood."""

import datetime
from itertools import count

from league.core.date_ranges import DateRange

WEEK = datetime.timedelta(days=7)
_MOST_SAMPLES = 7
# The earlier boards that one chart reads hold about this many rows at most, so that they all stay cached.
_MOST_ROWS = 100_000


def week_before(dates: DateRange, today: datetime.date) -> datetime.date | None:
    """None while the range is in its first week. A finished one looks back from its last day."""
    day = min(today, dates.end or today) - WEEK
    return day if day in dates else None


def chart_days(dates: DateRange, first: datetime.date, last: datetime.date, players: int) -> list[datetime.date]:
    """For a chart of ranks, in a league whose results run from `first` to `last`. The last stands for the whole."""
    first, last = max(dates.start or first, first), min(dates.end or last, last)
    return [*sample_days(first, last, min(_MOST_SAMPLES, max(2, _MOST_ROWS // players))), last]


def sample_days(first: datetime.date, last: datetime.date, most: int) -> list[datetime.date]:
    """Before `last`. They count from `first`, so every player's chart reads the same boards, week after week."""
    length = (last - first).days
    steps = (3 if doubling < 0 else 7 * 2**doubling for doubling in count(-1))
    step = next(step for step in steps if length // step <= most)
    return [first + datetime.timedelta(days) for days in range(step - 1, length, step)]
