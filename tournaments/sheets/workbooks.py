"""xlsx, xls and ods workbooks."""

import datetime
import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from typing import IO
from xml.parsers import expat

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tournaments.sheets import limits
from tournaments.sheets.limits import MEGABYTE, Unreadable
from tournaments.sheets.sources import Computed, Row, Sheet

# The first and last (row, column) of merged cells, from 0.
Merge = tuple[tuple[int, int], tuple[int, int]]
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*\s)?r=["']([A-Za-z]+)(\d{1,12})["'][^<>]*(?<!/)>""")
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError, OSError, EOFError, RuntimeError)


def workbook_sheets(data: bytes) -> list[Sheet]:
    with _opening():
        spans = _measure(data) if data.startswith(b"PK") else {}
        book = _Book(CalamineWorkbook.from_filelike(io.BytesIO(data)), spans)
        return [
            Sheet(partial(book.rows, tab.name), tab.name, hidden=tab.visible != SheetVisibleEnum.Visible)
            for tab in book.workbook.sheets_metadata
            if tab.typ == SheetTypeEnum.WorkSheet
        ]


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in the reader's Rust code arrives as a class that can't be imported.
        if isinstance(error, (*_DAMAGE, ValueError, OverflowError)) or type(error).__name__ == "PanicException":
            raise Unreadable("the file is damaged, has a password, or is not an xlsx, xls or ods workbook") from None
        raise


class _Book:
    def __init__(self, workbook: CalamineWorkbook, spans: dict[str, list[Merge]]) -> None:
        self.workbook, self.spans = workbook, spans
        self.loaded: CalamineSheet | None = None

    def rows(self, tab: str) -> Iterator[Row]:
        with _opening():
            if self.loaded is None or self.loaded.name != tab:
                self.loaded = None
                self.loaded = self.workbook.get_sheet_by_name(tab)
            sheet = self.loaded
            if sheet.start is None or sheet.end is None:
                return
            limits.check_shape(sheet.end[0] + 1, sheet.end[1] + 1)
            # A cell merged downward holds for each of its rows. One merged sideways is a title, and is said once.
            merged = defaultdict(list)
            for (top, left), (bottom, _) in self.spans.get(tab) or sheet.merged_cell_ranges or ():
                merged[top].append((left, bottom))
            running: dict[int, tuple[str, int]] = {}
            for index, values in enumerate(sheet.iter_rows()):
                cells = [""] * (sheet.end[1] + 1 - len(values)) + list(map(_text, values))
                filled = bool("".join(cells).strip())
                for column, (text, bottom) in running.items():
                    if index <= bottom:
                        cells[column] = text
                running |= {left: (cells[left], bottom) for left, bottom in merged.get(index, ()) if left < len(cells)}
                if filled:
                    limits.check_row(index + 1, cells)
                    yield index + 1, cells


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        if value.is_integer():
            return str(int(value))
        # Fifteen digits are what a spreadsheet shows. A fourth decimal keeps 1.125 from looking like 1,125.
        text = f"{Decimal(f'{value:.15g}'):f}"
        return Computed(f"{text}0" if text[-4:-3] == "." else text)
    return value.isoformat(" ") if isinstance(value, datetime.datetime) else str(value)


def _measure(data: bytes) -> dict[str, list[Merge]]:
    """Refuse a workbook that is too large before unpacking it. Returns the merged cells of an ods file."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > limits.UNPACKED_BYTES:
            raise Unreadable(f"the workbook unpacks to more than the limit of {limits.UNPACKED_BYTES // MEGABYTE} MB")
        spans = _OpenDocument()
        for part in parts:
            with archive.open(part) as stream:
                (spans.read if part.filename == "content.xml" else _measure_xlsx)(stream)
        return spans.merges


def _check_area(rows: int, columns: int) -> None:
    limits.check_shape(rows, columns)
    if rows * columns > limits.WORKBOOK_CELLS:
        raise Unreadable(f"a sheet spans more than the limit of {limits.WORKBOOK_CELLS:,} cells; save it as CSV")


def _measure_xlsx(stream: IO[bytes]) -> None:
    rows = columns = 0
    tail = b""
    while chunk := stream.read(MEGABYTE):
        if found := _FILLED_CELL.findall(tail + chunk):
            rows = max(rows, *map(int, {row for _, row in found}))
            for letters in {letters.upper()[-5:] for letters, _ in found}:
                columns = max(columns, sum((code - 64) * 26**power for power, code in enumerate(reversed(letters))))
            _check_area(rows, columns)
        tail = chunk[-300:]


class _OpenDocument:
    """An ods file can repeat one cell a million times in a few bytes, and the reader doesn't report its merges."""

    def __init__(self) -> None:
        self.merges: dict[str, list[Merge]] = defaultdict(list)
        self.tab = ""
        self.row = self.next_row = self.column = self.width = self.earlier_cells = self.cells = 0

    def read(self, stream: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self.start
        parser.ParseFile(stream)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        def count(name: str) -> int:
            return max(1, int(attributes.get(f"table:number-{name}", 1)))

        if tag == "table:table":
            self.tab, self.next_row, self.width = attributes.get("table:name", ""), 0, 0
            self.earlier_cells = self.cells
        elif tag == "table:table-row":
            self.row, self.next_row, self.column = self.next_row, self.next_row + count("rows-repeated"), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (down := count("rows-spanned")) > 1:
                self.merges[self.tab].append(((self.row, self.column), (self.row + down - 1, self.column)))
            self.column += count("columns-repeated")
            if "office:value-type" in attributes:
                self.width = max(self.width, self.column)
                # All of an ods file's sheets are held at once.
                self.cells = self.earlier_cells + self.next_row * self.width
                limits.check_shape(self.next_row, self.width)
                if self.cells > limits.WORKBOOK_CELLS:
                    raise Unreadable(f"the sheets span more than the limit of {limits.WORKBOOK_CELLS:,} cells")
        elif tag == "text:s" and int(attributes.get("text:c", 1)) > limits.CELL_LENGTH:
            raise Unreadable(f"a cell is longer than the limit of {limits.CELL_LENGTH:,} characters")
