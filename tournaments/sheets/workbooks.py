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
from pathlib import PurePosixPath
from typing import IO
from xml.parsers import expat

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tournaments.sheets import limits
from tournaments.sheets.limits import MEGABYTE, Unreadable
from tournaments.sheets.sources import UNWORKED, Computed, Row, Sheet

# The first and last (row, column) of merged cells, from 0.
Merge = tuple[tuple[int, int], tuple[int, int]]
# Columns by row, from 0.
Cells = dict[int, list[int]]
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*\s)?r=["']([A-Za-z]+)(\d{1,12})["'][^<>]*(?<!/)>""")
# A formula with no result. One whose result is empty text is marked t="str".
_UNWORKED_CELL = re.compile(
    rb"""<c\s(?![^<>]*t="str")[^<>]*?\br="([A-Z]{1,3})(\d{1,7})"[^<>]*>"""
    rb"""<f\b[^<>]*(?:/>|>[^<>]*</f>)(?:<v ?/>|<v></v>)?</c>"""
)
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError, OSError, EOFError, RuntimeError)


def workbook_sheets(data: bytes) -> list[Sheet]:
    with _opening():
        spans, unworked = _measure(data) if data.startswith(b"PK") else ({}, {})
        book = _Book(CalamineWorkbook.from_filelike(io.BytesIO(data)), spans, unworked)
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
        if (
            isinstance(error, (*_DAMAGE, ValueError, OverflowError, KeyError))
            or type(error).__name__ == "PanicException"
        ):
            raise Unreadable("the file is damaged, has a password, or is not an xlsx, xls or ods workbook") from None
        raise


class _Book:
    def __init__(self, workbook: CalamineWorkbook, spans: dict[str, list[Merge]], unworked: dict[str, Cells]) -> None:
        self.workbook, self.spans, self.unworked = workbook, spans, unworked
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
                for column in self.unworked.get(tab, {}).get(index, ()):
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = UNWORKED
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


def _measure(data: bytes) -> tuple[dict[str, list[Merge]], dict[str, Cells]]:
    """Refuse a workbook that is too large before unpacking it.

    Returns, by sheet, what the reader doesn't report: an ods file's merges and an xlsx file's unworked formulas.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > limits.UNPACKED_BYTES:
            raise Unreadable(f"the workbook unpacks to more than the limit of {limits.UNPACKED_BYTES // MEGABYTE} MB")
        spans = _OpenDocument()
        unworked = {}
        for part in parts:
            with archive.open(part) as stream:
                if part.filename == "content.xml":
                    spans.read(stream)
                elif cells := _measure_xlsx(stream):
                    unworked[PurePosixPath(part.filename).name] = cells
        tabs = _xlsx_tabs(archive) if unworked else {}
        return spans.merges, {tabs[part]: cells for part, cells in unworked.items() if part in tabs}


def _xlsx_tabs(archive: zipfile.ZipFile) -> dict[str, str]:
    """The name of each sheet, by the file that holds it."""

    def elements(part: str) -> list[dict[str, str]]:
        found: list[dict[str, str]] = []
        parser = expat.ParserCreate()
        parser.StartElementHandler = lambda tag, attributes: found.append(attributes)
        with archive.open(part) as stream:
            parser.ParseFile(stream)
        return found

    files = {link.get("Id"): link.get("Target", "") for link in elements("xl/_rels/workbook.xml.rels")}
    sheets = [sheet for sheet in elements("xl/workbook.xml") if "name" in sheet and sheet.get("r:id", "") in files]
    return {PurePosixPath(files[sheet["r:id"]]).name: sheet["name"] for sheet in sheets}


def _check_area(rows: int, columns: int) -> None:
    limits.check_shape(rows, columns)
    if rows * columns > limits.WORKBOOK_CELLS:
        raise Unreadable(f"a sheet spans more than the limit of {limits.WORKBOOK_CELLS:,} cells; save it as CSV")


def _column(letters: bytes) -> int:
    return int(sum((code - 64) * 26**power for power, code in enumerate(reversed(letters))))


def _measure_xlsx(stream: IO[bytes]) -> Cells:
    unworked: Cells = defaultdict(list)
    rows = columns = 0
    tail = b""
    while chunk := stream.read(MEGABYTE):
        if found := _FILLED_CELL.findall(tail + chunk):
            rows = max(rows, *map(int, {row for _, row in found}))
            for letters in {letters.upper()[-5:] for letters, _ in found}:
                columns = max(columns, _column(letters))
            _check_area(rows, columns)
        for letters, row in _UNWORKED_CELL.findall(tail + chunk) if b"<f" in chunk else ():
            unworked[int(row) - 1].append(_column(letters) - 1)
        tail = chunk[-300:]
    return unworked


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
