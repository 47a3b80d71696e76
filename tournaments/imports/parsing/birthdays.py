"""Reading a birthday, which may come without its year."""

import datetime
import re

from tournaments.imports.parsing.dates import Dates, Written, as_date
from tournaments.imports.parsing.values import BadValue, quoted, read_optional
from tournaments.imports.parsing.years import LEAP_YEAR


def read_birthday(text: str, dates: Dates, today: datetime.date) -> str | None:
    """As `Player.birthday` holds it."""
    if not read_optional(text):
        return None
    iso = re.fullmatch(r"(?:--|0000-)(\d\d)-?(\d\d)", text)
    written = Written(None, int(iso[1]), int(iso[2]), False, text) if iso else as_date(text)
    if written and written.year is None:
        return f"{dates.settle(written._replace(year=LEAP_YEAR, text=text)):--%m-%d}"
    born = dates.read(text)
    if born.year >= today.year and str(born.year) not in text and written:
        # In 14/03/65 the year is 1965.
        born = born.replace(year=born.year - 100)
    if born.year > today.year:
        raise BadValue(f"{quoted(text)} is in the future")
    # A spreadsheet gives this year to a date that is typed without one.
    return f"{born:--%m-%d}" if born.year == today.year else born.isoformat()


def written_birthday(stored: str) -> str:
    """So that it reads back the same, in either order of dates."""
    if not stored.startswith("--"):
        return stored
    day = datetime.date.fromisoformat(f"{LEAP_YEAR}{stored[1:]}")
    return f"{day.day} {day:%B}"
