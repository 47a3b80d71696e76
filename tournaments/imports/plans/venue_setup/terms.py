"""What a venues sheet does to a venue's fees and weekly schedules. Nothing here writes."""

import calendar
import datetime
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from league.core.fixed_point import plain
from league.models import Host
from tournaments.imports.plans.resources import Row
from tournaments.models import Schedule, VenueRate
from tournaments.statements.rates import in_force

# As a `fees_from`.
THE_START = datetime.date.min
FEES = ("fee_per_night", "fee_per_player")
# For each column that describes a schedule, its field.
SCHEDULE_FIELDS = {
    "kind": "kind",
    "host": "host",
    "weeks_apart": "every_weeks",
    "first_day": "start",
    "last_day": "end",
    "schedule_note": "note",
}
_COLUMNS = {field: column.replace("_", " ") for column, field in SCHEDULE_FIELDS.items()}
# A weekday, a time and, to tell alternate weeks apart, a first day.
_Slot = tuple[int, datetime.time, datetime.date | None]


@dataclass
class Change:
    """To a schedule or a rate. `stored` is None for a new one, `fields` for one that goes. A host is a `host_key`."""

    stored: Any
    fields: dict[str, Any] | None
    in_words: str


def _take(given: dict[str, Any], row: Row, values: dict[str, Any], what: str) -> None:
    for column, value in values.items():
        if given.setdefault(column, value) != value:
            row.problem(f"an earlier row for this {what} says otherwise", column)


def fee_changes(rows: list[Row], stored: list[VenueRate], today: datetime.date) -> Iterator[Change]:
    """Fees with no date are a venue's first, or else begin today, so that past nights keep theirs."""
    dated: dict[datetime.date | None, dict[str, Decimal]] = defaultdict(dict)
    for row in rows:
        if fees := {column: row[column] for column in FEES if column in row}:
            _take(dated[row.get("fees_from")], row, fees, "venue")
    for row in rows:
        if "fees_from" in row and row["fees_from"] not in dated:
            row.problem("the row gives no fee to begin on that day", "fees_from")
    rates = list(stored)
    for day, fees in sorted(dated.items(), key=lambda pair: pair[0] or THE_START):
        start = None if day == THE_START else day or (today if rates else None)
        if day is None and len(dated) > 1 and THE_START not in dated:
            # Beside dated rows, these are the fees before them.
            start = None
        held = in_force(rates, start or THE_START)
        fields = {column: fees.get(column, getattr(held, column, Decimal(0))) for column in FEES}
        same_day = next((rate for rate in rates if rate.start == start), None)
        if held and all(getattr(held, name) == fee for name, fee in fields.items()) and (same_day or day is None):
            continue
        rates = [rate for rate in rates if rate is not same_day] + [new := VenueRate(start=start, **fields)]
        words = f"{plain(new.fee_per_night)} a night and {plain(new.fee_per_player)} a player"
        stored_rate = next((rate for rate in stored if rate.start == start), None)
        yield Change(stored_rate, {"start": start, **fields}, f"fees {new.since}: {words}")


def schedule_changes(rows: list[Row], stored: list[Schedule], today: datetime.date) -> list[Change]:
    """A day that the rows give times for gets those times and no others. Other days are left as they are."""
    wanted, changes = _wanted(rows, stored), []
    for weekday in sorted({slot[0] for slot in wanted}):
        slots = sorted((slot for slot in wanted if slot[0] == weekday), key=lambda slot: (slot[1], slot[2] or today))
        left = sorted((one for one in stored if one.weekday == weekday), key=lambda one: (one.time, one.start))
        paired: dict[_Slot, Schedule] = {}
        for closeness in (2, 1, 0):
            for slot in (slot for slot in slots if slot not in paired):
                if match := next((one for one in left if _closeness(one, slot, today) >= closeness), None):
                    paired[slot] = left.pop(left.index(match))
        changes += [Change(one, None, f"no longer {one.in_words()}") for one in left]
        changes += filter(None, (_change(paired.get(slot), slot, wanted[slot], today) for slot in slots))
    listed = {slot[0] for slot in wanted}
    for one in stored if any("time" in row for row in rows) else ():
        if one.weekday not in listed:
            message = f"the schedule for {one.in_words()} is not in the sheet, and stays; end it under Weekly schedules"
            rows[0].reading.warn(message, rows[0].number, player=rows[0].name)
    return changes


def next_night(schedule: Schedule, today: datetime.date) -> datetime.date | None:
    return next(schedule.dates(today, datetime.date.max), None)


def _wanted(rows: list[Row], stored: list[Schedule]) -> dict[_Slot, dict[str, Any]]:
    wanted: dict[_Slot, dict[str, Any]] = defaultdict(dict)
    # What rows without a time say of a whole day or, under None, of every day.
    usual: dict[int | None, dict[str, Any]] = defaultdict(dict)
    for row in rows:
        values = {column: row[column] for column in SCHEDULE_FIELDS if column in row}
        times, kinds = row.get("time", ()), row.get("kind", ())
        if len(kinds) > 1 and len(kinds) != len(times):
            row.problem("give one kind, or one for each time", "kind")
        elif times and "day" not in row:
            row.problem("a time needs its day too", "time")
        elif row.get("last_day", datetime.date.max) < row.get("first_day", THE_START):
            row.problem("the last day is before the first", "last_day")
        else:
            _warn_of_pairs(row)
            for day in row.get("day") or [None] * bool(values):
                for at, time in enumerate(_before_midnight(row) or [None]):
                    own = values | ({"kind": kinds[at % len(kinds)]} if kinds else {})
                    given = wanted[day, time, row.get("first_day")] if time else usual[day]
                    _take(given, row, own, "venue" if day is None else "day")
    timed = {slot[0] for slot in wanted}
    for one in stored:
        if one.weekday not in timed and usual.keys() & {one.weekday, None}:
            wanted[one.weekday, one.time, one.start] = {}
    for row in rows:
        for day in sorted({*row.get("day", ())} - {slot[0] for slot in wanted}) if "time" not in row else ():
            row.problem(f"{calendar.day_name[day]} needs a start time", "day")
    return {slot: usual.get(None, {}) | usual.get(slot[0], {}) | given for slot, given in wanted.items()}


def _warn_of_pairs(row: Row) -> None:
    if len(row.get("day", ())) == len(row.get("time", ())) > 1:
        message = "each of these days gets all of these times; if each day has one time, give it a row of its own"
        row.reading.warn(message, row.number, "time")


def _before_midnight(row: Row) -> list[datetime.time]:
    """In "22:00; 00:30" the second game belongs to the first one's night, and is not the start of that day."""
    times = list(row.get("time", ()))
    late = next((at for at, time in enumerate(times) if time.hour < 5 and times[0].hour >= 12), len(times))
    if late < len(times):
        message = f"{times[late]:%H:%M} is after midnight, and is left out; enter its game under the night's date"
        row.reading.warn(message, row.number, "time")
    return times[:late]


def _closeness(stored: Schedule, slot: _Slot, today: datetime.date) -> int:
    _, time, first = slot
    same_weeks = first is None or first == stored.start or first in stored.dates(first, first)
    return 0 if stored.time != time else 1 + (same_weeks and (first is not None or stored.start <= today))


def _change(stored: Schedule | None, slot: _Slot, given: dict[str, Any], today: datetime.date) -> Change | None:
    fields: dict[str, Any] = {"time": slot[1]} | {SCHEDULE_FIELDS[column]: value for column, value in given.items()}
    if stored:
        held = {name: getattr(stored, name) for name in fields} | {"host": stored.host and host_key(stored.host)}
        fields = {name: value for name, value in fields.items() if held[name] != value}
        # An export gives the next night as the first day.
        first = None if "every_weeks" in fields else fields.get("start")
        if first and first <= (next_night(stored, today) or today) and first in stored.dates(first, first):
            del fields["start"]
    words = [f"{_COLUMNS[name]} {value}" for name, value in fields.items() if name != "time"]
    if stored and "time" in fields:
        words.insert(0, f"was {stored.time:%H:%M}")
    title = f"{calendar.day_name[slot[0]]}s at {slot[1]:%H:%M}" + (f": {', '.join(words)}" if words else "")
    if stored is None:
        return Change(None, {"weekday": slot[0], "start": min(today, fields.get("end", today))} | fields, title)
    return Change(stored, fields, title) if fields else None


def host_key(host: Host) -> str:
    """How a sheet names them: by their email address or, if they have none, by their name."""
    return host.email_address.lower() or str(host)
