import datetime
import io
import zipfile

import pytest
import xlwt
from odf import opendocument, table, text

from tests.support.leagues import figures, venue
from tests.support.sheets import games, load, refusal, workbook
from tournaments.imports.files import limits
from tournaments.imports.files.encodings import find_encoding
from tournaments.imports.files.formats import read_sheets
from tournaments.imports.files.sources import Source

TEXT = "date,player,place\n2026-03-03,José Núñez,1\n2026-03-03,Bob O’Hara,2\n"
GAME = {"José Núñez": "place 1", "Bob O’Hara": "place 2"}
ROWS = [["date", "player", "place"], [datetime.date(2026, 3, 3), "José Núñez", 1], [None, "Bob O’Hara", 2.0]]


def xls():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Sheet1")
    for r, row in enumerate(ROWS):
        for c, value in enumerate(row):
            sheet.write(r, c, value, xlwt.easyxf(num_format_str="dd/mm/yyyy" if c == 0 else "general"))
    book.save(file)
    return file.getvalue()


def ods(rows, repeated=1):
    """A cell is text, None if a merge covers it, or (text, the rows that it spans)."""
    document, sheet, file = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Sheet1"), io.BytesIO()
    for cells in rows:
        row = table.TableRow(numberrowsrepeated=repeated)
        for cell in cells:
            words, span = cell if isinstance(cell, tuple) else (cell, 1)
            made = table.TableCell(valuetype="string", numberrowsspanned=span) if cell else table.CoveredTableCell()
            made.addElement(text.P(text=words or ""))
            row.addElement(made)
        sheet.addElement(row)
    document.spreadsheet.addElement(sheet)
    document.write(file)
    return file.getvalue()


SAVED_AS = {
    **{name: TEXT.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252", "mac_roman")},
    **{f"separator {mark!r}": TEXT.replace(",", mark) for mark in (";", "\t", "|", ", ")},
    **{f"line end {end!r}": TEXT.replace("\n", end) for end in ("\r", "\r\n", "\r\r\n")},
    "sep line": "sep=:\n" + TEXT.replace(",", ":"),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in TEXT.splitlines()),
    "html": "<table>" + "".join(f"<tr><td>{line.replace(',', '<td>')}" for line in TEXT.splitlines()),
    "xlsx": workbook({"Sheet1": ROWS}),
    "xls": xls(),
    "ods": ods(line.split(",") for line in TEXT.splitlines()),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_however_a_sheet_is_saved_it_gives_the_same_game(league, how):
    load(league, SAVED_AS[how])
    assert games(league) == {"2026-03-03 Home 1": GAME}


@pytest.mark.parametrize(
    ("setting", "encoding", "names"),
    [
        ("cp1250", "cp1250", ["Łukasz Wałęsa", "Żaneta"]),
        ("cp1250", "utf-16", ["Łukasz Wałęsa", "Żaneta"]),
        ("", "cp1251", ["Иван Петров", "Ольга Смирнова", "Сергей Иванов"]),
        ("", "cp1252", ["Zoë", "Ann Lee"]),
    ],
)
def test_another_code_page_is_read_and_named(league, setting, encoding, names):
    league.code_page = setting
    league.save()
    outcome = load(league, "\n".join(["player", *names]).encode(encoding), "players")
    assert {player.name for player in league.player_set.all()} == set(names)
    assert any("doesn't state its encoding" in line for line in outcome.warnings) == (encoding != "utf-16")


def test_the_warning_shows_a_name_as_read_however_far_down_it_is():
    data = b"Ann Lee\n" * 200_000 + "Wałęsa\n".encode("cp1250")
    assert "“Wa³êsa”" in find_encoding(data).doubt


def test_a_stray_zero_byte_does_not_change_the_encoding():
    assert find_encoding("player\nŁu\0kasz\n".encode()).name == "utf-8-sig"


def test_rows_added_in_another_encoding_are_read(league):
    outcome = load(league, "player\nJosé\n".encode() + "Zoë\n".encode("cp1252"), "players")
    assert {player.name for player in league.player_set.all()} == {"José", "Zoë"}
    assert "mixes UTF-8" in outcome.warnings[0]


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("Spring, week 2, The Anchor\nName;Prize\nLee, Ann;12,50\n", ";"),
        ("Lee, Ann;1;12,50\nBob;2;\nCy;3;5\n", ";"),
        ('Ann,1,"Bob; Cy"\nBob,2,\n', ","),
        ("player\nLee, Ann\nOrr, Bob\n", "\t"),
    ],
)
def test_the_separator_is_told_from_marks_inside_cells(text, separator):
    assert read_sheets(Source("sheet.csv", text.encode()))[0].separator == separator


def test_a_given_encoding_settles_a_doubtful_one(league):
    load(league, "player\nDvořák\n".encode("cp1250"), "players", encoding="cp1250")
    assert league.player_set.get().name == "Dvořák"


@pytest.mark.parametrize(
    "content",
    [
        workbook({"Sheet1": [["place", "player"], [1, "Ann"], [None, "Bob"], [3, "Cy"]]}, merged=["A2:A3"]),
        ods([["place", "player"], [("1", 2), "Ann"], [None, "Bob"], ["3", "Cy"]]),
    ],
    ids=["xlsx", "ods"],
)
def test_a_merged_cell_holds_for_each_of_its_rows(league, content):
    load(league, content, name="2026-03-03.xlsx")
    assert figures(league) == {"Ann": 140, "Bob": 140, "Cy": 110}


def test_rows_keep_their_numbers_when_the_table_starts_lower_down(league):
    rows = [[], [], [None, "date", "player", "place"], [None, "2026-03-03", "Ann", "late"]]
    assert "row 4, column place (Ann)" in refusal(league, workbook({"Sheet1": rows}))


def test_a_number_cell_is_never_ambiguous(league):
    load(league, workbook({"Sheet1": [["date", "player", "points"], ["2026-03-03", "Ann", 1.125]]}))
    assert games(league)["2026-03-03 Home 1"] == {"Ann": "place 1, points 1.125"}


def test_a_workbook_may_have_a_sheet_for_each_venue(league):
    sheets = {"The Anchor": ROWS, "Café Noir": ROWS, "Standings": [["Name", "Points"], ["Ann", 9]], "Old": ROWS}
    outcome = load(league, workbook(sheets, hidden=["Old"]))
    assert games(league) == {"2026-03-03 The Anchor 1": GAME, "2026-03-03 Café Noir 1": GAME}
    assert [("Standings" in line, "hidden" in line) for line in outcome.warnings] == [(True, False), (False, True)]


def test_a_workbook_may_have_a_sheet_for_each_night(league):
    venue(league)
    rows = [row[1:] for row in ROWS]
    load(league, workbook({"3.4.2026": rows, "Fri 17.4.2026": rows, "Apr 24": rows}), name="spring 2026.xlsx")
    assert set(games(league)) == {f"2026-04-{day} The Anchor 1" for day in ("03", "17", "24")}


def test_a_quote_that_swallows_later_rows_is_refused(league):
    assert "row 2 has a quotation mark" in refusal(league, 'date,player,place,note\n2026-03-03,Ann,1,"late\n,Bob,2,\n')
    load(league, 'date,player,place,note\n2026-03-03,Ann,1,"late,\nvery"\n,Bob,2,\n')
    assert figures(league) == {"Ann": 140, "Bob": 120}


def bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "x")
        archive.infolist()[0].file_size = limits.UNPACKED_BYTES + 1
    return file.getvalue()


def far_corner():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", '<c r="A1"><v>1</v></c><c r="ZZ1000000"><v>1</v></c>')
    return file.getvalue()


def sparse_xls(sheets, last_column):
    book, file = xlwt.Workbook(), io.BytesIO()
    for number in range(sheets):
        sheet = book.add_sheet(f"Sheet{number}")
        sheet.write(0, 0, "player")
        # Neighbouring numbers are saved as one run.
        for column in range(last_column):
            sheet.write(59_999, column, 1)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"player\n" + b"a\n" * (limits.ROWS + 1), "more rows than the limit of 2,000,000"),
        (lambda: "player" + ",x" * limits.COLUMNS, "more columns than the limit of 1,000"),
        (lambda: "player\n" + "a" * (limits.CELL_LENGTH + 1), "limit of 10,000 characters"),
        (lambda: "player\n" + "a" * 200_000, "limit of 10,000 characters"),
        (lambda: "player\n" + "," * 2_000_000, "limit of 1,000,000 characters"),
        (bomb, "unpacks to more than the limit of 600 MB"),
        (far_corner, "limit of 12,000,000 cells"),
        (lambda: ods([["a"] * 20], repeated=1_000_000), "limit of 12,000,000 cells"),
        (lambda: sparse_xls(1, 201), "limit of 12,000,000 cells"),
        (lambda: sparse_xls(3, 70), "limit of 12,000,000 cells"),
        (lambda: SAVED_AS["xlsx"][:900], "damaged"),
        (lambda: SAVED_AS["xls"][:900], "damaged"),
        (lambda: b"%PDF-1.7", "a PDF"),
        (lambda: b"\n ,\n", "empty"),
    ],
)
def test_a_file_past_a_limit_or_of_no_use_is_refused_by_name(league, make, cause):
    message = refusal(league, make())
    assert message.startswith("sheet.csv: ")
    assert cause in message
