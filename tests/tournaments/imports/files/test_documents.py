"""Markdown, web pages, and files that hold no table."""

import gzip

import pytest

from tests.support.sheets import games, refusal, sample
from tournaments.imports.files.archives import pack
from tournaments.imports.files.formats import read_sheets
from tournaments.imports.files.sources import Source, Title


def rows(text):
    """A title is given with its level."""
    (sheet,) = read_sheets(Source("file", text.encode()))
    return [(cells[0].level, cells[0]) if isinstance(cells[0], Title) else cells for _, cells in sheet.rows()]


def test_markdown_gives_titles_and_plain_cells():
    text = '---\ndate: "2026-03-09"\ndraft: no\n---\n## Stud ##\n'
    text += "| # | Player |\n|:-:|--|\n| 1 | **[Ann](a.md)** |\n|| _b_\\|c |"
    assert rows(text) == [(0, "2026-03-09"), (2, "Stud"), ["#", "Player"], ["1", "Ann"], ["", "_b_|c"]]


def test_a_table_without_outer_bars_keeps_its_blank_first_cell():
    assert rows("# | Player\n--|--\n1 | Ann\n | Bob\n") == [["#", "Player"], ["1", "Ann"], ["", "Bob"]]


def test_a_page_gives_titles_and_merged_cells_in_their_columns():
    page = """<h2>Spring <b>league</b></h2><nav>Home</nav><table><caption>Stud</caption>
        <tr><td rowspan=2>Mar 3<td colspan=2>Ann<td>1<tr><td>Bob<td>x<td>2<tr><td>Mar 4<td>Cy</table>"""
    assert rows(page) == [
        (2, "Spring league"),
        (6, "Stud"),
        ["Mar 3", "Ann", "", "1"],
        ["Mar 3", "Bob", "x", "2"],
        ["Mar 4", "Cy"],
    ]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<th><span class="d-sm-none">#</span><span class="d-none d-sm-block">Position</span>', "Position"),
        ("<th><span>Knockouts</span><span>KO</span>", "Knockouts"),
        ("<th><span>First</span> <span>name</span>", "First name"),
        ("<td><span>Anna</span> <span>A</span>", "Anna A"),
        ('<td><span style="display: none">0003</span>3', "3"),
    ],
)
def test_a_cell_with_two_labels_gives_one(cell, text):
    assert rows(f"<table><tr>{cell}<td>x</table>") == [[text, "x"]]


def test_the_sample_page_has_a_game_under_each_date(league):
    sample(league, "results-page.html")
    assert games(league) == {
        "2026-05-19 Home 1": {"Bob O'Hara": "place 1, prize 40", "Ann Lee": "place 2"},
        "2026-05-26 Home 1": {"José Núñez": "place 1, prize 40", "Ann Lee": "place 2"},
    }


@pytest.mark.parametrize(
    ("content", "what"),
    [
        ('{"games": [{"standings": [3, 1, 2]}]}', "JSON data"),
        ('// 2026\nvar games = [\n{"Ann": 210}]', "a script"),
        ("{init,[ann,bob]}.\n{bust,{bob,ann,false}}.\n", "an Erlang event log"),
        ("Navn   Basis\tPoints\nAnn Lee    10\t 4\nBob   8   2\n".replace("Navn", "Name"), "lined up with spaces"),
        ("Marts\nNavn   Basis  Points\nAnn\t10   4\nBob   8   2\n", "lined up with spaces"),
        ("$2026-03-03\nLate\nTourney\n4 2 1\n", "blocks of player numbers"),
        ("<div><span>Ann</span><span>10</span></div>", "no HTML table"),
        ("<div>" * 3000, "HTML is damaged"),
        ('<?xml version="1.0"?><games/>', "XML data"),
        ("PokerStars Hand #1: Tournament #2", "a PokerStars hand history"),
        (b"GIF89a\x01\x00", "a picture"),
        (gzip.compress(b"player", mtime=0), "compressed"),
        (pack([("word/document.xml", b"")]), "a Word document"),
        (bytes(range(256)), "neither text nor a workbook"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_what_is_no_table_is_refused_as_what_it_is(league, content, what):
    (message,) = refusal(league, content).splitlines()
    cause, way_out = message.split("; ")
    assert what in cause
    assert "heading" not in way_out


@pytest.mark.parametrize(
    "text",
    ["[03/03/2026, 22:41] Dave: 1. Ann\n2. Bob", "[1] Ann\n[2] Bob", "Name,  Place\nAnn,  1", "1.  Ann\n2.  Bob"],
)
def test_a_list_is_not_taken_for_a_programs_data(text):
    assert len(rows(text)) == 2
