"""Looking over a workbook before it is read: the reader holds every blank cell, and has no limits of its own."""

import io
import re
import struct
import zipfile
from collections import defaultdict
from pathlib import PurePosixPath
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

import olefile

from tournaments.imports.files import limits
from tournaments.imports.files.limits import MEGABYTE, Unreadable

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
# The kinds of record in an xls file that start a sheet, mark a password, hold a run of numbers, and hold one cell.
_XLS_SHEET, _XLS_PASSWORD, _XLS_RUN = 0x0809, 0x002F, 0x00BD
_XLS_CELLS = frozenset({0x0006, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E, _XLS_RUN})
_TWO_WORDS = struct.Struct("<HH")


def check_workbook_limits(data: bytes) -> tuple[dict[str, list[Merge]], dict[str, Cells]]:
    """Refuse a workbook that is too large before unpacking it.

    Returns, by sheet, what the reader doesn't report: an ods file's merges and an xlsx file's unworked formulas.
    """
    if not data.startswith(b"PK"):
        _measure_xls(data)
        return {}, {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > limits.UNPACKED_BYTES:
            raise Unreadable(f"the workbook unpacks to more than the limit of {limits.UNPACKED_BYTES // MEGABYTE} MB")
        document = _OpenDocument()
        unworked = {}
        for part in parts:
            with archive.open(part) as stream:
                if part.filename == "content.xml":
                    document.read(stream)
                elif cells := _measure_xlsx(stream):
                    unworked[PurePosixPath(part.filename).name] = cells
        tabs = _xlsx_tabs(archive) if unworked else {}
        return document.merges, {tabs[part]: cells for part, cells in unworked.items() if part in tabs}


def _xlsx_tabs(archive: zipfile.ZipFile) -> dict[str, str]:
    """The name of each sheet, by the file that holds it."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    files = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {files[link]: sheet.attrib["name"] for sheet in sheets for key, link in sheet.items() if key.endswith("}id")}


def _check_area(rows: int, columns: int, earlier_cells: int = 0) -> None:
    limits.check_shape(rows, columns)
    if earlier_cells + rows * columns > limits.WORKBOOK_CELLS:
        raise Unreadable(f"the workbook spans more than the limit of {limits.WORKBOOK_CELLS:,} cells; save it as CSV")


def _measure_xls(data: bytes) -> None:
    """All of an xls file's sheets are held at once."""
    with olefile.OleFileIO(io.BytesIO(data)) as container:
        records = container.openstream("Workbook" if container.exists("Workbook") else "Book").read()
    at = earlier_cells = rows = columns = 0
    while at + 8 <= len(records):
        kind, length = _TWO_WORDS.unpack_from(records, at)
        if kind == _XLS_PASSWORD:
            raise Unreadable("the workbook has a password; save a copy without one")
        if kind == _XLS_SHEET:
            earlier_cells, rows, columns = earlier_cells + rows * columns, 0, 0
        elif kind in _XLS_CELLS:
            row, column = _TWO_WORDS.unpack_from(records, at + 4)
            # A run has six bytes for each number, and six for where it starts and ends.
            end = column + (length // 6 - 1 if kind == _XLS_RUN else 1)
            if row >= rows or end > columns:
                rows, columns = max(rows, row + 1), max(columns, end)
                _check_area(rows, columns, earlier_cells)
        at += 4 + length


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
                _check_area(self.next_row, self.width, self.earlier_cells)
        elif tag == "text:s" and int(attributes.get("text:c", 1)) > limits.CELL_LENGTH:
            raise Unreadable(f"a cell is longer than the limit of {limits.CELL_LENGTH:,} characters")
