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
from xml.parsers import expat

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tournaments.imports.files import limits
from tournaments.imports.files.limits import Unreadable
from tournaments.imports.files.sources import Computed, Row, Sheet
from tournaments.imports.files.stray_cells import _Filled
from tournaments.imports.files.workbook_limits import Cells, Merge, _look_over

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError, OSError, EOFError, RuntimeError)


def workbook_sheets(data: bytes) -> list[Sheet]:
    with _opening():
        data, merges, faulty, filled = _look_over(data)
        book = _Book(CalamineWorkbook.from_filelike(io.BytesIO(data)), merges, faulty, filled)
        return [
            Sheet(
                partial(book.rows, tab.name),
                tab.name,
                hidden=tab.visible != SheetVisibleEnum.Visible,
                strays=filled[tab.name].strays if tab.name in filled else (),
            )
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
    def __init__(
        self,
        workbook: CalamineWorkbook,
        merges: dict[str, list[Merge]],
        faulty: dict[str, Cells],
        filled: dict[str, _Filled],
    ) -> None:
        self.workbook, self.merges, self.faulty, self.filled = workbook, merges, faulty, filled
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
            running: dict[int, tuple[str, int]] = {}
            for index, cells in _in_place(sheet, self.filled.get(tab, _Filled()), faulty):
                for column, text in faulty[index].items() if index in faulty else ():
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = text
                filled = bool("".join(cells).strip())
                for column, (text, bottom) in running.items():
                    if index <= bottom:
                        cells += [""] * (column + 1 - len(cells))
                        cells[column] = text
                running |= {left: (cells[left], bottom) for left, bottom in merged.get(index, ()) if left < len(cells)}
                if filled:
                    limits.check_row(index + 1, cells)
                    yield index + 1, cells


def _in_place(sheet: CalamineSheet, filled: _Filled, faulty: Cells) -> Iterator[tuple[int, list[str]]]:
    """Each row's index and cells, where they were before any blank ones were taken out."""
    index, width = -1, (sheet.end or (0, 0))[1] + 1
    for at, values in enumerate(sheet.iter_rows()):
        index = filled.real_rows[at] if filled.real_rows else at
        cells = [""] * (width - len(values)) + list(map(_text, values))
        if filled.real_columns:
            texts = {column: text for column, text in zip(filled.real_columns, cells, strict=False) if text}
            cells = [texts.get(column, "") for column in range(max([width - 1, *texts]) + 1)]
        yield index, cells
    # The reader stops at the last row that has a value.
    yield from ((row, [""] * width) for row in sorted(faulty) if row > index)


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
