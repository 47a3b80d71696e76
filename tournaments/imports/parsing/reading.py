"""One sheet as it is being read: where its messages go, and what stands in for columns that it lacks."""

import datetime
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import Protocol

from league.core.names import fold
from tournaments.imports.columns import heading_key
from tournaments.imports.files.sources import Row, Sheet, Source
from tournaments.imports.parsing.dates import MONTHS, Dates, Written, split_dates
from tournaments.imports.parsing.findings import Findings
from tournaments.imports.parsing.values import BadValue, clean, quoted, read_name
from tournaments.imports.parsing.years import Years, named_years

_GAME_TITLE = re.compile(r"game:? ?#? ?(\d+):?\Z", re.IGNORECASE)
_WEEK_TITLE = re.compile(r"(?:week|round) ?#? ?(\d+):?\Z", re.IGNORECASE)
# A date after one of these words is not the game's.
_ANOTHER_DATE = re.compile(r"\b((print|export|download)(ed)?|(generat|updat|creat|sav)ed|update|next|as of)\b.*", re.I)
_VENUE_TITLE = re.compile(
    r"(?:.*\b)?(?:venue|location|pub|bar) ?: ?(.+?)(?:[ ,;|-]+(?:date|game|time|host|players)\b ?:.*)?\Z", re.I
)
_LABEL = re.compile(r"(venue|location|date|game|time|host|players)\Z", re.IGNORECASE)
_NOT_A_VENUE = re.compile(
    r"((sheet|tab|table|tabelle|blad|feuil|feuille|hoja|page|week|wk|night|round|game|day|season|q|results?|data|export"
    rf"|scores|awards|league|playoffs?|finals?|spring|summer|autumn|fall|winter|{'|'.join(MONTHS)}|\d) ?)*\Z"
)


def game_label(title: str) -> str:
    """As in `Game 2`, alone or with a date."""
    head = re.split(r" ?[-–,:(] ", title)
    return next((match[1] for text in (title, head[0], head[-1]) if (match := _GAME_TITLE.match(text))), "")


def week_label(title: str) -> str:
    """`Week 2` between two tables gives no date, but does part their games."""
    return match[1] if (match := _WEEK_TITLE.match(title)) else ""


def _remedy(error: BadValue, by_tab: bool) -> str:
    """A given date starts the year of dated tabs. Anywhere else it is the sheet's own."""
    return error.ask if error.ask == "date_order" or (error.ask and by_tab) else "date"


class _Venues(Protocol):
    def known(self, name: str) -> int | None: ...
    def only_name(self) -> str: ...
    def id_of(self, name: str, reading: "Reading", row: int) -> int: ...


@dataclass
class Reading:
    source: Source
    sheet: Sheet
    dates: Dates
    venues: _Venues
    findings: Findings
    # Corrected columns, by venue (None for the whole league) and then heading.
    remembered: dict[int | None, dict[str, str]]
    # Whether its file has other sheets, and whether they hold data too, so that its tab's name says something.
    among_others: bool = False
    among_data: bool = False
    # Whether it has no date of its own, and took the one given or the one in its file's name.
    borrowed_date: bool = False
    layout: str = ""
    # Each heading, with the column that it was taken for or "", and a sample of its cells.
    columns: list[tuple[str, str, str]] = field(default_factory=list)
    # The columns that its layout could use.
    choices: tuple[str, ...] = ()
    titles: list[Row] = field(default_factory=list)
    asks: set[str] = field(default_factory=set)
    venues_used: set[int] = field(default_factory=set)
    # The number of the row that was taken for the headings, or NO_HEADINGS.
    heading_row: int = 0

    def release(self) -> None:
        """Let go of the cells. Only the names that messages need are kept."""
        self.sheet.rows = list[Row]().__iter__

    @cached_property
    def name(self) -> str:
        return f"{self.source.name}, sheet {quoted(self.sheet.tab)}" if self.among_others else self.source.name

    def where(self, row: int = 0, column: str = "", player: str = "") -> str:
        heading = next((heading for heading, taken, _ in self.columns if column and taken == column), column)
        parts = (self.name, row and f"row {row}", heading and f"column {heading}")
        return ", ".join(part for part in parts if part) + (f" ({player})" if player else "")

    def problem(self, message: str, row: int = 0, column: str = "", player: str = "", ask: str = "") -> None:
        self.asks.add(ask)
        self.findings.problems.add(self.findings.sentence(self.where(row, column, player), message, ask))

    def warn(self, message: str, row: int = 0, column: str = "", player: str = "", ask: str = "") -> None:
        self.asks.add(ask)
        self.findings.warnings.add(self.findings.sentence(self.where(row, column, player), message, ask))

    @contextmanager
    def noting_problems(self, row: int = 0, column: str = "", player: str = "") -> Iterator[None]:
        """A cell that can't be read ends the block, and becomes a problem."""
        try:
            yield
        except BadValue as error:
            self.problem(str(error), row, column, player, error.ask)

    @cached_property
    def given_columns(self) -> dict[str, str]:
        """What a person said that this file's headings mean, by their keys."""
        return {heading_key(heading): column for heading, column in self.source.answers.columns.items()}

    def _title_texts(self) -> Iterator[str]:
        for _, cells in self.titles:
            texts = list(filter(None, map(clean, cells)))
            # A label in a cell of its own may have no colon.
            yield " ".join(f"{text}:" if len(texts) > 1 and _LABEL.match(text) else text for text in texts)

    @cached_property
    def years(self) -> Years:
        named = named_years((" ".join(self._title_texts()), self.sheet.tab, self.file_name))
        return Years(self.dates.days_of_the_year, named, self.source.answers.date, self.warn)

    @property
    def file_name(self) -> str:
        return PurePath(self.source.name).name

    def title_dates(self, text: str) -> list[Written]:
        return split_dates(_ANOTHER_DATE.sub("", text))[0]

    def title_venue(self, text: str) -> str:
        """As in `Venue: The Anchor`, or a known venue's name alone or with a date."""
        titled, rest = _VENUE_TITLE.match(text), split_dates(text)[1]
        return titled[1] if titled else next((name for name in (text, rest) if name and self.venues.known(name)), "")

    def is_title(self, text: str) -> bool:
        return bool(self.title_dates(text) or game_label(text) or week_label(text) or self.title_venue(text))

    @cached_property
    def default_date(self) -> datetime.date | None:
        """None, with a problem noted, if nothing gives one."""
        given, in_tab = self.source.answers.date, split_dates(self.sheet.tab)[0]
        # One date can't be meant for a workbook with a sheet for each night. It gives them their year at most.
        if given and not (in_tab and self.among_data):
            self.borrowed_date = True
            return given
        titled = [date for text in self._title_texts() for date in self.title_dates(text)]
        places = (("title", titled), ("sheet's name", in_tab), ("name", self.dates.in_name))
        cause = "no date is given in a column, a title row or the file's name"
        for place, found in places:
            try:
                days = {self.dates.settle(date, self.years, in_name=place == "name") for date in found}
            except BadValue as error:
                self.problem(f"in the {place}, {error}", ask=_remedy(error, bool(in_tab) and self.among_data))
                return None
            if len(days) > 1:
                cause = f"there is no date column, and the {place} holds several dates"
            elif days:
                self.borrowed_date = place == "name"
                if place == "title" and not self.among_data:
                    self._compare_with_file_name(*days)
                return days.pop()
        self.problem(cause, ask="date")
        return None

    def _compare_with_file_name(self, day: datetime.date) -> None:
        named = {one for written in self.dates.in_name if written.year for one in written.readings().values()}
        if named and day not in named:
            self.warn(f"the title and the file's name give different dates, and the title's {day} is taken")

    @cached_property
    def named_venue(self) -> str:
        """The venue that a person, a title or the sheet's tab gives for rows without one."""
        if self.source.answers.venue:
            return self.source.answers.venue
        for text in self._title_texts():
            if titled := self.title_venue(text):
                return titled
        tab = clean(self.sheet.tab)
        dates, rest = split_dates(tab)
        if tab and self.venues.known(tab):
            return tab
        if _NOT_A_VENUE.match(fold(rest)):
            return ""
        if dates:
            start = max(tab.casefold().find(rest), 0)
            tab = tab[start : start + len(rest)]
        return tab if self.among_data or self.venues.known(tab) else ""

    @cached_property
    def default_venue(self) -> int | None:
        """None, with a problem noted, if nothing gives one."""
        name = self.named_venue or self.venues.only_name()
        if not name:
            self.problem("no venue is given, and the league has several", ask="venue")
            return None
        return self.venue_id(name)

    def venue_id(self, name: str, row: int = 0) -> int | None:
        with self.noting_problems(row):
            pk = self.venues.id_of(read_name(clean(name)), self, row)
            self.venues_used.add(pk)
            return pk
        return None

    @cached_property
    def default_label(self) -> str:
        texts = (*reversed(list(self._title_texts())), self.sheet.tab if self.among_data else "")
        return next(filter(None, map(game_label, texts)), "1")
