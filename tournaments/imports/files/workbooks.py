"""xlsx, xls and ods workbooks."""

import datetime
import io
import struct
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from itertools import chain
from typing import Any
from xml.parsers import expat

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tournaments.imports.files import limits
from tournaments.imports.files.limits import Unreadable
from tournaments.imports.files.sources import Computed, Row, Sheet
from tournaments.imports.files.workbook_limits import Cells, Merge, check_workbook_limits

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError, OSError, EOFError, RuntimeError)


def workbook_sheets(data: bytes) -> list[Sheet]:
    with _opening():
        merges, faulty = check_workbook_limits(data)
        book = _Book(CalamineWorkbook.from_filelike(io.BytesIO(data)), merges, faulty)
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
            isinstance(error, (*_DAMAGE, ValueError, SyntaxError, OverflowError, LookupError, struct.error))
            or type(error).__name__ == "PanicException"
        ):
            raise Unreadable(
                "the workbook is damaged, or is not xlsx, xls or ods; open it and save it again as xlsx or CSV"
            ) from None
        raise


class _Book:
    def __init__(self, workbook: CalamineWorkbook, merges: dict[str, list[Merge]], faulty: dict[str, Cells]) -> None:
        self.workbook, self.merges, self.faulty = workbook, merges, faulty
        self.loaded: CalamineSheet | None = None

    def rows(self, tab: str) -> Iterator[Row]:
        with _opening():
            if self.loaded is None or self.loaded.name != tab:
                self.loaded = None
                self.loaded = self.workbook.get_sheet_by_name(tab)
            sheet = self.loaded
            faulty = self.faulty.get(tab, {})
            if sheet.end is None:
                return
            limits.check_shape(sheet.end[0] + 1, sheet.end[1] + 1)
            # A cell merged downward holds for each of its rows. One merged sideways is a title, and is said once.
            merged = defaultdict(list)
            for (top, left), (bottom, _) in self.merges.get(tab) or sheet.merged_cell_ranges or ():
                merged[top].append((left, bottom))
            # The reader stops at the last row that has a value.
            below: list[list[Any]] = [[]] * (max(faulty, default=0) - sheet.end[0])
            running: dict[int, tuple[str, int]] = {}
            for index, values in enumerate(chain(sheet.iter_rows(), below)):
                cells = [""] * (sheet.end[1] + 1 - len(values)) + list(map(_text, values))
                for column, text in faulty[index].items() if index in faulty else ():
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = text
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
