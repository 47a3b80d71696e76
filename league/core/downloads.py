"""Tables as CSV and xlsx files, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import IO, Any

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from league.core.errors import Refused
from league.core.fixed_point import exact, plain
from league.core.tabular import Cell, guard

FORMATS = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
XLSX_ROWS = 1_048_576
_ROWS_MEASURED = 200
# A workbook reads _x0041_ as an escaped "A".
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_ORDINARY = re.compile(r"[^\W_][^_\x00-\x1f]*")

Rows = Iterable[Sequence[Cell]]


def download(
    filename_stem: str, header: Sequence[str], rows: Rows, format: str, *, rounded: bool = True
) -> HttpResponse:
    """`format` is a key of `FORMATS`. Figures have at most two decimals, unless `rounded` is off."""
    content = io.BytesIO()
    write_table(content, header, rows, format, rounded=rounded)
    name = f"{slugify(filename_stem, allow_unicode=True) or 'table'}.{format}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content.getvalue(), content_type=FORMATS[format], headers=headers)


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


def _write_xlsx(file: IO[bytes], header: Sequence[str], rows: Rows, rounded: bool) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    rest = iter(rows)
    first = list(islice(rest, _ROWS_MEASURED))
    for position, column in enumerate(zip(header, *first, strict=True), 1):
        longest = max(len(str(cell or "")) for cell in column)
        sheet.column_dimensions[get_column_letter(position)].width = min(longest + 3, 50)
    sheet.freeze_panes = "A2"
    headings = [_text_cell(sheet, heading) for heading in header]
    for heading in headings:
        heading.font = Font(bold=True)
    sheet.append(headings)
    for row in islice(chain(first, rest), XLSX_ROWS - 1):
        sheet.append([_xlsx_value(sheet, cell, rounded) for cell in row])
    # Saving is also what removes the library's temporary file.
    book.save(file)
    if next(rest, None) is not None:
        raise Refused(f"An xlsx sheet holds {XLSX_ROWS:,} rows, and this table has more. Choose CSV.")


def _xlsx_value(sheet: Any, cell: Cell, rounded: bool) -> Any:
    if isinstance(cell, str):
        # A cell object for each ordinary name would slow a large export.
        return cell if _ORDINARY.fullmatch(cell) else _text_cell(sheet, cell) if cell else None
    return Decimal(plain(cell)) if rounded and isinstance(cell, Decimal) else cell


def _text_cell(sheet: Any, text: str) -> Any:
    if text.startswith(("'", '="')):
        # The imports take a guard, or a clock's ="…" wrapping, off any cell. These would lose part of their own text.
        text = guard(text)
    cell = WriteOnlyCell(sheet, _LOOKS_ESCAPED.sub("_x005F_", ILLEGAL_CHARACTERS_RE.sub("", text)))
    # The library would store "=A1" as a formula and "#N/A" as an error.
    cell.data_type = "s"
    if guard(text) != text:
        # Keeps it text after someone edits the cell.
        cell.quotePrefix = True
    return cell
