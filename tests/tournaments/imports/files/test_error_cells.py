"""A spreadsheet's errors, which the workbook reader gives as blanks."""

import io
import struct

import pytest
import xlwt
from odf import opendocument, table, text

from tests.support.sheets import refusal, workbook
from tournaments.imports.files.formats import read_sheets
from tournaments.imports.files.sources import Source

ROWS = [["player", "place", "prize"], ["Ann", "1", "#N/A"], ["Bob", "#REF!", "5"], ["#NAME?", "#REF!", "#DIV/0!"]]


def xls(formulas=False):
    book, file = xlwt.Workbook(), io.BytesIO()
    book.add_sheet("Empty")
    sheet = book.add_sheet("Żona")
    for r, row in enumerate(ROWS):
        for c, value in enumerate(row):
            if formulas and value == "#REF!":
                sheet.write(r, c, xlwt.Formula("Z9"))
            elif value.startswith("#"):
                sheet.row(r).set_cell_error(c, value.replace("N/A", "N/A!"))
            else:
                sheet.write(r, c, value)
    book.save(file)
    # xlwt gives every formula the result of empty text.
    return file.getvalue().replace(struct.pack("<Q", 0xFFFF000000000003), b"\x02\x00\x17\x00\x00\x00\xff\xff")


def ods():
    document, sheet, file = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Sheet1"), io.BytesIO()
    for cells in ROWS:
        sheet.addElement(row := table.TableRow())
        for value in cells:
            failed = {"formula": "of:=[.Z9]", "stringvalue": ""} if value.startswith("#") else {}
            row.addElement(cell := table.TableCell(valuetype="string", **failed))
            cell.addElement(text.P(text=value))
    document.spreadsheet.addElement(sheet)
    document.write(file)
    return file.getvalue()


@pytest.mark.parametrize("make", [lambda: workbook({"Sheet1": ROWS}), xls, lambda: xls(formulas=True), ods])
def test_an_error_cell_is_refused_as_in_csv(league, make):
    assert [cells for _, cells in read_sheets(Source("a", make()))[-1].rows()] == ROWS
    as_csv = refusal(league, "\n".join(map(",".join, ROWS)), name="2026-03-03")
    assert "row 3, column place (Bob): “#REF!”" in as_csv
    assert "“#N/A” is not a number, but a spreadsheet's error" in as_csv
    assert refusal(league, make(), name="2026-03-03") == as_csv
