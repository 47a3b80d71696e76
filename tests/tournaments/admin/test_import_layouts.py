"""Telling the preview how an unknown sheet is laid out, and answering its questions."""

import pytest

from tests.support.leagues import figures, make_league, run, staff, venue
from tests.support.sheets import games, load, refusal
from tests.tournaments.admin.test_imports import CONFIRM, answer, confirm, field, upload
from tournaments.models import ColumnChoice, Import

HEADLESS = "Ann Lee,1\nBob Orr,2\nCy Pike,3"
PLACES = {"Ann Lee": "place 1", "Bob Orr": "place 2", "Cy Pike": "place 3"}


@pytest.fixture
def league(db, client):
    league = make_league()
    venue(league, "Mine"), venue(league, "Other")
    client.force_login(staff(league))
    return league


def mark(client, page, **typed):
    return answer(client, page, **{field(page, name): value for name, value in typed.items()})


def test_with_no_row_of_headings_the_winner_stays_and_no_name_is_remembered(client, league):
    page = upload(client, HEADLESS, date="2026-03-03", venue="Mine")
    assert "<td>Ann Lee</td><td>1</td>" in page.text
    confirm(client, mark(client, page, column0="player", column1="place"))
    assert games(league) == {"2026-03-03 Mine 1": PLACES}
    assert dict(ColumnChoice.objects.values_list("heading", "column")) == {"a": "player", "b": "place"}
    confirm(client, upload(client, "Bob Orr,1\nAnn Lee,2", date="2026-03-10", venue="Mine"))
    assert games(league)["2026-03-10 Mine 1"] == {"Bob Orr": "place 1", "Ann Lee": "place 2"}


def test_a_row_that_was_taken_for_headings_is_marked_as_data(client, league):
    page = upload(client, "Ann Lee,Winner\nBob Orr,2\nCy Pike,3", date="2026-03-03", venue="Mine")
    page = mark(client, page, column0="player")
    confirm(client, mark(client, page, heading_row="-1", column1="place"))
    assert games(league) == {"2026-03-03 Mine 1": PLACES}
    assert set(ColumnChoice.objects.values_list("heading", flat=True)) == {"a", "b"}


def test_a_marked_row_and_its_columns_are_remembered_for_the_venue(client, league):
    text = "Thursday club,kept by Flo\n\nPunter,Out\n" + HEADLESS
    page = upload(client, text, date="2026-03-03", venue="Mine")
    assert CONFIRM not in page.text
    confirm(client, mark(client, page, heading_row="3", column0="player", column1="place"))
    load(league, text, name="2026-03-10.csv", venue="Mine")
    assert games(league) == {"2026-03-03 Mine 1": PLACES, "2026-03-10 Mine 1": PLACES}
    assert "no player column" in refusal(league, text, name="2026-03-10.csv", venue="Other")
    assert "files" not in Import.objects.earliest("pk").preview


def test_two_columns_with_one_heading_are_told_apart(client, league):
    page = upload(
        client, "Name,Name,Place\nAnn Lee,Flo,1\nBob Orr,Gus,2\nCy Pike,Hal,3", date="2026-03-03", venue="Mine"
    )
    assert CONFIRM not in answer(client, page).text
    confirm(client, mark(client, page, as_marked="on"))
    assert games(league) == {"2026-03-03 Mine 1": PLACES}


def test_a_column_of_tables_side_by_side_is_corrected_in_each(client, league):
    text = "Game 1,,,,Game 2\nPlace,Name,Scalps,,Place,Name,Scalps\n1,Ann,1,,1,Bob,1\n2,Bob,,,2,Ann,"
    page = upload(client, text, date="2026-03-03", venue="Mine")
    confirm(client, mark(client, page, column2="knockouts"))
    assert [game[name] for game, name in zip(games(league).values(), ("Ann", "Bob"), strict=True)] == [
        "place 1, knockouts 1"
    ] * 2


def test_a_command_is_told_that_there_are_no_headings(league, tmp_path):
    (tmp_path / "2026-03-03.csv").write_text(HEADLESS)
    flags = "--venue=Mine", "--heading-row=none", "--column=A=player", "--column=B=place"
    run("import_results", league.slug, tmp_path / "2026-03-03.csv", *flags)
    assert games(league) == {"2026-03-03 Mine 1": PLACES}


def test_a_seasons_totals_are_taken_as_opening_balances(client, league):
    page = upload(client, "Rank,Name,Played,Points\n1,Ann Lee,12,900\n2,Bob Orr,9,640", date="2026-02-28", venue="Mine")
    assert "Import as opening balances</button>" in page.text
    confirm(client, answer(client, page, balances=""))
    assert (figures(league), games(league)) == ({"Ann Lee": 900, "Bob Orr": 640}, {})


def test_figures_that_look_wrong_are_imported_once_they_are_confirmed(client, league):
    text = "player,place,buy in,prize\nAnn Lee,1,10,9000\nBob Orr,2,10,\nCy Pike,3,10,"
    page = upload(client, text, date="2026-03-03", venue="Mine")
    assert CONFIRM not in page.text
    confirm(client, mark(client, page, as_written="on"))
    assert games(league)["2026-03-03 Mine 1"]["Ann Lee"] == "place 1, prize 9000"


def test_a_titles_unsure_venue_is_matched(client, league):
    pub = venue(league, "O'Malley's Bar & Grill")
    text = "Mine - Oct 6 2026\nPlace,Name\n1,Ann\n2,Bob\n\nO'Malley's - Oct 8 2026\nPlace,Name\n1,Bob\n2,Ann"
    page = upload(client, text)
    assert CONFIRM not in page.text
    confirm(client, answer(client, page, match=f"venues:{pub.pk}:O'Malley's"))
    assert list(games(league)) == ["2026-10-06 Mine 1", "2026-10-08 O'Malley's Bar & Grill 1"]
