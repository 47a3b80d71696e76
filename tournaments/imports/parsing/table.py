"""A sheet with a header row: finding it, naming its columns, and telling data from totals and notes."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from itertools import chain, repeat
from typing import Any

from tournaments.imports.columns import Form, heading_key, letters
from tournaments.imports.files.sources import UNWORKED, Row
from tournaments.imports.parsing.dates import as_date
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.values import BadValue, Numbers, clean, quoted, read_league_number, read_name

Parser = Callable[[str], Any]
# A row's values by column, without the blank ones.
Values = dict[str, Any]
# Stands for a cell that could not be read. Its problem has been noted.
BAD: Any = type("Bad", (), {"__bool__": lambda self: False})()
TOTALS = re.compile(
    r"((grand|sub|game|night|nightly|weekly)[ -]?)?(totals?|sum|summe|gesamt|average|avg|prize pool)"
    r"( (players|points|pot|paid|prizes|entries|rows))?( ?[:=(].*)?\Z",
    re.IGNORECASE,
)
# These could be someone's name, so a row with a place is never taken for one.
_LIKE_TOTALS = re.compile(
    r".*\btotals?\b|((prize )?pot|field( size)?|((no\.?|number|#) (of )?|\d+ )?(players|entries|entrants|runners)):?\Z",
    re.IGNORECASE,
)
_NOTE = re.compile(r"(notes?\b ?[:-]|nb\b|n\.b\.|\*|//|# |source:|(printed|exported|generated|updated)\b)|.*: ", re.I)
_RULE = re.compile(r"[-=_+|: ]*\Z|```")
_SENTENCE = re.compile(r"\b(is|are|was|were|we|will be|for|to|at|and|our|all|next|this|from|with|per|thanks)\b", re.I)
_NUMERIC = {"points", "adjustment", "prize", "spent", "buy_in", "amount", "final_chips"}
ADDED_UP = _NUMERIC - {"buy_in"} | {"knockouts", "bounties", "rebuys", "addons"}
_DITTOS = frozenset({'"', "''", "“", "”", "〃"})
_MOST_REMEMBERED = 100_000


def looks_like_note(text: str) -> bool:
    words = len(text.split())
    return (
        bool(_NOTE.match(text))
        or words > 6
        or (words > 2 and len(_SENTENCE.findall(text)) + (text[-1] in ".!?") + (words > 3) > 1)
    )


def find_header(reading: Reading, form: Form) -> int | None:
    """The position among the sheet's first rows of the header: the first to name a key column and most others."""
    chosen = {key: column for own in reading.remembered.values() for key, column in own.items() if column}
    chosen |= reading.given_columns
    best, most = None, (False, 0)
    for position, (_, cells) in enumerate(reading.sheet.head):
        keys = [heading_key(cell) for cell in cells if not cell.rstrip().endswith(":") or len(cells) > 2]
        named = {chosen.get(key) or form.claims[key][0] for key in keys if chosen.get(key) or key in form.claims}
        fit = (not named.isdisjoint(form.keys), len(named))
        if named and fit > most:
            best, most = position, fit
            if fit >= (True, 2):
                break
    return best


class _Memo(dict[str, Any]):
    """Most cells of a column repeat, so each spelling is read once."""

    def __init__(self, parse: Parser) -> None:
        self.parse = parse

    def __missing__(self, cell: str) -> Any:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        text = clean(cell)
        if text == UNWORKED and self.parse is not str:
            raise BadValue("the cell is a formula with no saved result; open the workbook and save it again")
        value = self[cell] = self.parse(text) if text else None
        return value


class Table:
    def __init__(self, reading: Reading, form: Form, position: int | None = None, quiet: Collection[int] = ()) -> None:
        """`quiet` are the grid's columns, that the layout reads for itself."""
        self.reading, self.form, self.grid_columns = reading, form, quiet
        head, reading.choices = reading.sheet.head, form.columns
        if position is None:
            position = find_header(reading, form)
        if position is None:
            position = next((at for at, (_, cells) in enumerate(head) if sum(map(bool, cells)) > 1), 0)
        reading.titles, self.below = head[:position], head[position + 1 :]
        self.header_row, self.headings = head[position]
        reading.heading_row = self.header_row
        self.numbers = Numbers(self._numeric_cells, reading.source.answers.decimal)
        # Rows with no key cell, such as a title between two games, since the last row of data.
        self.between: list[str] = []
        # The rows below the header that were not data.
        self.other_rows: list[Row] = []
        self.header_repeated = self.totalled = False
        self.cells: list[str] = []
        self.chosen = dict(reading.given_columns)
        self._name_columns(complain=False)
        self.chosen = reading.remembered.get(None, {}) | reading.remembered.get(self._likely_venue(), {}) | self.chosen
        self.sound = self._name_columns(complain=True)

    def label(self, index: int) -> str:
        return clean(self.headings[index]) or letters(index)

    def sample(self, index: int) -> list[str]:
        return [text for _, cells in self.below if index < len(cells) and (text := clean(cells[index]))]

    def choose(self, columns: Mapping[str, str]) -> None:
        self.chosen |= {heading_key(heading): column for heading, column in columns.items()}
        self._name_columns(complain=False)

    def require(self, *choices: str) -> bool:
        """Whether one of these columns is there. If not, that is noted as a problem."""
        if self.sound and self.index.keys().isdisjoint(choices):
            found = ", ".join(filter(None, map(clean, self.headings[:20])))[:200]
            message = f"there is no {choices[0]} column; the headings are: {found}"
            self.reading.problem(message, self.header_row, ask="columns")
            self.sound = False
        return self.sound

    def ask_about_unused(self, column: str, looks_right: Callable[[list[str]], bool]) -> None:
        """Where a column is missing but an unknown one holds what it would, ask. Leaving it out would misread."""
        for index in range(len(self.headings)) if column not in self.index else ():
            heading, sample = self.label(index), self.sample(index)
            unknown = index not in self.index.values() and heading_key(heading) not in self.chosen
            if unknown and len(set(sample)) > 1 and looks_right(sample):
                message = f"there is no {column} column, but {quoted(heading)} looks like one"
                self.reading.problem(message, self.header_row, ask="columns")

    def _likely_venue(self) -> int | None:
        venues = self.reading.venues
        listed = self.sample(self.index["venue"]) if "venue" in self.index else []
        return venues.known(listed[0] if listed else self.reading.named_venue or venues.only_name())

    def _name_columns(self, complain: bool) -> bool:
        claims: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for index in range(len(self.headings)):
            key = heading_key(self.label(index))
            column, weakness = (self.chosen[key], -1) if key in self.chosen else self.form.claims.get(key, ("", 0))
            if column in self.form.columns and index not in self.grid_columns:
                claims[column].append((weakness, index))
        self._reconsider(claims)
        self.index = {column: min(rivals)[1] for column, rivals in claims.items()}
        self.guessed = {column for column, rivals in claims.items() if min(rivals)[0] >= 2}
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

    def _reconsider(self, claims: dict[str, list[tuple[int, int]]]) -> None:
        """Some headings mean one thing or another, according to what is beside and below them."""

        def guessed(column: str) -> list[str]:
            return self.sample(min(claims[column])[1]) if column in claims and min(claims[column])[0] >= 0 else []

        if claims.keys().isdisjoint(self.form.keys) and any(text[0].isalpha() for text in guessed("players")[:1]):
            claims["player"] = claims.pop("players")
        if "player" in claims and "last_name" in claims and "first_name" not in claims:
            if heading_key(self.label(min(claims["player"])[1])) == "name":
                claims["first_name"] = claims.pop("player")
        elif {"player", "first_name", "last_name"} <= claims.keys() and min(claims["player"])[0] >= 2:
            del claims["player"]
        if "player" in claims:
            claims.pop("first_name", None)
            claims.pop("last_name", None)
        if (days := guessed("date")) and min(claims["date"])[0] >= 2 and not any(map(as_date, days)):
            del claims["date"]
        if any(len(text) > 6 or " " in text for text in guessed("guest")) and min(claims["guest"])[0] >= 2:
            # A Dealer column that holds names says who dealt.
            del claims["guest"]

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
        return not (key in self.form.claims or key in self.chosen or TOTALS.match(text) or _RULE.match(text)) and not (
            looks_like_note(text) or _LIKE_TOTALS.match(text) or text in map(clean, self.headings)
        )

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
        filled = [text for text in texts if not _RULE.match(text)]
        if not filled or self._is_header(row, texts):
            return False
        own = {column: texts[index] for column, index in self.index.items() if not _RULE.match(texts[index])}
        keys = [own[key] for key in self.form.keys if key in own]
        placed = own.get("place", "")[:1].isdigit()
        labels = [text for text in filled if text != own.get("note")]
        if any(map(TOTALS.match, labels)) and all(TOTALS.match(key) or not key[0].isalpha() for key in keys):
            # Someone called Sum has a place. A totals row may add the places up too, but it is called Total.
            self.totalled = not (placed and keys and keys[0].casefold() == "sum")
            return not self.totalled
        label = next(filter(_LIKE_TOTALS.match, keys or labels[:1]), "")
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

    def _is_header(self, row: Row, texts: list[str]) -> bool:
        keys = [heading_key(text) for text in texts if text]
        if keys == [heading_key(heading) for heading in self.headings if clean(heading)] and all(
            bool(text) == bool(clean(heading)) for text, heading in zip(texts, self.headings, strict=False)
        ):
            self.header_repeated = True
            return True
        columns = {self.chosen.get(key) or self.form.claims.get(key, ("",))[0] for key in keys} - {""}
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
