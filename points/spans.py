"""Ranges of days."""

import calendar
import datetime
import re
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import QuerySet

from league.models import League
from league.names import fold
from league.refusal import Refused

Rows = TypeVar("Rows", bound=QuerySet[Any])


@dataclass(frozen=True)
class Span:
    """Both days are included. None leaves that end open."""

    start: datetime.date | None = None
    end: datetime.date | None = None

    def __post_init__(self) -> None:
        if self.start and self.end and self.end < self.start:
            raise Refused(f"The range ends ({self.end}) before it starts ({self.start}).")

    def __contains__(self, day: datetime.date) -> bool:
        return (self.start or day) <= day <= (self.end or day)

    def limit(self, rows: Rows, field: str = "date") -> Rows:
        ends = {f"{field}__gte": self.start, f"{field}__lte": self.end}
        return rows.filter(**{lookup: day for lookup, day in ends.items() if day})


ALL_TIME = Span()


def month_of(day: datetime.date) -> Span:
    return Span(day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1]))


def month_span(text: str) -> Span:
    match = re.fullmatch(r"([1-9][0-9]{3})-(0?[1-9]|1[0-2])", text)
    if match is None:
        raise Refused(f"“{text}” is not a month such as 2026-03.")
    return month_of(datetime.date(int(match[1]), int(match[2]), 1))


def season_span(league: League, name: str) -> Span:
    seasons = list(league.seasons.all())
    found = [s for s in seasons if s.name == name] or [s for s in seasons if fold(s.name) == fold(name)]
    if not found:
        raise Refused(f"There is no season “{name}”. Seasons: {', '.join(s.name for s in seasons) or 'none'}.")
    return Span(found[0].start, found[0].end)
