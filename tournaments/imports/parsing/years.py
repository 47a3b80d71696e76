"""Giving a year to dates that were written without one, such as `Dec 18` and then `Jan 8`."""

import datetime
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate, pairwise

from tournaments.imports.parsing.values import BadValue

# Until it has its year a date is put in this one, in which every day exists.
LEAP_YEAR = 2024
_YEAR = 366
_LONG_BREAK = 90
_SEASON = re.compile(r"\b(20\d\d) ?[-/–] ?(?:20)?(\d\d)\b(?![-/.]\d)")


def named_years(texts: Iterable[str]) -> list[int]:
    """From the first text that has any: its one year, or the two of a season such as 2025/26."""
    for text in texts:
        if (season := _SEASON.search(text)) and int(season[2]) == int(season[1]) % 100 + 1:
            return [int(season[1]), int(season[1]) + 1]
        if years := set(re.findall(r"(?<!\d)20\d\d(?!\d)", text)):
            return [int(years.pop())] if len(years) == 1 else []
    return []


class Years:
    """`days` gives the file's dates in the order written, each with whether it lacks a year. It is called at need."""

    def __init__(
        self,
        days: Callable[[], dict[datetime.date, bool]],
        named: list[int],
        given: datetime.date | None,
        warn: Callable[[str], None],
    ) -> None:
        self.days, self.named, self.given, self.warn = days, named, given, warn

    def of(self, day: datetime.date, text: str) -> int:
        if self._start is None:
            why = ", and the file's dates seem to run over New Year" if self._run_starts else ""
            raise BadValue(f"{text} has no year{why}", ask="first_date")
        return self._start.year + (day < self._start.replace(year=LEAP_YEAR))

    @cached_property
    def _start(self) -> datetime.date | None:
        """The first day of the twelve months that hold the dates, or None if that can't be told."""
        first, season = self._run_starts, len(self.named) == 2
        if self.given and (first or season):
            return self.given if self._may_start(self.given.replace(year=LEAP_YEAR)) else None
        if first or season:
            # From the 28th, as the season's first year may have no 29 February.
            return datetime.date(self.named[0], first.month, min(first.day, 28)) if first and season else None
        year = self.given.year if self.given else next(iter(self.named), None)
        if year and self._jumps:
            self.warn(f"the dates have no years, and all are read as in {year}")
        return datetime.date(year, 1, 1) if year else None

    @cached_property
    def _lacks_year(self) -> dict[datetime.date, bool]:
        return self.days()

    @property
    def _days(self) -> list[datetime.date]:
        return list(self._lacks_year)

    @cached_property
    def _jumps(self) -> bool:
        return any(abs(later - earlier).days > _YEAR // 2 for earlier, later in pairwise(self._days))

    @cached_property
    def _run_starts(self) -> datetime.date | None:
        """Where each date lies nearest the one before if they run over New Year, the earliest of them.

        A list that goes through one year twice, as for two venues, would span more than a year that way.
        """
        steps = (((later - earlier).days + _YEAR // 2) % _YEAR - _YEAR // 2 for earlier, later in pairwise(self._days))
        offsets = list(accumulate(steps, initial=0))
        if self._jumps and max(offsets) - min(offsets) < _YEAR - 1:
            return self._days[offsets.index(min(offsets))]
        return None

    def _may_start(self, start: datetime.date) -> bool:
        """A start in the middle of a run of games, or after its end, would put games a year late."""
        ahead = sorted(((day - start).days % _YEAR, day) for day, lacks in self._lacks_year.items() if lacks)
        if not ahead or start == self._run_starts:
            return True
        (first, day), (last, _) = ahead[0], ahead[-1]
        return first < _LONG_BREAK and (day == self._run_starts or _YEAR - last + first > _LONG_BREAK)
