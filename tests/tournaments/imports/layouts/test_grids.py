"""Layouts with the games or the players across."""

import pytest

from tests.support.leagues import day, figures
from tests.support.sheets import games, load, places, refusal
from tournaments.models import Game

MARCH_3 = day("2026-03-03")
TWO_WEEKS = {"2026-03-03 Home 1": "Ann 1, Bob 2, Cy 3", "2026-03-10 Home 1": "Bob 1, Ann 2"}
NET = "Date,Ann,Bob,Nick,Total\n2026-03-03,55,-40,-15,0\n2026-03-10,-30,,30,0\n"


@pytest.mark.parametrize(
    "text",
    [
        "Place,2026-03-03,2026-03-10\n1,Ann,Bob\n2,Bob,Ann\n3,Cy,",
        ",3 March 2026,10 March 2026,17 March 2026\nWinner,Ann,Bob,Cancelled\n2nd,Bob,Ann,\n3rd,Cy,-,\nDealer,Hal,Hal,",
        "2026-03-03,2026-03-10\nAnn,Bob\nBob,Ann\nCy,",
        "Place,46084,46091\n1,Ann,Bob\n2,Bob,Ann\n3,Cy,",
        "Pos,Week 1,Week 2\n1st,Ann,Bob\n2nd,Bob,Ann\n3rd,Cy,",
        ",2026-03-03,,2026-03-10,\nPlace,Name,KOs,Name,KOs\n1,Ann,2,Bob,1\n2,Bob,,Ann,\n3,Cy,,,",
        "Date,Ann,Bob,Cy\n2026-03-03,1st,2nd,3rd\n2026-03-10,2nd,1st,DNP",
        ",Ann,Bob,Cy,Notes\n3 March 2026,1st,2nd,3rd,late start\n10 March 2026,2nd,1st,,",
        "Week,Ann,Bob,Cy\n1,1st,2nd,3rd\n2,2nd,1st,",
        "3 March 2026,,,10 March 2026\n1,Ann,,1,Bob\n2,Bob,,2,Ann\n3,Cy",
        "Poker league,Spring,Oak Hall\nName,Ann,Bob,Cy\n2026-03-03,1st,2nd,3rd\n2026-03-10,2nd,1st,",
        "Date,Ann,Bob,Cy\n2026-03-03,9,5,1\n2026-03-10,5,9,\nTotal,14,14,1",
        "Date,Ann,Bob,Cy\n2026-03-03,9,5,1\n2026-03-10,5,9,\n,14,14,1",
        "Name,Week 1\nAnn,1st\nBob,2nd\nCy,3rd\n\nName,Week 2\nAnn,2nd\nBob,1st",
        "Woche,Ann,Bob,Cy\nWoche 1,1st,2nd,3rd\nWoche 2,2nd,1st,",
    ],
)
def test_a_grid_may_lie_any_way_round(league, text):
    load(league, text, date=MARCH_3)
    assert places(league) == TWO_WEEKS


@pytest.mark.parametrize(
    "headings",
    [
        "Name,2026-03-03,,2026-03-10,\n,Place,KOs,Place,KOs",
        ",2026-03-03,,2026-03-10,\nName,Pos,KO,Pos,KO",
        "Name,Mar 3 Place,Mar 3 KOs,Mar 10 Place,Mar 10 KOs",
        "Name,Week 1 Finish,Week 1 KOs,Week 2 Finish,Week 2 KOs",
        "Name,2026-03-03,KOs,2026-03-10,KOs",
        ",Week 1,,Week 2,\n,2026-03-03,,2026-03-10,\nName,Place,KOs,Place,KOs",
    ],
)
def test_each_date_may_have_a_place_and_knockouts(league, headings):
    load(league, f"{headings}\nAnn,1,2,2,0\nBob,2,0,1,1\nCy,3,,,0", date=MARCH_3, cells="places")
    assert (places(league), figures(league, "knockouts")) == (TWO_WEEKS, {"Ann": 2, "Bob": 1, "Cy": 0})


@pytest.mark.parametrize(
    "text",
    [
        "Name,2026-03-03,,2026-03-10,,Total\n,Game 1,Game 2,Game 1,Game 2,\nAnn,1,2,,1,9\nBob,2,1,1,,9",
        ",2026-03-03,,2026-03-10,\nName,Game 1,Game 2,Game 1,Game 2\nAnn,1,2,,1\nBob,2,1,1,",
        "Name,2026-03-03,,2026-03-10,\n,Early,Late,Early,Late\nAnn,1,2,,1\nBob,2,1,1,",
        "Date,Name,Game 1,Game 2\n2026-03-03,Ann,1,2\n,Bob,2,1\n2026-03-10,Ann,,1\n,Bob,1,",
        "3 March 2026\nPlace,Game 1,Game 2\n1,Ann,Bob\n2,Bob,Ann\n10 March 2026\nPlace,Game 1,Game 2\n1,Bob,Ann",
        "Name,2026-03-03,,,,2026-03-10,,,\n,Game 1,,Game 2,,Game 1,,Game 2,\n,Pos,KO,Pos,KO,Pos,KO,Pos,KO\n"
        "Ann,1,1,2,0,,,1,0\nBob,2,0,1,1,1,0,,",
    ],
)
def test_each_date_may_have_two_games(league, text):
    load(league, text, cells="places")
    assert places(league) == {
        "2026-03-03 Home 1": "Ann 1, Bob 2",
        "2026-03-03 Home 2": "Bob 1, Ann 2",
        "2026-03-10 Home 1": "Bob 1",
        "2026-03-10 Home 2": "Ann 1",
    }


def test_a_grid_below_the_standings_is_the_data(league):
    text = """Player Name,Games Played,Points,,Place,Points,,Most wins,Ann
Ann,2,16,,1,10,,,
Bob,2,16,,2,6,,,

Date,2026-03-03,,,2026-03-10,,,2026-03-17,,,Grand final,,
Prize Pot,60,,,40,,,0,,,0,,
Second prize,20,,,0,,,0,,,0,,
,Place ,Winnings,Points,Place ,Winnings,Points,Place ,Winnings,Points,Place ,Winnings,Points
Ann,1,40,10,2,,6,,,0,,,0
Bob,2,20,6,1,40,10,,,0,,,0
Cy,3,,4,,,0,,,0,,,0
No Of Players,5,,,2,,,0,,,0,,"""
    outcome = load(league, text)
    assert (places(league), figures(league, "prizes")) == (TWO_WEEKS, {"Ann": 40, "Bob": 60, "Cy": 0})
    assert list(Game.objects.order_by("event__date").values_list("players", flat=True)) == [5, 2]
    assert "row 1: this table was left out" in outcome.warnings[0]


def test_the_first_game_of_a_season_may_stand_alone_over_its_subheadings(league):
    load(league, "Date,2026-03-03,,\nPrize Pot,40,,\n,Place ,Winnings,Points\nAnn,1,40,10\nNo Of Players,1,,")
    assert games(league) == {"2026-03-03 Home 1": {"Ann": "place 1, prize 40"}}


def test_a_row_may_give_each_game_its_venue(league):
    load(league, "Name,2026-03-03,2026-03-03\nVenue,The Bell,The Ship\nAnn,1st,\nBob,2nd,1st")
    assert places(league) == {"2026-03-03 The Bell 1": "Ann 1, Bob 2", "2026-03-03 The Ship 1": "Bob 1"}


def test_net_winnings_are_asked_about_and_may_be_points_or_money(league):
    assert "--cells points or --cells profit" in refusal(league, NET)
    load(league, NET, cells="points")
    assert figures(league) == {"Ann": 25, "Bob": -40, "Nick": 15}
    load(league, NET, cells="profit", replace=True)
    assert figures(league, "profit") == {"Ann": 25, "Bob": -40, "Nick": 15}
    assert figures(league, "wins") == {"Ann": 0, "Bob": 0, "Nick": 0}


def test_a_time_stamp_may_date_several_games_a_day(league):
    load(league, "date,Ann,Bob\n202603031930,5,-5\n202603032200,-7,7", cells="points")
    assert places(league) == {"2026-03-03 Home 1": "Ann 1, Bob 2", "2026-03-03 Home 2": "Bob 1, Ann 2"}


def test_rows_with_no_dates_need_one(league):
    text = "Ann,Bob,Cy\n5,-5,0\n-7,0,7"
    assert "Give --date" in refusal(league, text, cells="points")
    assert "all 2 games are put on 2026-03-03" in load(league, text, cells="points", date=MARCH_3).warnings[0]
    assert places(league) == {"2026-03-03 Home 1": "Ann 1, Bob 2", "2026-03-03 Home 2": "Cy 1, Ann 2"}


@pytest.mark.parametrize(
    "text",
    [
        "Name,2026-03-03,2026-03-10\nAnn,1st,#REF!\nBob,2nd,1st",
        "Name,2026-03-03,,2026-03-10,\n,Place,Prize,Place,Prize\nAnn,1,#REF!,1,5",
        "Date,Ann,Bob\n2026-03-03,1st,#REF!\n2026-03-10,1st,2nd",
        "Date,Ann,Bob\n2026-03-03,1st,#REF!",
        "Place,2026-03-03,2026-03-10\n1,Ann,#REF!\n2,Bob,Cy",
        "Place,2026-03-03,2026-03-10\n1,Ann,Bob\n#REF!,Bob,Cy",
        "Date,1st,2nd\n2026-03-03,Ann,#REF!",
        "Name,2026-03-03,#REF!,2026-03-17\nAnn,1st,1st,1st",
        "1. Ann\n2. #REF!\n3. Cy",
    ],
)
def test_a_spreadsheets_error_is_refused_in_every_layout(league, text):
    assert "#REF!" in refusal(league, text, date=MARCH_3)


def test_a_game_with_results_but_no_date_is_not_lost(league):
    text = "Name,2026-03-03,,Final,\n,Place,KOs,Place,KOs\nAnn,1,1,2,0\nBob,2,0,1,1"
    assert "“Final Place” holds results" in refusal(league, text)
    load(league, text, columns={"D": ""})
    assert places(league) == {"2026-03-03 Home 1": "Ann 1, Bob 2"}


def test_unheaded_names_are_found_beside_a_column_of_remarks(league):
    load(league, ",2026-03-03,2026-03-10,Remarks\nAnn,1st,2nd,ok\nBob,2nd,1st,ok\nCy,3rd,,late")
    assert places(league) == TWO_WEEKS
