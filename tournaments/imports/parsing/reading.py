"""One sheet as it is being read: where its messages go, and what stands in for columns that it lacks."""

import datetime
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from pathlib import PurePath
from typing import Protocol

from league.core.names import fold
from league.roster.similar_names import NameIndex
from tournaments.imports.columns import heading_key
from tournaments.imports.files.sources import Row, Sheet, Source
from tournaments.imports.parsing.dates import MONTHS, Dates, Written, split_dates
from tournaments.imports.parsing.findings import Findings
from tournaments.imports.parsing.titles import game_label, title_text, venue_among, week_label
from tournaments.imports.parsing.values import BadValue, clean, quoted, read_name
from tournaments.imports.parsing.years import Years, named_years

# A date after one of these words is not the game's.
_ANOTHER_DATE = re.compile(r"\b((print|export|download)(ed)?|(generat|updat|creat|sav)ed|update|next|as of)\b.*", re.I)
_VENUE_TITLE = re.compile(
    r"(?:.*\b)?(?:venue|location|pub|bar) ?: ?(.+?)(?:[ ,;|-]+(?:date|game|time|host|players)\b ?:.*)?\Z", re.I
)
_NOT_A_VENUE = re.compile(
    r"((sheet|tab|table|tabelle|blad|feuil|feuille|hoja|page|week|wk|night|round|game|day|season|q|results?|data|export"
    rf"|scores|awards|league|playoffs?|finals?|spring|summer|autumn|fall|winter|{'|'.join(MONTHS)}|\d) ?)*\Z"
)


# One answer settles these for every row, so a value that needs it is listed once.
_FOR_EVERY_ROW = ("date_order", "decimal", "first_date")
# The fields that the preview page must show for a question that has several answers.
_ANSWERED_BY = {"not_games": ("skip_sheets", "as_written"), "balances": ("as_written",), "same_venue": ("venue",)}


def _remedy(error: BadValue, by_tab: bool) -> str:
    """A given date starts the year of dated tabs. Anywhere else it is the sheet's own."""
    return error.ask if error.ask == "date_order" or (error.ask and by_tab) else "date"


class _Venues(Protocol):
    similar: NameIndex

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
    # The league's own export has no totals, notes or numbers that a spreadsheet has rewritten.
    is_export: bool = False
    is_player: Callable[[str], bool] = lambda name: False
    # The rules' buy-in for a date and a kind of game.
    usual_buy_in: Callable[[datetime.date, str], Decimal] = lambda date, kind: Decimal(0)
    # Whether its games are at a venue that is new, and that only its tab's name gave.
    venue_from_tab: bool = False
    # For one of several tables on a sheet: the titles of the others that may hold for it too, nearest first.
    outer_titles: list[str] = field(default_factory=list)
    # Whether the sheet's tables have dates of their own, so that one given date can't be meant for them.
    dated_by_titles: bool = False
    # The round that falls on each starting date. The tables of a sheet share it, so that Week 5 follows Week 4.
    first_rounds: dict[datetime.date, int] = field(default_factory=dict)
    _said: set[tuple[str, str]] = field(default_factory=set)

    def release(self) -> None:
        """Let go of the cells. Only the names that messages need are kept."""
        self.sheet.rows = list[Row]().__iter__

    @cached_property
    def name(self) -> str:
        return f"{self.source.name}, sheet {quoted(self.sheet.tab)}" if self.among_others else self.source.name

    def where(self, row: int = 0, column: str = "", player: str = "") -> str:
        heading = self.heading_of(column)
        parts = (self.name, row and f"row {row}", heading and f"column {heading}")
        return ", ".join(part for part in parts if part) + (f" ({player})" if player else "")

    def problem(
        self, message: str, row: int = 0, column: str = "", player: str = "", ask: str = "", flags: str = ""
    ) -> None:
        self.asks.update((ask, *_ANSWERED_BY.get(ask, ())))
        if (row and ask not in _FOR_EVERY_ROW) or self._is_news(message, column):
            self.findings.refuse(self.where(row, column, player), message, ask, column, flags)

    def warn(self, message: str, row: int = 0, column: str = "", player: str = "", ask: str = "") -> None:
        self.asks.add(ask)
        if row or player or self._is_news(message, column):
            self.findings.warnings.add(self.findings.sentence(self.where(row, column, player), message, ask))

    def _is_news(self, message: str, column: str) -> bool:
        news = (message, column) not in self._said
        self._said.add((message, column))
        return news

    def column_flag(self, column: str, meaning: str) -> str:
        """The flag that gives another meaning to the heading that was taken for this column."""
        return f"--column {shlex.quote(f'{self.heading_of(column)}={meaning}')}"

    def heading_of(self, column: str) -> str:
        return next((heading for heading, taken, _ in self.columns if column and taken == column), column)

    def trial(self) -> "Reading":
        """A copy to look at the sheet with, whose messages go nowhere."""
        return replace(self, findings=Findings(), asks=set(), _said=set())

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
        return (title_text(cells) for _, cells in self.titles)

    @cached_property
    def years(self) -> Years:
        named = named_years((" ".join(self._title_texts()), *self.outer_titles, self.sheet.tab, self.file_name))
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

    def venue_in_title(self, text: str) -> str:
        """For text that is surely a title, where a venue's name may stand among other words."""
        return self.title_venue(text) or venue_among(_ANOTHER_DATE.sub("", text), self.venues.known)

    def is_close_to_venue(self, name: str) -> bool:
        return any(pk > 0 for pk in self.venues.similar.close_to(name))

    def is_title(self, text: str) -> bool:
        return bool(self.title_dates(text) or game_label(text) or week_label(text) or self.title_venue(text))

    @cached_property
    def default_date(self) -> datetime.date | None:
        """None, with a problem noted, if nothing gives one."""
        given, in_tab = self.source.answers.date, split_dates(self.sheet.tab)[0]
        own, outer = (list(map(self.title_dates, texts)) for texts in (self._title_texts(), self.outer_titles))
        titled = [*own[::-1], *outer] if self.dated_by_titles else [[date for found in own for date in found], *outer]
        has_own = (in_tab and self.among_data) or (self.dated_by_titles and any(len(found) == 1 for found in titled))
        # One date can't be meant for a sheet, or a table, for each night. It gives them their year at most.
        if given and not has_own:
            self.borrowed_date = True
            return given
        places = (*(("title", found) for found in titled), ("sheet's name", in_tab), ("name", self.dates.in_name))
        cause = "no date is given in a column, a title row or the file's name"
        for place, found in places:
            try:
                days = {self.dates.settle(date, self.years, in_name=place == "name") for date in found}
            except BadValue as error:
                self.problem(f"in the {place}, {error}", ask=_remedy(error, bool(has_own)))
                return None
            if len(days) > 1:
                cause = f"there is no date column, and the {place} holds several dates"
            elif days:
                self.borrowed_date = place == "name"
                if place == "title" and not (self.among_data or self.dated_by_titles):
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
        for text in (*reversed(list(self._title_texts())), tab):
            if titled := self.venue_in_title(text):
                return titled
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
        self.venue_from_tab = (
            name in clean(self.sheet.tab) and name != self.source.answers.venue and not self.venues.known(name)
        )
        return self.venue_id(name)

    def venue_id(self, name: str, row: int = 0) -> int | None:
        with self.noting_problems(row):
            pk = self.venues.id_of(read_name(clean(name)), self, row)
            self.venues_used.add(pk)
            return pk
        return None

    @cached_property
    def default_label(self) -> str:
        cells = (text for _, cells in reversed(self.titles) for text in (title_text(cells), *map(clean, cells)))
        texts = (*cells, self.sheet.tab if self.among_data else "")
        return next(filter(None, map(game_label, texts)), "1")
