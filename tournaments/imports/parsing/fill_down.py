"""What a blank cell takes from the row above, or from a title."""

from typing import Any

from tournaments.imports.parsing.dates import as_date
from tournaments.imports.parsing.table import BAD, Table, Values
from tournaments.imports.parsing.titles import name_in, title_text
from tournaments.imports.parsing.values import quoted


class FillDown:
    """The date and venue of each row, where a blank cell repeats the one above."""

    def __init__(self, table: Table) -> None:
        self.table, self.reading = table, table.reading
        self.date: Any = None
        self.venue: Any = None
        self._unsure = ""
        self.venue_ids: dict[str, int | None] = {}

    def day(self, values: Values) -> Any:
        """False if it could not be read."""
        if self.table.between:
            self._read_titles()
        self.date = values.get("date", self.date)
        if self.date is None:
            self.date = self.reading.default_date or BAD
        return self.date

    def place(self, values: Values, row: int) -> Any:
        """The venue's id. False if it could not be read."""
        for text in self.table.between:
            if name := self._title_venue(text, row, "venue" in values):
                self.venue = self.look_up(name, row)
        if "venue" in values:
            self.venue = self.look_up(values["venue"], row)
        elif self.venue is None:
            self.venue = self.reading.default_venue or BAD
        return self.venue

    def look_up(self, name: str, row: int) -> Any:
        if name and name not in self.venue_ids:
            self.venue_ids[name] = self.reading.venue_id(name, row)
        return self.venue_ids.get(name) or BAD

    def _title_venue(self, text: str, row: int, has_own: bool) -> str:
        """A title with a name that may be a venue's must not leave its games at the venue above."""
        reading = self.reading
        if not reading.is_title(text):
            return ""
        if (venue := reading.venue_in_title(text)) or has_own or not (name := name_in(text)):
            return venue
        titles = (title_text(cells) for _, cells in reading.titles)
        alike = any(reading.venue_in_title(title) and reading.title_dates(title) for title in titles)
        if not (alike or reading.is_close_to_venue(name)):
            return ""
        if self._unsure in ("", name) and reading.source.answers.venue:
            self._unsure = name
            return reading.source.answers.venue
        reading.problem(
            f"{quoted(name)} in the title above may be a venue, but is not a known one", row, ask="same_venue"
        )
        return name

    def _read_titles(self) -> None:
        """A title between two tables dates the second."""
        for text in self.table.between:
            found = self.reading.title_dates(text)
            if len(found) == 1:
                self.date = BAD
                with self.reading.noting_problems():
                    self.date = self.reading.dates.settle(found[0], self.reading.years)
                if not self.table.header_repeated and not as_date(text):
                    self.reading.warn(f"the rows after {quoted(text)} take their date from it, unless they give one")
