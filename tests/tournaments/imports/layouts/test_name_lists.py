"""Results that are only names, and sheets with no row of headings."""

import pytest

from tests.support.leagues import day, figures, venue
from tests.support.sheets import load, places, refusal
from tournaments.imports.apply.importing import run_import
from tournaments.imports.files.sources import NO_HEADINGS, Answers, Options, Source
from tournaments.models import ColumnChoice, Game

MARCH_3 = day("2026-03-03")
RESULT = {"2026-03-03 Home 1": "Ann Lee 1, Nick 2, Cy O'Hara 3"}
HEADLESS = "Ann Lee,1,50\nNick,2,20\nCy O'Hara,3,0"


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\nNick\nCy O'Hara",
        "Tuesday results\nAnn Lee 🏆\nNick\nCy O'Hara\nThanks for coming, see you all next week!",
        "Ann Lee, Nick, Cy O'Hara",
        "1. Ann Lee\n2. Nick\n3. Cy O'Hara",
        "1st - Ann Lee, 2nd - Nick, 3rd - Cy O'Hara",
        "Great night\n3) Cy O'Hara\n2) Nick\n1) *Ann Lee*\nWell done",
        "🥇 Ann Lee\n🥈 Nick\n🥉 Cy O'Hara",
        "1,Ann Lee\n2,Nick\n3,Cy O'Hara",
        "1\tAnn Lee\n2\tNick\n3\tCy O'Hara",
        "- Ann Lee\n- Nick\n- Cy O'Hara",
        "[04/03/2026, 00:41] Dave: Tonight:\n1 Ann Lee\n2 Nick\n3 Cy O'Hara",
        "3/4/26, 12:41 AM - Dave: 1. Ann Lee\n2. Nick\n3. Cy O'Hara",
    ],
)
def test_a_list_of_names_is_a_finishing_order(league, text):
    load(league, text, date=MARCH_3)
    assert places(league) == RESULT


def test_a_list_without_numbers_says_whom_it_took_for_the_winner(league):
    assert "with “Ann” the winner" in load(league, "Ann\nBob", date=MARCH_3).warnings[0]


def test_a_list_may_give_its_date_venue_field_ties_and_prizes(league):
    venue(league, "The Anchor"), venue(league, "The Bell")
    load(league, "Poker at The Bell, 3 March 2026\n1. Ann (£50)\n2. Bob & Cy\n4. Di\nGame 2\n1. Di\n2. Ann")
    assert places(league) == {
        "2026-03-03 The Bell 1": "Ann 1, Bob 2, Cy 2, Di 4",
        "2026-03-03 The Bell 2": "Di 1, Ann 2",
    }
    load(league, "The Anchor 10 March 2026\n24 players\n1. Ann\n2. Bob")
    assert (figures(league, "prizes")["Ann"], Game.objects.latest("pk").players) == (50, 24)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ann\nBob\nCy had to leave early for his train\nDi\nEd", "row 3: “Cy had to leave"),
        ("1. Ann\n2. Bob 3 KOs\n3. Cy", "is not just a name"),
        ("Ann\nBob\nCy\nDi\nEd\nFlo\nGus", "alphabetical order"),
        ("Ann\nBob\n\nCy\nDi", "row 4: another game may start"),
        ("We had a good night at the club.\nThe results will follow next week.", "text with no table"),
    ],
)
def test_what_is_not_plainly_a_list_is_refused(league, text, cause):
    message = refusal(league, text, date=MARCH_3)
    assert cause in message
    assert "Rename" not in message


@pytest.mark.parametrize("columns", [{"A": "player", "B": "place"}, {"Ann Lee": "player", "1": "place"}])
def test_with_no_headings_the_first_row_is_kept(league, columns):
    assert "--column A=player --column B=place" in refusal(league, HEADLESS, date=MARCH_3)
    load(league, HEADLESS, date=MARCH_3, columns=columns)
    assert places(league) == RESULT


def test_letters_are_remembered_for_sheets_with_no_headings_only(league):
    source = Source("a.csv", HEADLESS.encode(), Answers(MARCH_3, columns={"A": "player", "B": "place"}))
    run_import(league, "results", [source], Options(in_admin=True))
    assert set(ColumnChoice.objects.values_list("heading", flat=True)) == {"a", "b"}
    load(league, "Di,1,50\nAnn Lee,2,20", date=day("2026-03-10"))
    load(league, ",Seat,Name,Place\nx,4,Nick,1", date=day("2026-03-17"))
    assert places(league) == RESULT | {"2026-03-10 Home 1": "Di 1, Ann Lee 2", "2026-03-17 Home 1": "Nick 1"}


def test_a_name_that_was_once_remembered_as_a_heading_is_still_a_player(league):
    ColumnChoice.objects.create(league=league, what="results", heading="annlee", column="player")
    load(league, HEADLESS, date=MARCH_3, columns={"A": "player", "B": "place"})
    assert places(league) == RESULT


def test_a_person_may_say_which_row_holds_the_headings(league):
    text = "Name,Place\nShark,Out\nAnn,1"
    load(league, text, date=MARCH_3, heading_row=2, columns={"Shark": "player", "Out": "place"})
    assert places(league) == {"2026-03-03 Home 1": "Ann 1"}
    assert "row 9 is blank" in refusal(league, text, date=MARCH_3, heading_row=9)
    load(league, "Bob\nCy", "players", heading_row=NO_HEADINGS, columns={"A": "player"})
    assert league.player_set.count() == 3


def test_numbered_lists_take_the_names_above_them(league):
    load(league, "Omaha\n1. Ann\n2. Bob\n\nStud\n1. Bob\n2. Ann", date=MARCH_3)
    assert places(league) == {"2026-03-03 Home Omaha": "Ann 1, Bob 2", "2026-03-03 Home Stud": "Bob 1, Ann 2"}


@pytest.mark.parametrize("text", ["Place,Omaha,Stud\n1,Ann,Bob\n2,Bob,Ann", "Navn\tBasis\tPoints\nAnn\t1\t20"])
def test_a_table_with_unknown_headings_is_no_list(league, text):
    assert "there is no player column" in refusal(league, text, date=MARCH_3)


def test_a_numbered_name_is_no_date_or_title(league):
    load(league, "Season 2026\n3 March\n1. Poker Pete\n2. Jan Smit\n3. May\n10 March\n1 April Jones\n2 June")
    assert places(league) == {
        "2026-03-03 Home 1": "Poker Pete 1, Jan Smit 2, May 3",
        "2026-03-10 Home 1": "April Jones 1, June 2",
    }


@pytest.mark.parametrize("heading", ["Name", "Names", "Players"])
def test_names_under_a_heading_have_only_played(league, heading):
    load(league, f"{heading}\nAnn\nBob", date=MARCH_3)
    assert places(league) == {"2026-03-03 Home 1": "Ann -, Bob -"}


def test_a_list_may_be_in_any_script(league):
    load(league, "1. अनिल\n2. Ольга", date=MARCH_3)
    assert places(league) == {"2026-03-03 Home 1": "अनिल 1, Ольга 2"}
