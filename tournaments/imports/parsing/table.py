"""The rows under a header: reading their cells, and telling data from totals and notes."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from itertools import chain, repeat
from typing import Any

from tournaments.imports.columns import Form, heading_key
from tournaments.imports.files.sources import Row
from tournaments.imports.parsing.dates import as_date
from tournaments.imports.parsing.header import Header
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.row_labels import LIKE_TOTALS, RULE, TOTALS, looks_like_note
from tournaments.imports.parsing.values import (
    BadValue,
    Numbers,
    clean,
    quoted,
    read_league_number,
    read_name,
    read_text,
    worked_out,
)

Parser = Callable[[str], Any]
# A row's values by column, without the blank ones.
Values = dict[str, Any]
# Stands for a cell that could not be read. Its problem has been noted.
BAD: Any = type("Bad", (), {"__bool__": lambda self: False})()
_NUMERIC = {"points", "adjustment", "prize", "spent", "buy_in", "amount", "final_chips"}
_NUMERIC |= {"rebuy_paid", "addon_paid", "profit"}
ADDED_UP = _NUMERIC - {"buy_in"} | {"knockouts", "bounties", "rebuys", "addons"}
_DITTOS = frozenset({'"', "''", "“", "”", "〃"})
_MOST_REMEMBERED = 100_000


class _Memo(dict[str, Any]):
    """Most cells of a column repeat, so each spelling is read once."""

    def __init__(self, parse: Parser) -> None:
        self.parse = parse

    def __missing__(self, cell: str) -> Any:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        text = clean(cell)
        if self.parse is not str:
            worked_out(text)
        value = self[cell] = self.parse(text) if text else None
        return value


class Table(Header):
    def __init__(
        self,
        reading: Reading,
        form: Form,
        position: int | None = None,
        quiet: Collection[int] = (),
        headings: list[str] | None = None,
        depth: int = 1,
    ) -> None:
        super().__init__(reading, form, position, quiet, headings, depth)
        self.numbers = Numbers(self._numeric_cells, reading.source.answers.decimal)
        # Rows with no key cell, such as a title between two games, since the last row of data.
        self.between: list[str] = []
        # The rows below the header that were not data.
        self.other_rows: list[Row] = []
        self.header_repeated = self.totalled = False
        self.cells: list[str] = []
        # The rows of data since the last row that was not.
        self._rows_together = 0

    def _numeric_cells(self) -> Iterator[tuple[int, str]]:
        wanted = [*(index for column, index in self.index.items() if column in _NUMERIC), *self.grid_columns]
        for number, cells in self.reading.sheet.rows():
            if number > self.header_row:
                yield from ((index, cells[index]) for index in wanted if index < len(cells))

    def date(self, text: str) -> Any:
        return self.reading.dates.read(text, self.reading.years)

    def records(self, parsers: Mapping[str, Parser]) -> Iterator[tuple[int, Values]]:
        """Each row of data. First and last names come back joined, as `player`."""
        names = dict.fromkeys(("player", "first_name", "last_name"), read_name)
        memos = {column: _Memo(parse) for column, parse in {**names, "number": read_league_number, **parsers}.items()}
        if self.reading.is_export and "game" in memos:
            memos["game"] = _Memo(read_text)
        if self._is_unknown and self.has_headings:
            self.reading.warn("this row was taken for the headings", self.header_row, ask="heading_row")
        plain = lru_cache(_MOST_REMEMBERED)(self._is_plain_key)
        readers, keys, width = self._readers(memos)
        found, last = False, self.header_row
        for number, cells in self.reading.sheet.rows():
            if number <= self.header_row:
                continue
            if len(cells) < width:
                cells = cells + [""] * (width - len(cells))
            if self.cells and not _DITTOS.isdisjoint(cells):
                above = chain(self.cells, repeat(""))
                cells = [over if cell in _DITTOS else cell for cell, over in zip(cells, above, strict=False)]
            after_gap, last = number > last + 1, number
            plainly = plain(cells[keys[0]]) and cells.count("") < len(cells) - 2
            if not plainly and not self._is_data((number, cells), after_gap):
                if len(self.other_rows) < _MOST_REMEMBERED:
                    self.other_rows.append((number, cells))
                readers, keys, width = self._readers(memos)
                self._rows_together = 0
                continue
            values: Values = {}
            errors = []
            for column, index, memo in readers:
                try:
                    if (value := memo[cells[index]]) is not None:
                        values[column] = value
                except BadValue as error:
                    values[column] = BAD
                    errors.append((column, error))
            if "first_name" in values or "last_name" in values:
                self._join_names(values, errors)
            if errors or len(cells) > width:
                self._complain((number, cells), values, errors)
            found, self.cells, self.totalled = True, cells, False
            self._rows_together += 1
            yield number, values
            if self.between or self.header_repeated:
                self.between, self.header_repeated = [], False
        if unused := [quoted(heading) for heading, column, sample in self.reading.columns if sample and not column]:
            self.reading.warn(f"these columns were not used: {', '.join(unused)}")
        if not found:
            (self.reading.warn if self.reading.among_others else self.reading.problem)("there are no rows of data")

    def _readers(self, memos: dict[str, _Memo]) -> tuple[list[tuple[str, int, _Memo]], list[int], int]:
        readers = [(column, index, memos[column]) for column, index in self.index.items() if column in memos]
        return readers, [self.index[key] for key in self.form.keys if key in self.index], len(self.headings)

    def _is_plain_key(self, cell: str) -> bool:
        text = clean(cell)
        if not text:
            return False
        key = heading_key(text)
        return not (
            key in self.form.claims or key in self._chosen_keys or TOTALS.match(text) or RULE.match(text)
        ) and not (looks_like_note(text) or LIKE_TOTALS.match(text) or text in map(clean, self.headings))

    def _join_names(self, values: Values, errors: list[tuple[str, BadValue]]) -> None:
        parts = [values.pop(column) for column in ("first_name", "last_name") if column in values]
        try:
            values["player"] = read_name(" ".join(parts)) if all(parts) else BAD
        except BadValue as error:
            values["player"] = BAD
            errors.append(("last_name", error))

    def _complain(self, row: Row, values: Values, errors: list[tuple[str, BadValue]]) -> None:
        number, cells = row
        player = values.get("player") or ""
        if extra := next(filter(None, map(clean, cells[len(self.headings) :])), ""):
            separator = quoted(self.reading.sheet.separator)
            message = f"{quoted(extra)} is beyond the last heading; a value that holds {separator} needs quotes"
            self.reading.problem(message, number, player=player)
        for column, error in errors:
            self.reading.problem(str(error), number, column, player, error.ask or "columns" * (column in self.guessed))

    def _is_data(self, row: Row, after_gap: bool) -> bool:
        """Look closely at a row that is not plainly data."""
        number, cells = row
        texts = [clean(cell) for cell in cells]
        filled = [text for text in texts if not RULE.match(text)]
        if self.reading.is_export and texts != self.headings and self._has_player_and_number(texts):
            return True
        if not filled or self._is_header(row, texts):
            return False
        own = {column: texts[index] for column, index in self.index.items() if not RULE.match(texts[index])}
        keys = [own[key] for key in self.form.keys if key in own]
        placed = own.get("place", "")[:1].isdigit()
        labels = [text for text in filled if text != own.get("note")]
        if any(map(TOTALS.match, labels)) and all(TOTALS.match(key) or not key[0].isalpha() for key in keys):
            self.totalled = not (keys and keys[0][0].isalpha() and self._is_called_total(keys[0], own))
            if self.totalled and keys and placed:
                self.reading.warn(f"{quoted(keys[0])} was taken for totals and left out", number)
            return not self.totalled
        label = next(filter(LIKE_TOTALS.match, keys or labels[:1]), "")
        if label and not placed and "venue" not in self.form.keys and len(filled) > 1:
            self.reading.warn(f"{quoted(label)} was taken for totals and left out", number)
            self.totalled = True
            return False
        used = [*own.values(), *filter(None, (texts[index] for index in self.grid_columns))]
        if len(used) > 1 and not filled[0].endswith(":") and (keys or not looks_like_note(filled[0])):
            if keys or "place" not in self.index or not own.keys() <= ADDED_UP:
                return bool(keys) or any(text != "0" for text in used)
            self.reading.warn("the row has figures but no player and no place, and was taken for totals", number)
            return False
        if keys and len(filled) > 1 and not filled[0].endswith(":"):
            return True
        text = " ".join(filled)
        if own.keys() & {"date", "venue", "game"} and (
            as_date(text) or self.reading.venues.known(text) or text.isdigit()
        ):
            return True
        is_title = self.reading.is_title(text) and "venue" not in self.form.keys
        apart = len(self.index) > 1 and (self.totalled or (after_gap and len(text.split()) > 2))
        if keys and not (is_title or apart or looks_like_note(text)):
            return True
        self.between.append(text)
        if not is_title and not placed:
            self.reading.warn(f"{quoted(text)} was taken for a note and left out", number)
        return False

    def _has_player_and_number(self, texts: list[str]) -> bool:
        return all(column in self.index and texts[self.index[column]] for column in ("player", "number"))

    def _is_called_total(self, name: str, own: dict[str, str]) -> bool:
        """A row of totals has only figures, and under the places it counts them or adds them up."""
        place = re.match(r"\d{1,6}", own.get("place", own.get("rank", "")))
        if not place:
            return not own.keys().isdisjoint(("award", "email", "aliases", "eliminated_by")) or (
                self.reading.is_player(name) and ("place" not in self.index or "date" in own)
            )
        is_sum = self._rows_together > 1 and (
            int(place[0]) == self._rows_together or 2 * int(place[0]) >= self._rows_together * (self._rows_together + 1)
        )
        is_own = name.casefold() == "sum" or self.reading.is_player(name) or place[0] != place.string
        return (
            is_own
            or not is_sum
            or (int(place[0]) <= self._rows_together + 1 and not own.keys().isdisjoint(("date", "number")))
        )

    def _is_header(self, row: Row, texts: list[str]) -> bool:
        keys = [heading_key(text) for text in texts if text]
        if keys == [heading_key(heading) for heading in self.headings if clean(heading)] and all(
            bool(text) == bool(clean(heading)) for text, heading in zip(texts, self.headings, strict=False)
        ):
            self.header_repeated = True
            return True
        columns = {self._chosen_keys.get(key) or self.form.claims.get(key, ("",))[0] for key in keys} - {""}
        # A weak word for the key column is more likely a player, such as Nick.
        sure = {column for key in keys for column, weakness in [self.form.claims.get(key, ("", 0))] if weakness < 2}
        sure |= {column for column, index in self.index.items() if heading_key(self.headings[index]) in keys}
        if (
            self.grid_columns
            or len(columns) < 2
            or sure.isdisjoint(self.form.keys)
            or any(key[:1].isdigit() for key in keys)
        ):
            return False
        # A later table may have its columns in another order.
        before = self.headings
        self.headings, self.header_repeated = row[1], True
        if not self._name_columns(complain=True) or self.index.keys().isdisjoint(self.form.keys):
            self.headings = before
            self._name_columns(complain=False)
        return True
