"""Reading dates, and settling whether 03/04 is in March or April."""

import datetime
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from dateutil import parser

from league.core.names import fold
from tournaments.imports.parsing.values import BadValue, quoted
from tournaments.imports.parsing.years import LEAP_YEAR, Years

_MONTH_NAMES = (
    "january jan januar janvier janv enero ene januari gennaio",
    "february feb februar fevrier fevr febrero februari febbraio",
    "march mar marz mrz mars marzo maart mrt",
    "april apr avril avr abril abr aprile",
    "may mai mayo mei maggio",
    "june jun juni juin junio giugno giu",
    "july jul juli juillet juil julio luglio",
    "august aug aout agosto ago augustus",
    "september sep sept septembre septiembre settembre",
    "october oct oktober okt octobre octubre ottobre ott",
    "november nov novembre noviembre",
    "december dec dezember dez decembre diciembre dic dicembre",
)
MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
WEEKDAY = re.compile(r"\b(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b\.?", re.IGNORECASE)
# Some are names too, such as Domingo, so they are passed over only beside a date.
_OTHER_WEEKDAYS = (
    "lunes martes miercoles jueves viernes sabado domingo lundi mardi mercredi jeudi vendredi samedi dimanche montag"
    " dienstag mittwoch donnerstag freitag samstag sonntag mo di mi do fr sa so lunedi martedi mercoledi giovedi"
    " venerdi sabato domenica maandag dinsdag woensdag donderdag vrijdag zaterdag zondag"
)
_BESIDE_A_DATE = frozenset({"at", "the", *_OTHER_WEEKDAYS.split()})
_TIME = re.compile(
    r"(?:t|\b)\d{1,2}(?::\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\b\.?)?| ?[ap]m\b)"
    r"(?: ?(?:z|utc|gmt)\b)?(?: ?[+-]\d\d:?\d\d\b)?"
)
_WORD = r"(?P<word>[^\W\d_]{3,10})\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?:,? de |[ ,/_.-]+'?)(?:\d{4}|\d\d)"
# These only find where a date lies among other words, the longest shapes first.
_PATTERNS = [
    re.compile(rf"(?<!\d)(?:{pattern})(?!\d)")
    for pattern in (
        r"\d{4}([-/._ ]) ?\d{1,2}\1 ?\d{1,2}|\d{4}年\d{1,2}月\d{1,2}日",
        r"(?P<one>\d{1,2}) ?(?P<mark>[-/._]) ?(?P<two>\d{1,2}) ?(?P=mark) ?(?P<year>\d{4}|\d\d)",
        r"(?P<one>\d{1,2}) (?P<two>\d{1,2}) (?P<year>\d{4})",
        r"(?:19|20)\d\d[01]\d[0-3]\d(?:[0-2]\d[0-5]\d)?",
        rf"\d{{4}}[ /_-]{_WORD}[ /_-]{_DAY}",
        rf"{_WORD}[ /_-]?{_DAY}(?:,? |[,/_-])\d{{4}}",
        rf"{_DAY}(?: of | de |(?<=[a-z]), |[ /_-]?){_WORD}{_YEAR}",
        rf"{_DAY}{_WORD}(?:\d{{4}}|\d\d)",
        rf"{_WORD}[ /_-]?{_DAY}{_YEAR}",
        rf"{_DAY}(?: of | de |[ /_-]?){_WORD}",
        rf"{_WORD}[ /_-]?{_DAY}",
    )
]
_DAY_AND_MONTH = re.compile(r"(?P<one>\d{1,2})(?:[/-]|\.(?=\d+\.))(?P<two>\d{1,2})\.?")
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)
ORDERS = {"dmy": "day first (31/12)", "mdy": "month first (12/31)"}


class Written(NamedTuple):
    """A date as it was written. Where `month` and `day` were both numbers, they may be the other way round."""

    year: int | None
    month: int
    day: int
    either_way: bool
    text: str

    def readings(self) -> dict[str, datetime.date]:
        """The real dates that it can be, by order."""
        pairs = {"mdy": (self.month, self.day), "dmy": (self.day, self.month)}
        found = {}
        for order, (month, day) in (pairs if self.either_way else {"": pairs["mdy"]}).items():
            try:
                found[order] = datetime.date(LEAP_YEAR if self.year is None else self.year, month, day)
            except ValueError:
                continue
        return found


class _Spellings(parser.parserinfo):
    MONTHS = [tuple(names.split()) for names in _MONTH_NAMES]
    JUMP = [*parser.parserinfo.JUMP, "de", "er", "年", "月", "日"]

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if century_specified or year > 99 else year + (2000 if year < 70 else 1900)


_SPELLINGS = _Spellings()
# A leap year that nobody writes, to show that a date had none.
_NO_YEAR = datetime.datetime(9996, 1, 1)


def _written(match: re.Match[str]) -> Written | None:
    parts, text = match.groupdict(), match[0]
    if "one" in parts:
        year = _SPELLINGS.convertyear(int(parts["year"]), len(parts["year"]) > 2) if "year" in parts else None
        return Written(year, int(parts["one"]), int(parts["two"]), True, text)
    if "word" in parts and fold(parts["word"]) not in MONTHS:
        return None
    return _spelled(text, "word" in parts)


@lru_cache(maxsize=10_000)
def _spelled(text: str, month_is_named: bool) -> Written:
    """dateutil is slow, and a column of timestamps gives the same day over and over."""
    words = re.findall(r"\d+|[^\W\d_]+", fold(re.sub(r"[\W_]", " ", text)))
    with suppress(ValueError):
        date = parser.parse(" ".join(words), _SPELLINGS, default=_NO_YEAR)
        # dateutil takes a number that is too large or small for some other part of the date.
        order = [date.day, date.year % 100] if month_is_named else [date.month, date.day]
        short = [int(word) for word in words if word.isdigit() and len(word) < 3]
        if short == order[: len(short)] and all(int(year) == date.year for year in re.findall(r"\b\d{4}\b", text)):
            return Written(None if date.year == _NO_YEAR.year else date.year, date.month, date.day, False, text)
    return Written(None, 0, 0, False, text)


def split_dates(text: str) -> tuple[list[Written], str]:
    """The dates anywhere in some text, and what is left of it, in lower case, without times and weekdays."""
    rest = _TIME.sub(" ", " ".join(text[:300].casefold().split()))
    found = []

    def take(match: re.Match[str]) -> str:
        if written := _written(match):
            found.append(written)
        return "|" if written else match[0]

    if any(map(str.isdigit, rest)):
        for pattern in _PATTERNS:
            rest = pattern.sub(take, rest)
    return found, WEEKDAY.sub(" ", rest).replace("|", " ").strip(" ,.-()@:")


def dates_in(text: str) -> list[Written]:
    return [written for written in split_dates(text)[0] if written.readings()]


def as_date(text: str) -> Written | None:
    """The date that is the whole of a cell."""
    found, rest = split_dates(text)
    if not found and (match := _DAY_AND_MONTH.fullmatch(rest) or _DAY_AND_MONTH.fullmatch(text)):
        return _written(match)
    words = (fold(word) or word for word in rest.replace(",", " ").split())
    return found[0] if len(found) == 1 and _BESIDE_A_DATE.issuperset(words) else None


def proven_orders(dates: Iterable[Written]) -> set[str]:
    return {order for date in dates if date.either_way and len(orders := date.readings()) == 1 for order in orders}


class Dates:
    """Reads one file's dates. `others` gives every date in the file, and is called only at need."""

    def __init__(
        self, others: Callable[[], Iterable[Written]], file_name: str, name_orders: set[str], given: str, usual: str
    ) -> None:
        self.others = others
        self.in_name = dates_in(file_name)
        self.name_orders, self.given, self.usual = name_orders, given, usual

    def read(self, text: str, years: Years | None = None) -> datetime.date:
        written = as_date(text)
        if written is None and (serial := re.fullmatch(r"([3-6]\d{4})(?:[.,]\d+)?", text)):
            return _SPREADSHEET_EPOCH + datetime.timedelta(int(serial[1]))
        if written is None:
            raise BadValue(f"{quoted(text)} is not a date")
        return self.settle(written._replace(text=text), years)

    def settle(self, written: Written, years: Years | None = None, in_name: bool = False) -> datetime.date:
        date, text = self._in_order(written, in_name), quoted(written.text)
        if written.year is not None:
            return date
        if years is None:
            raise BadValue(f"{text} has no year", ask="date")
        try:
            return date.replace(year=years.of(date, text))
        except ValueError:
            raise BadValue(f"{text} is not a date that exists") from None

    def days_of_the_year(self) -> dict[datetime.date, bool]:
        """In the order written, each with whether it lacks its year. One that can't be read is refused where used."""
        days: dict[datetime.date, bool] = {}
        for written in (*self._all, *self.in_name):
            with suppress(BadValue):
                day = self._in_order(written, False).replace(year=LEAP_YEAR)
                days[day] = days.get(day) or written.year is None
        return days

    def _in_order(self, written: Written, in_name: bool) -> datetime.date:
        text, readings = quoted(written.text), written.readings()
        if not readings:
            raise BadValue(f"{text} is not a date that exists")
        if not all(1900 <= date.year <= 2200 for date in readings.values()):
            raise BadValue(f"{text} is not between the years 1900 and 2200")
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        proven = (self.name_orders if in_name else set()) or self._proven
        order = next(iter(proven)) if len(proven) == 1 else self.given or ("" if proven else self.usual)
        if not order:
            both = " or ".join(f"{date.day} {date:%B}" for date in readings.values())
            mixed = ", and the other dates are written both ways" if proven else ""
            raise BadValue(f"{text} is ambiguous: it could be {both}{mixed}", ask="date_order")
        return readings[order]

    @cached_property
    def _all(self) -> list[Written]:
        return list(dict.fromkeys(self.others()))

    @cached_property
    def _proven(self) -> set[str]:
        dates = self._all
        if proven := proven_orders(dates) or proven_orders(self.in_name):
            return proven
        named = [set(date.readings().values()) for date in self.in_name if date.year]
        clear = {day for days in named if len(days) == 1 for day in days}
        ambiguous = [readings for date in dates if len(set((readings := date.readings()).values())) > 1]
        matching = {order for readings in ambiguous for order, day in readings.items() if day in clear}
        return matching if len(matching) == 1 else set()
