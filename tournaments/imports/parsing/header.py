"""A table's row of headings, and the column that each was taken for."""

from collections.abc import Callable, Collection, Mapping

from tournaments.imports.columns import Form, heading_key, letters
from tournaments.imports.files.sources import NO_HEADINGS
from tournaments.imports.parsing.headings import CHOSEN, WEAK, claim_columns, find_header, is_data_row, kind_of
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.values import (
    clean,
    quoted,
)


class Header:
    def __init__(
        self,
        reading: Reading,
        form: Form,
        position: int | None = None,
        quiet: Collection[int] = (),
        headings: list[str] | None = None,
        depth: int = 1,
    ) -> None:
        """`quiet` are the grid's columns, which the layout reads for itself.

        Where the headings take `depth` rows, the layout joins them into `headings`.
        """
        self.reading, self.form, self.grid_columns = reading, form, quiet
        head, reading.choices = reading.sheet.head, form.columns
        self.chosen = dict(reading.given_columns)
        if position is None:
            position = find_header(reading, form)
        self._is_unknown = position is None
        if position is None:
            position = next((at for at, (_, cells) in enumerate(head) if sum(map(bool, cells)) > 1), 0)
        self.has_headings = not (self._is_unknown and is_data_row(reading, form, position))
        if self.has_headings:
            self.below = head[position + depth :]
            self.header_row, self.headings = head[position + depth - 1][0], headings or head[position][1]
        else:
            self.below = head[position:]
            self.header_row, self.headings = head[position][0] - 1, [""] * max(len(cells) for _, cells in self.below)
            # Someone who takes the first row for headings names a column by its first cell.
            first = {letters(at).casefold(): heading_key(cell) for at, cell in enumerate(head[position][1])}
            self.chosen = {
                letter: self.chosen[key] for letter, key in first.items() if key in self.chosen
            } | self.chosen
        reading.titles = head[:position]
        reading.heading_row = head[position][0] if self.has_headings else NO_HEADINGS
        reading.is_export = set(self.headings) >= set(form.plain) and "number" in form.plain and not quiet
        self._samples: dict[int, list[str]] = {}
        self._remembered: dict[str, str] = {}
        self._name_columns(complain=False)
        self._remembered = reading.remembered.get(None, {}) | reading.remembered.get(self._likely_venue(), {})
        self.sound = self._name_columns(complain=True)
        if self._is_unknown and (marked := reading.source.answers.heading_row) > 0:
            reading.problem(f"row {marked} is blank, or too far down to hold the headings", ask="heading_row")
            self.sound = False

    def label(self, index: int) -> str:
        return clean(self.headings[index]) or letters(index)

    def sample(self, index: int) -> list[str]:
        if index not in self._samples:
            cells = (cells[index] for _, cells in self.below if index < len(cells))
            self._samples[index] = list(filter(None, map(clean, cells)))
        return self._samples[index]

    def choose(self, columns: Mapping[str, str]) -> None:
        self.chosen |= {heading_key(heading): column for heading, column in columns.items()}
        self._name_columns(complain=False)

    def is_chosen(self, index: int) -> bool:
        """Whether a person has said what this column is, or that it is to be left out."""
        return self._given_meaning(index) is not None

    def unused(self) -> list[int]:
        """The columns that hold something, and that nobody has said anything about."""
        taken = {*self.index.values(), *self.grid_columns}
        return [
            at for at in range(len(self.headings)) if at not in taken and not self.is_chosen(at) and self.sample(at)
        ]

    def require(self, *choices: str) -> bool:
        """Whether one of these columns is there. If not, that is noted as a problem."""
        if not (self.sound and self.index.keys().isdisjoint(choices)):
            return self.sound
        self.sound, problem = False, self.reading.problem
        if not self.has_headings:
            message = f"there is no row of headings, so nothing says which is the {choices[0]} column"
            problem(message, ask="columns", flags=f"each column's letter, as in {self._likely_flags(choices[0])}")
        elif not (self.below or self._is_unknown):
            problem("there are no rows of data")
        elif self._is_unknown and all(sum(map(bool, cells)) < 2 for _, cells in self.reading.sheet.head):
            problem(
                f"this is text with no table in it; put one {choices[0]} on each row, under the heading {choices[0]}"
            )
        else:
            found = ", ".join(filter(None, map(clean, self.headings[:20])))[:200]
            problem(f"there is no {choices[0]} column; the headings are: {found}", self.header_row, ask="columns")
        return False

    def _likely_flags(self, wanted: str) -> str:
        likely: dict[str, int] = {}
        for index in self.unused():
            sample = self.sample(index)
            figure = "place" if sample[0].rstrip("st.") == "1" else ""
            likely.setdefault({"text": wanted, "date": "date"}.get(kind_of(sample[0]), figure), index)
        flags = [f"--column {letters(at)}={column}" for column, at in likely.items() if column in self.form.columns]
        return " ".join(flags) or f"--column A={wanted}"

    def ask_about_unused(self, column: str, looks_right: Callable[[list[str]], bool]) -> None:
        """Where a column is missing but an unknown one holds what it would, ask. Leaving it out would misread."""
        for index in self.unused() if column not in self.index else ():
            if len(set(sample := self.sample(index))) > 1 and looks_right(sample):
                message = f"there is no {column} column, but {quoted(self.label(index))} looks like one"
                self.reading.problem(message, self.header_row, ask="columns")

    def _likely_venue(self) -> int | None:
        venues = self.reading.venues
        listed = self.sample(self.index["venue"]) if "venue" in self.index else []
        return venues.known(listed[0] if listed else self.reading.named_venue or venues.only_name())

    def _given_meaning(self, index: int) -> tuple[str, int] | None:
        """What a person said of a column, by its heading or its letter, now or in an earlier import."""
        key, letter = heading_key(self.label(index)), letters(index).casefold()
        if key in self.chosen:
            return self.chosen[key], CHOSEN
        if letter in self.chosen and letter not in map(heading_key, self.headings):
            return self.chosen[letter], CHOSEN
        if key in self._remembered:
            # A letter that was remembered from a sheet with no headings gives way to a heading.
            return self._remembered[key], WEAK + 2 if self.has_headings and key == letter else CHOSEN
        return None

    def _name_columns(self, complain: bool) -> bool:
        labels = {index: self.label(index) for index in range(len(self.headings)) if index not in self.grid_columns}
        chosen = {index: meaning for index in labels if (meaning := self._given_meaning(index))}
        claims = claim_columns(self.form, labels, chosen, self.sample)
        self.index = {column: min(rivals)[1] for column, rivals in claims.items()}
        self.guessed = {column for column, rivals in claims.items() if min(rivals)[0] >= WEAK}
        taken = {index: column for column, index in self.index.items()}
        self.reading.columns = [
            (self.label(index), taken.get(index, ""), ", ".join(self.sample(index)[:3])[:60])
            for index in range(len(self.headings))
            if index not in self.grid_columns and (clean(self.headings[index]) or self.sample(index))
        ]
        sound = True
        for column, rivals in claims.items():
            level = [index for weakness, index in rivals if weakness == min(rivals)[0]]
            if complain and len({tuple(self.sample(index)) for index in level}) > 1:
                both = " and ".join(f"{quoted(self.label(index))} (column {letters(index)})" for index in level)
                self.reading.problem(f"{both} could each be the {column} column", self.header_row, ask="columns")
                sound = False
        return sound

    @property
    def _chosen_keys(self) -> dict[str, str]:
        return self._remembered | self.chosen
