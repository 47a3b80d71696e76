"""What is handed to an import, and the grid of cells that every file format becomes."""

import datetime
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Self

from tournaments.imports.files.saved_games import SavedGame

# A row's number as a spreadsheet shows it, and its cells.
Row = tuple[int, list[str]]
HEAD_ROWS = 60
NO_HEADINGS = -1
# Stands for a formula that a program wrote and no spreadsheet has worked out. Read as a blank, it would mislead.
UNWORKED = "(a formula with no saved result)"


@dataclass(frozen=True)
class Answers:
    """What a person says about a file, where the file itself doesn't."""

    date: datetime.date | None = None
    venue: str = ""
    cells: str = ""
    date_order: str = ""
    decimal: str = ""
    encoding: str = ""
    # The column that a heading stands for, or "" to leave it out.
    columns: Mapping[str, str] = field(default_factory=dict)
    skip_sheets: Sequence[str] = ()
    # The number of the row that holds the headings, or NO_HEADINGS. With 0 it is looked for.
    heading_row: int = 0
    # Whether what looks implausible, such as prizes far above the buy-ins, is right all the same.
    as_written: bool = False


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes
    answers: Answers = field(default_factory=Answers)
    # Why the file could not be opened. It is listed with the other files' problems.
    failure: str = ""


@dataclass(frozen=True)
class Options:
    """What a person says about the whole import."""

    replace: bool = False
    no_new: bool = False
    # New spellings, as written, each with the id or the name of what it stands for. Each becomes an alias.
    same_players: Mapping[str, int | str] = field(default_factory=dict)
    same_venues: Mapping[str, int | str] = field(default_factory=dict)
    # Whether messages should point to the preview page, not to flags.
    in_admin: bool = False


class Computed(str):
    """A cell that held a number, not text, so that its spelling says nothing about how the sheet writes numbers."""


class Title(str):
    """A heading in a web page or Markdown, alone in its row. `level` is 1 to 6, or 0 for front matter."""

    level: int

    def __new__(cls, text: str, level: int = 1) -> Self:
        title = super().__new__(cls, text)
        title.level = level
        return title


@dataclass
class Sheet:
    """`rows` gives the rows that are not blank, afresh on each call, so that no file is held as cells."""

    rows: Callable[[], Iterator[Row]]
    tab: str = ""
    hidden: bool = False
    # In delimited text, a row longer than the header means that a separator slipped into a value.
    separator: str = ""
    remark: str = ""
    # Set where the file is another program's record of one game.
    saved: SavedGame | None = None
    # Cells that lie far from the rest, such as "K1048576".
    strays: Sequence[str] = ()

    @cached_property
    def head(self) -> list[Row]:
        return list(islice(self.rows(), HEAD_ROWS))
