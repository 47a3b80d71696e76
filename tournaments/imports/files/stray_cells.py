"""Sheets that are nearly all blank, because of a cell far from the rest.

The reader would hold every blank cell between them. So it is given a copy in which the filled rows are moved
together, and each row is put back in its place afterward.
"""

import io
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import olefile

from tournaments.imports.columns import letters

_FAR_ROWS, _FAR_COLUMNS = 1000, 100
_MOST_NAMED = 3
_ADDRESS = re.compile(rb"""(<(?:\w+:)?c\s(?:[^<>]*\s)?r=["'])([A-Za-z]{1,5})(\d{1,12})(["'][^<>]*>)""")
_ANY_CELL = re.compile(rb"<(?:\w+:)?c[\s>/]")


def _column(written: bytes) -> int:
    return int(sum((code - 64) * 26**power for power, code in enumerate(reversed(written.upper()))))


def _cell_name(row: int, column: int) -> str:
    return f"{letters(column)}{row + 1}"


@dataclass
class _Filled:
    """Where a sheet has something, counted from 0."""

    # The first column of each row, and the first row of each column.
    rows: dict[int, int] = field(default_factory=dict)
    columns: dict[int, int] = field(default_factory=dict)
    # In the copy, where each row and column really is. Empty where they were not moved.
    real_rows: list[int] = field(default_factory=list)
    real_columns: list[int] = field(default_factory=list)

    def add_block(self, rows: range, columns: range) -> None:
        for row in rows:
            self.rows.setdefault(row, columns.start)
        for column in columns:
            self.columns.setdefault(column, rows.start)

    @property
    def strays(self) -> list[str]:
        """The first cell after each wide gap."""
        cells = [(row, self.rows[row]) for before, row in pairwise(sorted(self.rows)) if row - before > _FAR_ROWS]
        cells += [(self.columns[at], at) for before, at in pairwise(sorted(self.columns)) if at - before > _FAR_COLUMNS]
        return [_cell_name(*cell) for cell in dict.fromkeys(cells)][:_MOST_NAMED]


def _closed_up(sheet: bytes) -> tuple[bytes, _Filled]:
    """An xlsx sheet without its blank rows and columns. One whose cells don't all give their address stays as it is."""
    filled, cells = _Filled(), _ADDRESS.findall(sheet)
    for _, column, row, end in cells:
        if not end.endswith(b"/>"):
            filled.add_block(range(int(row) - 1, int(row)), range(_column(column) - 1, _column(column)))
    if len(cells) < len(_ANY_CELL.findall(sheet)):
        return sheet, filled
    filled.real_rows, filled.real_columns = sorted(filled.rows), sorted(filled.columns)
    rows, columns = ({real: at for at, real in enumerate(each)} for each in (filled.real_rows, filled.real_columns))

    def moved(cell: re.Match[bytes]) -> bytes:
        if cell[4].endswith(b"/>"):
            return b""
        return cell[1] + _cell_name(rows[int(cell[3]) - 1], columns[_column(cell[2]) - 1]).encode() + cell[4]

    return _ADDRESS.sub(moved, sheet), filled


def _xls_closed_up(data: bytes, stream: str, records: bytes, sheets: list[tuple[_Filled, list[int]]]) -> bytes:
    """With each sheet come the places in `records` at which its cells give their row."""
    changed, file = bytearray(records), io.BytesIO(data)
    for filled, places in sheets:
        filled.real_rows = sorted(filled.rows)
        rows = {real.to_bytes(2, "little"): at.to_bytes(2, "little") for at, real in enumerate(filled.real_rows)}
        for at in places:
            changed[at : at + 2] = rows[records[at : at + 2]]
    with olefile.OleFileIO(file, write_mode=True) as container:
        container.write_stream(stream, bytes(changed))
        return file.getvalue()


def _with_parts(archive: zipfile.ZipFile, changed: Mapping[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in archive.namelist():
            copy.writestr(name, changed[name] if name in changed else archive.read(name))
    return file.getvalue()
