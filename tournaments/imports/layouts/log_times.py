"""Putting a clock's rows in the order in which things happened."""

import datetime
import re
from dataclasses import dataclass
from itertools import pairwise

from league.core.names import fold
from tournaments.imports.parsing.dates import as_date
from tournaments.imports.parsing.table import Table, Values

HOUR = 3600
DAY = 24 * HOUR
_CLOCK = re.compile(r"(?<![\d:])([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))? ?(?:([ap])\.?m\b)?", re.IGNORECASE)


@dataclass
class Happening:
    row: int
    event: str
    values: Values
    date: datetime.date | None = None
    # In seconds, from a start that is the same for the whole log.
    moment: int = 0
    timed: bool = False


def in_order(table: Table, happenings: list[Happening]) -> list[Happening]:
    """Oldest first, even if the file has the newest first. A row without a time stays after the row above it."""
    _read_stamps(table, happenings)
    as_listed = happenings
    steps = [later.moment - earlier.moment for earlier, later in pairwise(happenings)]
    if sum(step < 0 for step in steps) > sum(step > 0 for step in steps):
        happenings = happenings[::-1]
    by_time = sorted(happenings, key=lambda one: one.moment)
    if not _could_happen(by_time) and _could_happen(as_listed):
        # As when the times are what was left of each level.
        table.reading.warn("by the times a player who is out would knock someone out, so the rows' order decides")
        for one in as_listed:
            one.timed = False
        return as_listed
    busts = [one for one in happenings if one.event == "bust"]
    if late := next((later for earlier, later in pairwise(busts) if later.moment < earlier.moment), None):
        table.reading.warn("the bust-outs are not listed in order, so their times decide the places", late.row)
    return by_time


def _could_happen(happenings: list[Happening]) -> bool:
    """Nobody is knocked out by a player who went out at an earlier moment and has not come back."""
    out: dict[str, int] = {}
    for one in happenings:
        player, by = (fold(one.values.get(key) or "") for key in ("player", "eliminated_by"))
        if one.event == "bust" and by and out.get(by, one.moment) != one.moment:
            return False
        if one.event == "bust":
            out[player] = one.moment
        elif one.event in ("buy_in", "rebuy"):
            out.pop(player, None)
    return True


def _read_stamps(table: Table, happenings: list[Happening]) -> None:
    clocks = [_CLOCK.search(f"{one.values.get('time', '')} {one.values.get('date', '')}") for one in happenings]
    # Times that are not all of the day, such as minutes elapsed, leave the file's own order to decide.
    if any(one.values.get("time") and not clock for one, clock in zip(happenings, clocks, strict=True)):
        clocks = [None] * len(happenings)
    date, seconds = None, next((_seconds(clock) for clock in clocks if clock), 0)
    for one, clock in zip(happenings, clocks, strict=True):
        one.date = date = _date(table, one) or date
        one.moment = seconds = _seconds(clock) if clock else seconds
        one.timed = clock is not None
    dates = {one.date for one in happenings if one.date}
    half_day = all(not clock[4] and 1 <= int(clock[1]) <= 12 for clock in clocks if clock)
    stamps_hold_dates = all(as_date(one.values.get("time", "")) for one in happenings if one.timed)
    for day in {one.date for one in happenings} if half_day or not stamps_hold_dates else ():
        _run_past_midnight([one for one in happenings if one.date == day], DAY // 2 if half_day else DAY)
    for one in happenings if dates else ():
        one.moment += (one.date or min(dates)).toordinal() * DAY


def _seconds(clock: re.Match[str]) -> int:
    hour = int(clock[1]) if not clock[4] else int(clock[1]) % 12 + 12 * (clock[4].casefold() == "p")
    return hour * HOUR + int(clock[2]) * 60 + int(clock[3] or 0)


def _date(table: Table, one: Happening) -> datetime.date | None:
    stamp = one.values.get("time", "")
    text = one.values.get("date") or (stamp if as_date(stamp) else "")
    with table.reading.noting_problems(one.row):
        return table.date(text) if text else None
    return None


def _run_past_midnight(happenings: list[Happening], round_: int) -> None:
    """A night starts after the longest quiet stretch of the clock's round; earlier times are past midnight."""
    times = sorted({one.moment % round_ for one in happenings})
    _, start = max(((later - earlier) % round_, later) for earlier, later in pairwise([*times, times[0]]))
    for one in happenings:
        one.moment = start + (one.moment - start) % round_
