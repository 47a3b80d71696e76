import datetime
import io
from decimal import Decimal

import pytest
from openpyxl import load_workbook
from python_calamine import CalamineWorkbook

from league.core import downloads
from league.core.downloads import download
from league.core.errors import Refused

ROW = ["=Ace=", "Zoë", Decimal("-1.005"), 7, datetime.date(2026, 3, 3), None]


def test_csv_guards_text_but_not_negative_numbers():
    response = download('March "final"\r\n', list("abcdef"), [ROW], "csv")
    assert response.content.decode("utf-8-sig") == "a,b,c,d,e,f\r\n'=Ace=,Zoë,-1.01,7,2026-03-03,\r\n"
    assert response["Content-Disposition"] == 'attachment; filename="march-final.csv"'


def test_xlsx_holds_text_numbers_and_dates_as_such():
    content = download("x", list("abcdef"), [ROW], "xlsx", rounded=False).content
    cells = load_workbook(io.BytesIO(content)).active[2]
    assert [cell.data_type for cell in cells[:5]] == ["s", "s", "n", "n", "d"]
    assert [cell.value for cell in cells[:4]] == ["=Ace=", "Zoë", -1.005, 7]


def test_xlsx_text_comes_back_unchanged():
    texts = ["#N/A", "+1", "007", "a_x0041_b", "@home"]
    content = download("x", texts, [texts], "xlsx").content
    assert CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0).to_python() == [texts, texts]


def test_a_table_too_long_for_a_workbook_is_refused(monkeypatch):
    monkeypatch.setattr(downloads, "XLSX_ROWS", 300)
    download("x", ["n"], [[1]] * 299, "xlsx")
    with pytest.raises(Refused, match="Choose CSV"):
        download("x", ["n"], [[1]] * 300, "xlsx")


def test_no_text_can_break_a_workbook():
    texts = ["A\uffffnn", "B\ufffeob\x00\x0b", "C\ud800y", "<r><t>Di</t>&</r>", " Ed \U0001f0a1"]
    content = download("x", list("abcde"), [texts], "xlsx").content
    read = [cell.value for cell in load_workbook(io.BytesIO(content)).active[2]]
    assert read == ["Ann", "Bob", "Cy", *texts[3:]]
