"""Tables as CSV and xlsx files, in which text stays text."""

import csv
import datetime
import io
import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import IO, Any

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from xlsxwriter import Workbook

from league.core.errors import Refused
from league.core.fixed_point import exact, plain
from league.core.tabular import Cell, guard

FORMATS = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
XLSX_ROWS = 1_048_576
_ROWS_MEASURED = 200
_ROWS_AT_ONCE = {"csv": 20_000, "xlsx": 5_000}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Rows = Iterable[Sequence[Cell]]


def download(
    filename_stem: str, header: Sequence[str], rows: Rows, format: str, *, rounded: bool = True
) -> HttpResponse:
    """`format` is a key of `FORMATS`. Figures have at most two decimals, unless `rounded` is off."""
    content = io.BytesIO()
    write_table(content, header, rows, format, rounded=rounded)
    return HttpResponse(content.getvalue(), headers=_attachment_headers(filename_stem, format))


def _attachment_headers(filename_stem: str, format: str) -> dict[str, str | None]:
    name = f"{slugify(filename_stem, allow_unicode=True) or 'table'}.{format}"
    return {"Content-Disposition": content_disposition_header(True, name), "Content-Type": FORMATS[format]}


def write_table(file: IO[bytes], header: Sequence[str], rows: Rows, format: str, *, rounded: bool = True) -> None:
    if format not in FORMATS:
        raise Refused(f"There is no format “{format}”. Formats: {', '.join(FORMATS)}.")
    if format == "xlsx":
        _write_xlsx(file, header, rows, rounded)
        return
    # Without the byte order mark, Excel would read accents in the computer's own code page.
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    try:
        csv.writer(text).writerows(csv_rows(header, rows, rounded=rounded))
    finally:
        text.detach()


def csv_rows(header: Sequence[str], rows: Rows, *, rounded: bool = True) -> Iterable[list[Any]]:
    figure = plain if rounded else _unmistakable
    for row in chain([header], rows):
        yield [guard(c) if isinstance(c, str) else figure(c) if isinstance(c, Decimal) else c for c in row]


def _unmistakable(figure: Decimal) -> str:
    """1.234 could be read as a thousand and more, so it leaves as 1.2340."""
    text = exact(figure)
    return f"{text}0" if len(text.partition(".")[2]) == 3 else text


def _is_long(rows: int, format: str) -> bool:
    """Whether writing so many would take a request more than about half a second."""
    return rows > _ROWS_AT_ONCE[format]


def _reporting(rows: Rows, report: Callable[[int], None]) -> Rows:
    for done, row in enumerate(rows):
        if not done % 500:
            report(done)
        yield row


def _write_xlsx(file: IO[bytes], header: Sequence[str], rows: Rows, rounded: bool) -> None:
    """Row by row through a temporary file, so that the table is never held in memory."""
    with tempfile.TemporaryDirectory() as folder:
        book = Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        sheet = _Sheet(book, rounded)
        rest = iter(rows)
        first = list(islice(rest, _ROWS_MEASURED))
        for position, column in enumerate(zip(header, *first, strict=True)):
            sheet.cells.set_column(position, position, min(max(len(str(cell or "")) for cell in column) + 3, 50))
        sheet.cells.freeze_panes(1, 0)
        for position, heading in enumerate(header):
            sheet.write_text(0, position, heading, sheet.bold)
        for number, row in enumerate(chain(first, rest), 1):
            if number == XLSX_ROWS:
                raise Refused(f"An xlsx sheet holds {XLSX_ROWS:,} rows, and this table has more. Choose CSV.")
            sheet.write_row(number, row)
        book.close()


class _Sheet:
    def __init__(self, book: Workbook, rounded: bool) -> None:
        self.cells, self.rounded = book.add_worksheet("Sheet1"), rounded
        self.bold, self.date = book.add_format({"bold": True}), book.add_format({"num_format": "yyyy-mm-dd"})
        # Keeps a cell text after someone edits it.
        self.quoted = book.add_format({"quote_prefix": True})

    def write_row(self, row: int, cells: Sequence[Cell]) -> None:
        for column, cell in enumerate(cells):
            if cell is None or cell == "":
                continue
            if isinstance(cell, str):
                self.write_text(row, column, cell)
            elif isinstance(cell, datetime.date):
                self.cells.write_datetime(row, column, cell, self.date)
            elif isinstance(cell, bool):
                self.cells.write_boolean(row, column, cell)
            else:
                rounds = self.rounded and isinstance(cell, Decimal)
                self.cells.write_number(row, column, Decimal(plain(cell)) if rounds else cell)

    def write_text(self, row: int, column: int, text: str, style: Any = None) -> None:
        text = _NOT_IN_XML.sub("", text)
        if text.startswith(("'", '="')):
            # The imports take a guard, or a clock's ="…" wrapping, off any cell. These would lose part of their text.
            text = guard(text)
        style = style or (self.quoted if guard(text) != text else None)
        if text.startswith("<r>") and text.endswith("</r>"):
            # The library would take it for its own markup, and write it unescaped.
            self.cells.write_rich_string(row, column, text[0], text[1], text[2:])
        else:
            self.cells.write_string(row, column, text, style)
