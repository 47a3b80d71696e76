"""A cell far from the rest is named, and the blank cells in between are never handed to the reader."""

import datetime
import io

import pytest
import xlwt
from odf import opendocument, table, text
from openpyxl import load_workbook
from python_calamine import CalamineWorkbook

from tests.support.sheets import load, places, refusal, workbook
from tournaments.imports.files.formats import read_sheets
from tournaments.imports.files.sources import UNWORKED, Source
from tournaments.imports.files.workbook_limits import _look_over

ROWS = [["date", "player", "place"], ["2026-03-03", "Ann", "1"], ["2026-03-03", "Bob", "2"]]


def xlsx(cells, rows=ROWS, merged=()):
    book, file = load_workbook(io.BytesIO(workbook({"March": rows}, merged))), io.BytesIO()
    for address, value in cells.items():
        book.active[address] = value
    book.save(file)
    return file.getvalue()


def xls():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("March")
    for r, row in enumerate(ROWS):
        for c, value in enumerate(row):
            sheet.write(r, c, value)
    sheet.write(65_535, 10, "x")
    book.save(file)
    return file.getvalue()


def ods():
    document, sheet, file = opendocument.OpenDocumentSpreadsheet(), table.Table(name="March"), io.BytesIO()
    for cells, repeated in (*((row, 1) for row in ROWS), ([""], 1_048_572), ([*[""] * 10, "x"], 1)):
        sheet.addElement(row := table.TableRow(numberrowsrepeated=repeated))
        for words in cells:
            row.addElement(cell := table.TableCell(valuetype="string") if words else table.TableCell())
            cell.addElement(text.P(text=words))
    document.spreadsheet.addElement(sheet)
    document.write(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "row"), [(lambda: xlsx({"K1048576": "x"}), 1_048_576), (ods, 1_048_576), (xls, 65_536)]
)
def test_a_stray_cell_is_named_and_costs_no_blank_cells(league, make, row):
    data = make()
    assert CalamineWorkbook.from_filelike(io.BytesIO(_look_over(data)[0])).get_sheet_by_index(0).height <= 5
    [sheet] = read_sheets(Source("march", data))
    assert [(number, "".join(cells), cells[10:]) for number, cells in sheet.rows()][-1] == (row, "x", ["x"])
    assert f"cell K{row} is far from the rest" in " ".join(load(league, data).warnings)
    assert places(league) == {"2026-03-03 Home 1": "Ann 1, Bob 2"}


def test_everything_in_a_nearly_blank_sheet_stays_where_it_was():
    rows = [[], [None, "date", None, "player"], [None, datetime.date(2026, 3, 3), None, "Ann"], [None] * 3 + ["Bob"]]
    data = xlsx({"D9000": "Cy", "F9000": "#N/A", "GZ3": 7, "B20000": "=1+1"}, rows, ["B3:B4"])
    [sheet] = read_sheets(Source("march", data))
    assert {(number, at): cell for number, cells in sheet.rows() for at, cell in enumerate(cells) if cell} == {
        **{(2, 1): "date", (2, 3): "player", (3, 1): "2026-03-03", (3, 3): "Ann", (3, 207): "7"},
        **{(4, 1): "2026-03-03", (4, 3): "Bob", (9000, 3): "Cy", (9000, 5): "#N/A", (20000, 1): UNWORKED},
    }
    assert sheet.strays == ["D9000", "B20000", "GZ3"]


@pytest.mark.parametrize("cell", ["XFD1", "Z1048576"])
def test_a_stray_beyond_the_limits_is_named_too(league, cell):
    assert f"cell {cell} of the sheet “March”" in refusal(league, xlsx({cell: "x"}))


@pytest.mark.parametrize("last", ['2026-03-03,"Bob,2\n', '"2026-03-03,Bob,2', '2026-03-03,Bob,"2\r\n'])
def test_a_quote_left_open_on_the_last_row_is_named(league, last):
    assert "row 3 has a quotation mark" in refusal(league, f"date,player,place\n2026-03-03,Ann,1\n{last}")
