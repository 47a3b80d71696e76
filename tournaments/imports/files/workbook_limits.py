"""Looking over a workbook before it is read: the reader holds every blank cell, and has no limits of its own."""

import io
import re
import struct
import zipfile
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from pathlib import PurePosixPath
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

import olefile

from tournaments.imports.files import limits
from tournaments.imports.files.limits import MEGABYTE, Unreadable
from tournaments.imports.files.sources import UNWORKED
from tournaments.imports.files.stray_cells import _cell_name, _closed_up, _column, _Filled, _with_parts, _xls_closed_up

# The first and last (row, column) of merged cells, from 0.
Merge = tuple[tuple[int, int], tuple[int, int]]
# What the reader would give as a blank, by row and then column, from 0.
Cells = dict[int, dict[int, str]]
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*\s)?r=["']([A-Za-z]+)(\d{1,12})["'][^<>]*(?<!/)>""")
# A formula with no result. One whose result is empty text is marked t="str".
_UNWORKED_CELL = re.compile(
    rb"""<c\s(?![^<>]*t="str")[^<>]*?\br="([A-Z]{1,3})(\d{1,7})"[^<>]*>"""
    rb"""<f\b[^<>]*(?:/>|>[^<>]*</f>)(?:<v ?/>|<v></v>)?</c>"""
)
_ERROR_CELL = re.compile(
    rb"""<(?:\w+:)?c\s(?=[^<>]*\bt=["']e["'])[^<>]*?\br=["']([A-Z]{1,3})(\d{1,7})["'][^<>]*(?<!/)>"""
    rb"""(?:\s*<(?:\w+:)?f\b[^<>]*(?:/>|>[^<>]*</[^<>]*>))?(?:\s*<(?:\w+:)?v>([^<>]{1,20})<)?"""
)
# Newer spreadsheets have more kinds of error. Each of those is given as the first.
_ERRORS = {15: "#VALUE!", 0: "#NULL!", 7: "#DIV/0!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}
# The kinds of record in an xls file that start a sheet, name one, mark a password, and hold a run of numbers.
_XLS_SHEET, _XLS_NAME, _XLS_PASSWORD, _XLS_RUN = 0x0809, 0x0085, 0x002F, 0x00BD
_XLS_FORMULA, _XLS_FLAG_OR_ERROR = 0x0006, 0x0205
_XLS_CELLS = frozenset({_XLS_FORMULA, 0x00D6, 0x00FD, 0x0203, 0x0204, _XLS_FLAG_OR_ERROR, 0x027E, _XLS_RUN})
_SMALL_AREA, _LONG_RUN = 5000, 100
_REPEATED = re.compile(rb"""\stable:number-rows-repeated\s*=\s*["']\s*\d+\s*["']""")
_PASSWORD = "the workbook has a password; save a copy without one"
_TWO_WORDS = struct.Struct("<HH")


def check_workbook_limits(data: bytes) -> tuple[dict[str, list[Merge]], dict[str, Cells]]:
    """Refuse a workbook that is too large before unpacking it.

    Returns, by sheet, what the reader doesn't report: an ods file's merges, and errors and unworked formulas.
    """
    _, merges, faulty, _ = _look_over(data)
    return merges, faulty


def _look_over(data: bytes) -> tuple[bytes, dict[str, list[Merge]], dict[str, Cells], dict[str, _Filled]]:
    """First comes the workbook to give the reader, and last where the cells of its nearly blank sheets are."""
    if not data.startswith(b"PK"):
        data, errors, filled = _measure_xls(data)
        return data, {}, errors, filled
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > limits.UNPACKED_BYTES:
            limit = limits.UNPACKED_BYTES // MEGABYTE
            raise Unreadable(f"the workbook unpacks to more than the limit of {limit} MB; save it as CSV")
        document = _OpenDocument()
        faulty, filled, changed = document.errors, document.filled, {}
        tabs = cache(partial(_xlsx_tabs, archive))
        for part in parts:
            name = PurePosixPath(part.filename).name
            with archive.open(part) as stream:
                if part.filename == "content.xml":
                    document.read(stream)
                    if document.gaps:
                        changed[part.filename] = document.closed_up(archive.read(part))
                    continue
                cells, is_sparse = _measure_xlsx(stream, partial(_tab_in, archive, name))
            if cells and name in tabs():
                faulty[tabs()[name]] = cells
            if is_sparse and name in tabs():
                changed[part.filename], filled[tabs()[name]] = _closed_up(archive.read(part))
        return _with_parts(archive, changed) if changed else data, document.merges, faulty, filled


def _error(text: str) -> str:
    return text if text in _ERRORS.values() else "#VALUE!"


def _xlsx_tabs(archive: zipfile.ZipFile) -> dict[str, str]:
    """The name of each sheet, by the file that holds it."""
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    files = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {files[link]: sheet.attrib["name"] for sheet in sheets for key, link in sheet.items() if key.endswith("}id")}


def _tab_in(archive: zipfile.ZipFile, part: str) -> str:
    return _xlsx_tabs(archive).get(part, part)


def _check_area(rows: int, columns: int, earlier_cells: int = 0) -> None:
    limits.check_shape(rows, columns)
    if earlier_cells + rows * columns > limits.WORKBOOK_CELLS:
        raise Unreadable(f"the workbook spans more than the limit of {limits.WORKBOOK_CELLS:,} cells; save it as CSV")


def _check_reach(tab: Callable[[], str], cell: tuple[int, int], rows: int, columns: int, earlier: int = 0) -> None:
    """`cell` is the one that has made the sheet so large."""
    try:
        _check_area(rows, columns, earlier)
    except Unreadable as error:
        where = f"cell {_cell_name(*cell)} of the sheet “{tab()}”"
        raise Unreadable(f"{error}. It reaches {where}; if that is a stray, delete it") from None


def _measure_xls(data: bytes) -> tuple[bytes, dict[str, Cells], dict[str, _Filled]]:
    """All of an xls file's sheets are held at once."""
    with olefile.OleFileIO(io.BytesIO(data)) as container:
        if container.exists("EncryptedPackage"):
            raise Unreadable(_PASSWORD)
        if container.exists("WordDocument"):
            raise Unreadable("the file is a Word document; copy its table into a spreadsheet and import that")
        stream = "Workbook" if container.exists("Workbook") else "Book"
        records = container.openstream(stream).read()
    filled: dict[str, _Filled] = defaultdict(_Filled)
    # Where each cell's record gives its row.
    written: dict[str, list[int]] = defaultdict(list)
    at = earlier_cells = rows = columns = 0
    # Each sheet's name, by where its records start.
    names: dict[int, str] = {}
    errors: dict[str, Cells] = defaultdict(lambda: defaultdict(dict))
    tab, old_format = "", records[4:6] != b"\x00\x06"
    while at + 8 <= len(records):
        kind, length = _TWO_WORDS.unpack_from(records, at)
        if kind == _XLS_PASSWORD:
            raise Unreadable(_PASSWORD)
        if kind == _XLS_NAME:
            names[int.from_bytes(records[at + 4 : at + 8], "little")] = _xls_name(
                records[at + 10 : at + 4 + length], old_format
            )
        elif kind == _XLS_SHEET:
            tab = names.get(at, tab)
            earlier_cells, rows, columns = earlier_cells + rows * columns, 0, 0
        elif kind in _XLS_CELLS:
            row, column = _TWO_WORDS.unpack_from(records, at + 4)
            if kind == _XLS_FLAG_OR_ERROR and records[at + 11]:
                errors[tab][row][column] = _error(_ERRORS.get(records[at + 10], ""))
            elif kind == _XLS_FORMULA and records[at + 10] == 2 and records[at + 16 : at + 18] == b"\xff\xff":
                errors[tab][row][column] = _error(_ERRORS.get(records[at + 12], ""))
            # A run has six bytes for each number, and six for where it starts and ends.
            end = column + (length // 6 - 1 if kind == _XLS_RUN else 1)
            filled[tab].add_block(range(row, row + 1), range(column, end))
            written[tab].append(at + 4)
            if row >= rows or end > columns:
                rows, columns = max(rows, row + 1), max(columns, end)
                _check_reach(partial(str, tab), (row, end - 1), rows, columns, earlier_cells)
        at += 4 + length
    sparse = [(own, written[tab]) for tab, own in filled.items() if own.strays]
    return _xls_closed_up(data, stream, records, sparse) if sparse else data, errors, filled


def _xls_name(written: bytes, old_format: bool) -> str:
    """Its length comes first and then, since Excel 97, whether a letter takes two bytes."""
    if old_format:
        return written[1:].decode("cp1252", "replace")
    return written[2:].decode("utf-16-le" if written[1] & 1 else "latin-1")


def _measure_xlsx(stream: IO[bytes], tab: Callable[[], str]) -> tuple[Cells, bool]:
    """Its faulty cells, and whether it is nearly all blank."""
    faulty: Cells = defaultdict(dict)
    rows = columns = count = 0
    tail = b""
    while chunk := stream.read(MEGABYTE):
        if found := _FILLED_CELL.findall(tail + chunk):
            rows = max(rows, *map(int, {row for _, row in found}))
            across = {letters: _column(letters[-5:]) for letters in {letters for letters, _ in found}}
            columns, count = max(columns, *across.values()), count + len(found)
            if rows > limits.ROWS or columns > limits.COLUMNS or rows * columns > limits.WORKBOOK_CELLS:
                _, row, column = max((int(row) * across[at], int(row), across[at]) for at, row in found)
                if columns > limits.COLUMNS:
                    column, row = max((across[at], int(row)) for at, row in found)
                _check_reach(tab, (row - 1, column - 1), rows, columns)
        for letters, row in _UNWORKED_CELL.findall(tail + chunk) if b"<f" in chunk else ():
            faulty[int(row) - 1][_column(letters) - 1] = UNWORKED
        for letters, row, text in (
            _ERROR_CELL.findall(tail + chunk) if re.search(rb"t=[\"']e[\"']", tail + chunk) else ()
        ):
            faulty[int(row) - 1][_column(letters) - 1] = _error(text.decode(errors="replace"))
        # Enough for a cell with the longest formula that a spreadsheet allows.
        tail = chunk[-20_000:]
    return faulty, rows * columns > max(_SMALL_AREA, 8 * count)


class _OpenDocument:
    """An ods file can repeat one cell a million times in a few bytes, and the reader misses merges and errors."""

    def __init__(self) -> None:
        self.merges: dict[str, list[Merge]] = defaultdict(list)
        self.errors: dict[str, Cells] = defaultdict(dict)
        self.filled: dict[str, _Filled] = defaultdict(_Filled)
        # The blank rows that are repeated before a filled one: where each is written, and what it stands for.
        self.gaps: list[tuple[str, int, range]] = []
        self.blank: list[tuple[str, int, range]] = []
        self.tab = ""
        # The columns of the cell being read, if its text may be an error.
        self.formula = range(0)
        self.row = self.next_row = self.column = self.width = self.earlier_cells = self.cells = 0

    def read(self, stream: IO[bytes]) -> None:
        self.parser = parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = self.start, self.text
        parser.ParseFile(stream)

    def closed_up(self, content: bytes) -> bytes:
        """With one blank row in place of each long run of them."""
        pieces, at = [], 0
        for _, start, _ in self.gaps:
            end = content.index(b">", start)
            pieces += [content[at:start], _REPEATED.sub(b"", content[start:end])]
            at = end
        for tab in {tab for tab, _, _ in self.gaps}:
            real = self.filled[tab].real_rows
            edges = [0, *(edge for own, _, rows in self.gaps if own == tab for edge in (rows.start + 1, rows.stop))]
            for first, stop in zip(edges[::2], [*edges[1::2], max(self.filled[tab].rows) + 1], strict=True):
                real += range(first, stop)
        return b"".join([*pieces, content[at:]])

    def text(self, text: str) -> None:
        if self.formula and re.fullmatch(r"#[A-Z/0]+[!?]|#N/A|Err:\d+", text):
            _check_area(self.next_row, self.formula.stop)
            for row in range(self.row, self.next_row):
                self.errors[self.tab].setdefault(row, {}).update(dict.fromkeys(self.formula, _error(text)))

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        def count(name: str) -> int:
            return max(1, int(attributes.get(f"table:number-{name}", 1)))

        if tag == "table:table":
            self.tab, self.next_row, self.width = attributes.get("table:name", ""), 0, 0
            self.earlier_cells, self.blank = self.cells, []
        elif tag == "table:table-row":
            self.row, self.next_row, self.column = self.next_row, self.next_row + count("rows-repeated"), 0
            if self.next_row - self.row > _LONG_RUN:
                self.blank.append((self.tab, self.parser.CurrentByteIndex, range(self.row, self.next_row)))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if (down := count("rows-spanned")) > 1:
                self.merges[self.tab].append(((self.row, self.column), (self.row + down - 1, self.column)))
            first, self.column = self.column, self.column + count("columns-repeated")
            may_fail = "table:formula" in attributes or attributes.get("calcext:value-type") == "error"
            self.formula = range(first, self.column if may_fail else first)
            if "office:value-type" in attributes:
                self.width = max(self.width, self.column)
                # All of an ods file's sheets are held at once.
                self.cells = self.earlier_cells + self.next_row * self.width
                reach = self.next_row - 1, self.column - 1
                _check_reach(partial(str, self.tab), reach, self.next_row, self.width, self.earlier_cells)
                self.gaps += [gap for gap in self.blank if gap[2].start < self.row]
                self.blank = []
                self.filled[self.tab].add_block(range(self.row, self.next_row), range(first, self.column))
        elif tag == "text:s" and int(attributes.get("text:c", 1)) > limits.CELL_LENGTH:
            raise Unreadable(f"a cell is longer than the limit of {limits.CELL_LENGTH:,} characters; shorten it")
