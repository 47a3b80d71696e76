"""Ranges of days."""

import calendar
import datetime
import re
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import QuerySet

from league.core.errors import Refused

Rows = TypeVar("Rows", bound=QuerySet[Any])


@dataclass(frozen=True)
class DateRange:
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


ALL_TIME = DateRange()


def month_of(day: datetime.date) -> DateRange:
    return DateRange(day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1]))


def month_range(text: str) -> DateRange:
    match = re.fullmatch(r"([1-9][0-9]{3})-(0?[1-9]|1[0-2])", text)
    if match is None:
        raise Refused(f"“{text}” is not a month such as 2026-03.")
    return month_of(datetime.date(int(match[1]), int(match[2]), 1))
