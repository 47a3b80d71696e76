import datetime

import pytest

from tests.support.leagues import figures, player, venue
from tests.support.sheets import games, load, refusal, sample

MARCH_3 = datetime.date(2026, 3, 3)
ANN_BOB = {"2026-03-03 Home 1": {"Ann Lee": "place 1", "Bob Ray": "place 2"}}


@pytest.mark.parametrize(
    "text",
    [
        "FINISH,Game Date,Player Name\n1,2026-03-03,Ann Lee\n2,,Bob Ray",
        "First name,Surname,Pos.,Date\nAnn,Lee,1,2026-03-03\nBob,Ray,2,-",
        "Poker on 3 March 2026\nPrinted 2026-04-01\n\n#,Name\n1,Ann Lee\n\n#,Name\n2,Bob Ray\n,TOTAL\nTotal: 2",
        "Date:,3 Mar 2026\n,Rank,Players,\n,1,Ann Lee,\n,2,Bob Ray,\n,,* Bob left early,",
        "#,date,name,finish,rank\n7,2026-03-03,Ann Lee,1,5\n8,2026-03-03,Bob Ray,2,4",
        "date,player,place\n2026-03-03,,\n,Ann Lee,1\nplace,player,date\n2,Bob Ray,\n---,---,---",
        "```\ndate,player,place,prize,kos\n2026-03-03,Ann Lee\0\0,1,,\n,Bob Ray,2,,\n,,,5,1\n```",
        "date,player,place,x\n2026-03-03,Ann Lee,1,a\n,Bob Ray,2,b\n,,We start at eight next week,c",
        "3 March 2026\nName,Pos,Dealer\nAnn Lee,1,Hal Jones\nBob Ray,2,\nThanks for coming!\nNext is on 10 March",
        "3 March 2026\nName,Pos\nAnn Lee,1\nBob Ray,2\nTotal,2\nGood game,\n\nSee you soon,",
        "date,game,player,place\n2026-03-03,1.0,Ann Lee,1\n,1E+00,Bob Ray,2",
    ],
)
def test_a_hand_kept_sheet_gives_the_same_game_as_a_clean_one(league, text):
    load(league, text)
    assert games(league) == ANN_BOB


def test_the_hand_kept_sample_reports_what_it_left_out(league):
    outcome = sample(league, "hand-kept.csv")
    assert figures(league) == {"Jonathon Weeks": 140, "ann lee": 120, "Jose Nunez": 110, "Priya Rao": 110}
    assert figures(league, "prizes")["Jonathon Weeks"] == 1080
    assert "row 9: “Next week we start at eight” was taken for a note" in outcome.warnings[0]
    assert "not used: “Seat”" in outcome.warnings[1]


def test_titles_between_tables_give_their_dates_and_games(league):
    load(league, "3 March 2026\nName,Pos\nAnn,1\nGame 2\nBob,1\nTuesday 10 March 2026\nName,Pos\nCy,1")
    assert set(games(league)) == {"2026-03-03 Home 1", "2026-03-03 Home 2", "2026-03-10 Home 1"}


def test_titles_between_tables_give_their_venues(league):
    venue(league, "The Anchor"), venue(league, "Café Noir")
    load(league, "The Anchor - 3 March 2026\nName,Pos\nAnn,1\nCafe Noir\nBob,1\nVenue:,The Ship\nCy,1")
    assert set(games(league)) == {f"2026-03-03 {name} 1" for name in ("The Anchor", "Café Noir", "The Ship")}


def test_a_league_number_is_the_same_however_it_is_formatted(league):
    player(league, "Ann", number="1024")
    load(league, "date;number;place\n2026-03-03;１０２４;1\n2026-03-04;1,024;1\n2026-03-05;1.024E+03;1")
    assert figures(league, "games") == {"Ann": 3}


def test_a_blank_game_repeats_only_within_one_night(league):
    load(league, "date,venue,game,player,place\n2026-03-03,A,late,Ann,1\n,,,Bob,2\n,B,,Cy,1\n2026-03-10,,,Di,1")
    assert {title: len(game) for title, game in games(league).items()} == {
        "2026-03-03 A late": 2,
        "2026-03-03 B 1": 1,
        "2026-03-10 B 1": 1,
    }


def test_a_name_alone_has_played_without_a_place(league):
    load(league, "player,place\nAnn,1\nBob,\nSum,2", date=MARCH_3)
    assert figures(league) == {"Ann": 140, "Sum": 120, "Bob": 40}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("player,place\nAnn,1", "no date is given"),
        ("2026-03-01 to 2026-03-31\nplayer,place\nAnn,1", "the title holds several dates"),
        ("date,player,prize\n2026-03-03,Ann,$1,080", "“080” is beyond the last heading"),
        ("date,Name,Pos,Name,Pos\n2026-03-03,Ann,1,Bob,2", "could each be the player column"),
        ("date,#,name\n2026-03-03,101,Ann\n,102,Bob", "may hold row or league numbers"),
        ("date,player,place\n2026-03-03,#REF!,1", "a spreadsheet's error"),
        ("date,player,place\n2026-03-03,Ann,1\n2026-03-03,,2", "row 3, column player: the row names no player"),
        ("date,player,place,players\n2026-03-03,Ann,1,9\n,Bob,2,8", "“8” disagrees with “9” in row 2"),
        ("date,player,prize\n2026-03-03,Ann,#N/A", "“#N/A” is not a number"),
        ("date,player,number\n2026-03-03,Ann,1.23E+11", "a spreadsheet has rounded"),
        ("3 Mar 2026\nName,Pos\nAnn,1\nBob,2\nName,Pos\nCy,1", "row 6: a new table starts here"),
        ("date,player,place\n", "no rows of data"),
    ],
)
def test_what_could_be_misread_is_refused(league, text, cause):
    assert cause in refusal(league, text)


def test_a_column_can_be_named_or_left_out(league):
    load(league, "date,Chap,Out,Rank\n2026-03-03,Ann Lee,1,7\n,Bob Ray,2,3", columns={"chap": "player", "Out": "place"})
    assert games(league) == ANN_BOB


def test_a_missing_venue_is_refused_where_there_are_several(league):
    venue(league, "A"), venue(league, "B")
    assert "Give --venue" in refusal(league, "date,player,place\n2026-03-03,Ann,1")


def test_earlier_busts_and_numbers_name_who_knocked_a_player_out(league):
    for number in "12":
        load(league, f"number,player\n{number},Chris", "players")
    rows = "2026-03-03,1,,1,,Bob | #2; Bob [table]\n,2,,2,#1,\n,,Bob,3,#2; #1,"
    load(league, f"date,number,player,place,eliminated_by,earlier_busts\n{rows}")
    assert figures(league, "knockouts")["Bob"] == 2
    assert figures(league)["Bob"] == 110 + 25


def test_cells_that_add_up_to_the_totals_are_points(league):
    sample(league, "games-across.csv")
    assert figures(league) == {"Ann Lee": 80, "Bob O'Hara": 50, "José Núñez": 22.5}
    assert figures(league, "games") == {"Ann Lee": 3, "Bob O'Hara": 2, "José Núñez": 2}


def test_cells_that_could_be_either_are_asked_about(league):
    text = "Name,2026-03-03,Total\nAnn Lee,1,140\nBob Ray,2,120"
    assert "--cells" in refusal(league, text)
    load(league, text, cells="places")
    assert games(league) == ANN_BOB


def test_rounds_are_a_week_apart_and_names_need_no_heading(league):
    load(league, ",,Week 1,Week 2,Week 3\n1,Ann,5 pts,,7 pts\n2,Bob,0 pts,,-\n,Total,5,0,7", date=MARCH_3)
    assert set(games(league)) == {"2026-03-03 Home 1", "2026-03-17 Home 1"}
    assert [found.name for found in league.player_set.all()] == ["Ann"]


def test_a_rank_beside_the_first_game_of_a_season_is_not_a_place(league):
    load(league, "Rank,Name,2026-03-03,Total\n1,Ann,30,30\n2,Bob,20,20\n,,50,50")
    assert figures(league) == {"Ann": 30, "Bob": 20}


def test_headings_without_a_year_run_past_new_year(league):
    load(league, "Name,Dec 30,Jan 6,Jan 6\nAnn,1st,1st,2nd", date=datetime.date(2025, 12, 1))
    assert set(games(league)) == {"2025-12-30 Home 1", "2026-01-06 Home 1", "2026-01-06 Home 2"}


def test_a_clock_log_runs_places_backward_and_keeps_earlier_knockouts(league):
    sample(league, "clock-log 2026-04-21.csv")
    assert games(league)["2026-04-21 Home 1"] == {
        "Ann Lee": "place 1, rebuys 1, spent 30, earlier out to Bob O'Hara",
        "Bob O'Hara": "place 2, out to Ann Lee",
        "José Núñez": "place 3, out to Ann Lee",
    }
    assert figures(league, "spent")["Bob O'Hara"] == 20


def test_a_log_tells_a_list_of_players_from_a_name_with_a_comma(league):
    rows = "BuyIn;Ann, Bob;\nBuyIn;Lee, Cy;\nEliminated;Bob;Ann, Lee, Cy\nEliminated;Lee, Cy;Ann"
    load(league, f"Event;Players;Eliminated By\n{rows}", date=MARCH_3)
    assert figures(league, "knockouts") == {"Ann": 2, "Lee, Cy": 1, "Bob": 0}


def test_a_log_that_stops_early_is_refused(league):
    text = "Event,Player\nBuyIn,Ann\nBuyIn,Bob\nBuyIn,Cy\nEliminated,Cy"
    assert "Ann, Bob are never eliminated" in refusal(league, text, date=MARCH_3)


def test_an_event_report_is_dated_by_its_start_and_its_stated_places_stand(league):
    player(league, "Ann Lee")
    assert sample(league, "event-report.html").warnings == []
    assert games(league) == {
        "2026-04-25 Home 1": {
            "Ann Lee": "place 1, prize 57.5",
            "Bob O'Hara": "place 1, rebuys 1, spent 40, prize 57.5, earlier out to Jonathan Weeks",
            "José Núñez": "place 3, out to Ann Lee",
            "Jonathan Weeks": "place 4, out to Ann Lee and Bob O'Hara",
        }
    }


def test_games_across_may_each_have_a_place_and_a_points_column(league):
    text = "Name,2026-03-05,,2026-03-12,,Total\n,Pts,Place,Pts,Place,\nAnn,9,1,5,2,14\nBob,5,2,,,5\nCy,,,9,1,9"
    load(league, text)
    assert figures(league) == {"Ann": 260, "Bob": 120, "Cy": 140}


def test_a_row_for_each_game_names_the_players_by_place(league):
    sample(league, "places-across.csv")
    assert games(league) == {
        "2026-05-05 The Anchor 1": {"Ann Lee": "place 1", "Bob Ray": "place 2", "Cy Young": "place 3"},
        "2026-05-05 The Anchor 2": {"Cy Young": "place 1", "Ann Lee": "place 2", "Bob Ray": "place 2"},
    }
    # Fields of 24 and 12.
    assert figures(league) == {"Ann Lee": 190 + 120, "Bob Ray": 160 + 120, "Cy Young": 140 + 140}


def test_figures_under_places_are_not_names(league):
    assert "column 1st: “100” is not a name" in refusal(league, "Date,1st,2nd\n2026-05-05,100,80")
