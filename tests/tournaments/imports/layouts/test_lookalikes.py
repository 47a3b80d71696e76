"""Rows, columns and tabs that look like something they are not."""

import datetime

import pytest

from league.models import Player
from tests.support.leagues import figures
from tests.support.sheets import games, load, refusal, workbook
from tournaments.models import Game

MARCH_5 = datetime.date(2026, 3, 5)
ANN_BOB = {"2026-03-05 Home 1": {"Ann": "place 1", "Bob": "place 2"}}
TABLE = "Name,Place\nAnn,1\nBob,2\n"


@pytest.mark.parametrize("label", ["Total Payout", "March total", "Pot", "2 players", "No. of players"])
def test_a_totals_row_is_no_player(league, label):
    load(league, f"Date,Name,Place,Prize\n2026-03-05,Ann,1,\n,Bob,2,\n,{label},,60")
    load(league, f"Name,2026-03-05,2026-03-12\nAnn,1,\nBob,2,\n{label},2,0", cells="places")
    assert games(league) == ANN_BOB


def test_players_whose_names_are_headings_or_totals_are_kept(league):
    load(league, "Place,Name,Guest\n1st,Total Eclipse,\n2nd,Nick,dealer\n3rd,Bob,", date=MARCH_5)
    load(league, "date,number,points,note\n2026-03-05,3,7,Total", "adjustments")
    assert (figures(league), Player.objects.count()) == ({"Total Eclipse": 140, "Bob": 117}, 3)


@pytest.mark.parametrize(
    "text",
    [
        "The Sprinter Arms 5 March 2026\n" + TABLE,
        "Results 5 March 2026 (next game 12 March)\n" + TABLE,
        "Venue: Home,Date: 2026-03-05\n" + TABLE,
        "Date of Game,Name,Finish Pos\n2026-03-05,Ann,1\n,Bob,2",
        "Name,Week 1,Week 2\n,2026-03-05,2026-03-12\nAnn,1st,\nBob,2nd,",
        "Name,Week 1 Mar 5,Week 2 (3/19)\nAnn,1st,\nBob,2nd,",
        "Pos,Name,2026-03-05,Total\n1,Ann,1st,\n2,Bob,2nd,",
    ],
)
def test_titles_and_headings_give_the_date_and_venue(league, text):
    load(league, text, name="2026-04-01.csv")
    assert games(league) == ANN_BOB


@pytest.mark.parametrize("title", ["Game 2 - 5 March 2026", "Week 2"])
def test_a_title_parts_two_games(league, title):
    load(league, f"{TABLE}{title}\n{TABLE}", date=MARCH_5)
    assert list(games(league)) == ["2026-03-05 Home 1", "2026-03-05 Home 2"]


def test_rounds_may_be_spelt_out_and_one_mistyped_total_is_a_warning(league):
    text = "Name,Week One,Week 2 (final),Total\nAnn,5,4,9\nBob,3,2,5\nCy,1,1,20"
    assert "(Cy)" in load(league, text, date=MARCH_5).warnings[0]
    assert figures(league) == {"Ann": 9, "Bob": 5, "Cy": 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Came\nAnn,1\nBob,2", "no place column, but “Came”"),
        ("Held,Name,Place\n2026-03-05,Ann,1\n2026-03-05,Bob,2\n2026-03-12,Cy,1", "no date column, but “Held”"),
    ],
)
def test_an_unknown_heading_over_places_or_dates_is_asked_about(league, text, cause):
    assert cause in refusal(league, text, date=MARCH_5)


def test_summary_tabs_are_not_games(league):
    summary = [["Rank", "Name", "Points"], [1, "Ann", 140]]
    results = [["Date", "Name", "Place"], [MARCH_5, "Ann", 1], [MARCH_5, "Bob", 2]]
    load(league, workbook({"Results": results, "League Table": summary, "YTD": summary}), name="2026-03-31.xlsx")
    assert games(league) == ANN_BOB


def test_an_undated_tab_among_dated_ones_is_asked_about(league):
    results = [["Date", "Name", "Place"], [MARCH_5, "Ann", 1], [MARCH_5, "Bob", 2]]
    book = workbook({"Results": results, "The Race": [["Rank", "Name", "Points"], [1, "Ann", 140]]})
    assert "“The Race”: unlike the other sheets" in refusal(league, book, name="2026-03-31.xlsx")
    load(league, book, name="2026-03-31.xlsx", skip_sheets=["The Race"])
    assert games(league) == ANN_BOB


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Time,Name,Place\n7pm,Ann,1\n7pm,Bob,2\n9pm,Cy,1\n9pm,Di,2", "row 4, column Place: the places start again"),
        ("Rank,Name,Games,Points\n1,Ann,10,1200\n2,Bob,9,1000", "with “Games” it looks like standings"),
        ("Name,R1 points,R2 points\nAnn,5,(3)", "“(3)” could be a dropped score"),
    ],
)
def test_what_only_looks_like_a_game_is_refused(league, text, cause):
    assert cause in refusal(league, text, date=MARCH_5)


def test_ties_all_the_way_down_are_one_game(league):
    load(league, "Name,Place\nAnn,1\nBob,1\nCy,2\nDi,2", date=MARCH_5)
    assert figures(league) == {"Ann": 140, "Bob": 140, "Cy": 110, "Di": 110}


@pytest.mark.parametrize(
    "titles",
    ["Venue,The Anchor\nDate,2026-03-05\nPlayers,24\n", "Venue: The Anchor\n5 March 2026 - 24 players\n"],
)
def test_titles_give_the_field_of_one_game(league, titles):
    assert "the field of 24 is taken from this row" in load(league, titles + TABLE).warnings[0]
    assert (list(games(league)), figures(league)) == (["2026-03-05 The Anchor 1"], {"Ann": 190, "Bob": 160})


def test_a_ditto_mark_repeats_the_cell_above(league):
    load(league, 'Date,Venue,Name,Place\n2026-03-05,Home,Ann,1\n"""",〃,Bob,2')
    assert games(league) == ANN_BOB


def test_a_knockout_may_be_shared_in_words(league):
    load(league, "Name,Place,Out by\nAnn,1,Winner\nBob,2,Ann\nCy,3-4,Ann & Bob\nDi,3-4,Bob/Cy", date=MARCH_5)
    assert figures(league, "knockouts") == {"Ann": 2, "Bob": 2, "Cy": 1, "Di": 0}
    assert figures(league)["Di"] == 110


def test_a_formula_with_no_saved_result_is_not_a_blank(league):
    rows = [["Date", "Name", "Place", "Prize", "Check"], [MARCH_5, "Ann", 1, "=60*0.7", "=1+1"]]
    [problem] = refusal(league, workbook({"Night": rows}), name="night.xlsx").splitlines()
    assert "row 2, column Prize (Ann): the cell is a formula with no saved result" in problem


def test_a_note_in_other_capitals_is_the_same_adjustment(league):
    load(league, "date,player,wins,note\n2026-03-05,Ann,3,Paper card", "adjustments")
    load(league, "date,player,wins,note\n2026-03-05,Ann,4,paper card", "adjustments", replace=True)
    assert figures(league, "wins") == {"Ann": 4}


def test_bare_ditto_marks_enclose_nothing(league):
    load(league, 'date,player,place,notes\n2026-03-05,Ann,1,paid\n",Ditto,2,"\n,Cy,3,"')
    assert figures(league) == {"Ann": 140, "Ditto": 120, "Cy": 110}


@pytest.mark.parametrize(
    ("above", "below", "field"),
    [
        ("Date: 2026-03-28 Players: 12", "", 12),
        ("Poker 2026-03-28 24 players", "", 24),
        ("28 March 2026", "Total players,24", 24),
        ("28 March 2026, tables of 8-10 players", "", 2),
        ("28 March 2026\nRiverside Players 2026\n2026 Players\nTop players 10", "", 2),
        ("28 March 2026 - 60 players registered", "", 2),
    ],
)
def test_only_a_plain_count_is_taken_for_the_field(league, above, below, field):
    load(league, f"{above}\n{TABLE}{below}")
    assert Game.objects.get().players == field


def test_each_tables_title_gives_its_own_field(league):
    load(league, f"March 3 2026 - 24 players\n{TABLE}March 10 2026 - 18 players\n{TABLE}")
    assert list(Game.objects.order_by("event__date").values_list("players", flat=True)) == [24, 18]


def test_a_tie_for_first_may_be_listed_in_any_order_but_two_games_may_not_run_together(league):
    assert "start again" in refusal(league, "Name,Place\nAnn,2\nBob,1\nCy,2\nDi,1", date=MARCH_5)
    load(league, "Name,Place\nAnn,1\nBob,3\nCy,1\nDi,4", date=MARCH_5)
    assert figures(league) == {"Ann": 140, "Cy": 140, "Bob": 110, "Di": 100}


@pytest.mark.parametrize(
    "text",
    [
        ",2026-03-05,2026-03-19\nName,Week 1,Week 2\nAnn,1st,\nBob,2nd,",
        ",2026-03-05,,2026-03-19,\nName,Place,Pts,Place,Pts\nAnn,1,9,,\nBob,2,5,,",
        "Date,First,Second\n2026-03-05,Ann,Bob\n2026-03-12,Cancelled - snow,",
        "Name,2026-03-05,2026-03-19\nAnn,1st,\nBob,2nd,\nAttendance,12,14",
        "Date,Winner,Runner-up\n2026-03-05,Ann,Bob",
    ],
)
def test_headings_and_remarks_around_other_layouts(league, text):
    load(league, text)
    assert games(league) == ANN_BOB


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Final is on 28 June 2026\n" + TABLE, "the title and the file's name give different dates"),
        ("Name,Week 1,Week 2\nAnn,1st,1st", "a week apart, from 2026-03-17 to 2026-03-24"),
    ],
)
def test_a_date_that_is_only_likely_gets_a_warning(league, text, warning):
    assert warning in load(league, text, name="2026-03-17.csv").warnings[0]


def test_times_that_count_down_do_not_decide_the_places(league):
    text = "Level,Time,Player,Eliminated By\n2,12:10,Ann,Bob\n2,03:50,Di,Bob\n5,14:20,Ed,Cy\n6,08:00,Bob,Cy"
    load(league, text, date=MARCH_5)
    assert list(figures(league)) == ["Cy", "Bob", "Ed", "Di", "Ann"]
