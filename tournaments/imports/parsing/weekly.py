"""Reading days of the week and times of day. What could mean two things is refused."""

import calendar
import datetime
import re
import unicodedata
from collections.abc import Iterable

from league.core.names import fold
from league.core.phrases import listed
from tournaments.imports.parsing.values import BadValue, quoted, read_optional

_ENGLISH = ("monday", "tuesday", "wednesday weds", "thursday", "friday", "saturday", "sunday")
_OTHER = (
    "lunes lundi montag lunedi maandag",
    "martes mardi dienstag martedi dinsdag",
    "miercoles mercredi mittwoch mercoledi woensdag",
    "jueves jeudi donnerstag giovedi donderdag",
    "viernes vendredi freitag venerdi vrijdag",
    "sabado samedi samstag sabato zaterdag",
    "domingo dimanche sonntag domenica zondag",
)
_UNSETTLED = {"tba", "tbc", "tbd", "vacant", "nobody", "unassigned"}
_BETWEEN = re.compile(r"[;,&+/|]|\band\b|\bthen\b")
_BESIDE_A_DAY = {"every", "each", "on", "weekly", "night", "nights", "evening", "evenings"}
_CLOCK = re.compile(
    r"(?:(?:1899|1900|1904|1970)-\d\d-\d\d[ t])?(?P<hour>\d\d?)(?:(?: ?h ?|[:.u])?(?P<minute>[0-5]\d))?"
    r"(?P<seconds>:00)? ?(?:(?P<half>[ap])(?:\.? ?m)?\.?|(?P<full>h|hrs|uhr|uur))?"
)


def read_settled(text: str) -> str | None:
    """None for a blank, and for what people write until they know."""
    return None if fold(text).replace(" ", "") in _UNSETTLED else read_optional(text)


def read_days(text: str) -> tuple[int, ...] | None:
    """Monday is 0."""
    if not read_settled(text):
        return None
    parts = _BETWEEN.split(text.casefold().replace("’", "'").replace("'s", ""))
    words = [word for part in parts for word in fold(part).split() if word not in _BESIDE_A_DAY]
    if not words or re.search(r"\w\.? ?[-–] ?\w", text):
        raise BadValue(f"{quoted(text)} is not a day of the week; write each day's name, as in Tue; Thu")
    return tuple(sorted({_day(word, text) for word in words}))


def _day(word: str, text: str) -> int:
    for language in (_ENGLISH, _OTHER):
        for start in (word, word.removesuffix("s") if len(word) > 3 else word):
            days = [day for day, names in enumerate(language) if any(n.startswith(start) for n in names.split())]
            if len(days) > 1:
                either = listed((calendar.day_name[day] for day in days), "or")
                raise BadValue(f"{quoted(text)} is ambiguous: it could be {either}")
            if days:
                return days[0]
    if word.isdigit() and int(word[:2]) < 8 and word == text:
        raise BadValue(f"{quoted(text)} is ambiguous: a week may start on Sunday or Monday; write the day's name")
    advice = "; for every other week, add a weeks_apart column" if re.search("other|altern|fortn|bi", word) else ""
    raise BadValue(f"{quoted(text)} is not a day of the week, such as Tuesday{advice}")


def read_times(text: str, column: Iterable[str] = ()) -> tuple[datetime.time, ...] | None:
    """In the order written. The rest of the `column` may show that its times are on the 24-hour clock."""
    if not read_settled(text):
        return None
    # Of "7-10pm", only the start matters, but the end may say which half of the day it is in.
    span = re.split(r"(?i) ?(?:[-–—]|\bto\b) ?", text)
    is_span = len(span) == 2 and all(len(_parts(end)) == 1 for end in span)
    clocks = [_CLOCK.fullmatch(part) for part in _parts(";".join(span) if is_span else text)]
    if not (clocks and all(clocks)):
        raise BadValue(f"{quoted(text)} is not a time such as 19:30 or 7:30 pm, or several joined by ;")
    times: list[datetime.time] = []
    half = ""
    for clock in filter(None, reversed(clocks)):
        hour, minute, half = int(clock["hour"]), int(clock["minute"] or 0), clock["half"] or half
        if hour > 23 or (clock["half"] == "a" and hour > 12) or (clock["half"] == "p" and hour == 0):
            raise BadValue(f"{quoted(text)} is not a time that exists")
        by_half = datetime.time(hour % 12 + 12 * (half == "p"), minute)
        # In "7 & 9 pm" the last says it for both.
        if clock["half"] or (half and 0 < hour < 12 and by_half < times[0]):
            times.insert(0, by_half)
        elif not 0 < hour < 12 or _is_morning(clock, (text, *column)):
            times.insert(0, datetime.time(hour, minute))
        else:
            either = f"{hour}:{minute:02} am or {hour}:{minute:02} pm"
            raise BadValue(f"{quoted(text)} is ambiguous: it could be {either}; write am or pm")
    return tuple(times[:1] if is_span else times)


def written_time(time: datetime.time) -> str:
    """So that it reads back the same."""
    return f"{time:%H:%M} am" if 0 < time.hour < 12 else f"{time:%H:%M}"


def _parts(text: str) -> list[str]:
    plain = re.sub(r"\A(\d\d?),(\d+)\Z", r"\1.\2", unicodedata.normalize("NFKC", text).casefold())
    if re.fullmatch(r"0\.\d{3,}|0\.[5-9]\d?", plain):
        # A spreadsheet keeps a time as a part of a day.
        plain = "{:02}:{:02}:00".format(*divmod(round(float(plain) * 24 * 60), 60))
    plain = re.sub(r"(?<=m) (?=\d)|(?<=:\d\d) (?=\d)", ";", re.sub(r"(12 ?)?(noon|midday)", "12:00", plain))
    return [part.strip() for part in _BETWEEN.split(plain) if part.strip()]


def _is_morning(clock: re.Match[str], column: Iterable[str]) -> bool:
    """A spreadsheet writes a typed 7:30 as 07:30:00, so a leading zero before seconds proves nothing."""
    if clock["full"] or (clock["hour"][0] == "0" and not clock["seconds"]):
        return True
    others = (_CLOCK.fullmatch(part) for cell in column for part in _parts(cell))
    return int(clock["hour"]) >= 10 and any(other and int(other["hour"]) > 12 for other in others)
