"""Sheets that hold several tables."""

import pytest

from tests.support.leagues import day, figures, venue
from tests.support.sheets import load, places, refusal, sample
from tournaments.imports.apply.importing import run_import
from tournaments.imports.files.sources import Options, Source

MARCH_3 = day("2026-03-03")
ANN_BOB, BOB_ANN = "Place,Name\n1,Ann\n2,Bob\n", "Place,Name\n1,Bob\n2,Ann\n"
TWO_PUBS = f"The Anchor - Oct 6 2026\n{ANN_BOB}\nO'Malley's - Oct 8 2026\n{BOB_ANN}"
AT_TWO_PUBS = {"2026-10-06 The Anchor 1": "Ann 1, Bob 2", "2026-10-08 O'Malley's Bar & Grill 1": "Bob 1, Ann 2"}


@pytest.fixture
def pubs(league):
    return venue(league, "The Anchor"), venue(league, "O'Malley's Bar & Grill")


@pytest.mark.parametrize(
    "text",
    [
        "3 March 2026,,,10 March 2026,\nPlace,Name,,Place,Name\n1,Ann,,1,Bob\n2,Bob,,2,Cy\n3,Cy,,,",
        "3 March 2026,,10 March 2026,\nPlace,Name,Place,Name\n1,Ann,1,Bob\n2,Bob,2,Cy\n3,Cy,,",
        "Date,Place,Name,,Date,Name,Place\n2026-03-03,1,Ann,,2026-03-10,Bob,1\n,2,Bob,,,Cy,2\n,3,Cy",
        "Spring 2026\nTuesday Mar 3,,,\nPos,Name,,Tuesday Mar 10\n1,Ann,,Pos,Name\n2,Bob,,1,Bob\n3,Cy,,2,Cy",
    ],
)
def test_tables_side_by_side_are_each_a_game(league, text):
    load(league, text)
    assert places(league) == {"2026-03-03 Home 1": "Ann 1, Bob 2, Cy 3", "2026-03-10 Home 1": "Bob 1, Cy 2"}


def test_a_title_holds_for_the_tables_below_it_and_to_their_right(league):
    band = "{}\nGame 1,,,Game 2,\nPlace,Name,,Place,Name\n1,{},,1,{}\n\n"
    load(league, band.format("3 March 2026", "Ann", "Bob") + band.format("10 March 2026", "Cy", "Di"))
    assert places(league) == {
        "2026-03-03 Home 1": "Ann 1",
        "2026-03-03 Home 2": "Bob 1",
        "2026-03-10 Home 1": "Cy 1",
        "2026-03-10 Home 2": "Di 1",
    }


@pytest.mark.parametrize(
    "text",
    [
        "Place,Name,,Place,Name\n1,Ann,,3,Cy\n2,Bob,,,",
        f"Poker night\n{ANN_BOB}\nPoker night (continued)\nPlace,Name\n3,Cy",
        "Place,Name,,Place,Points\n1,Ann,,1,10\n2,Bob,,2,6\n3,Cy,,3,4\n,,,4,2",
        "Place,,Name,,KOs\n1,,Ann,,\n2,,Bob,,\n3,,Cy,,",
        "Place,Name,,Rank,Name,Total\n1,Ann,,1,Bob,50\n2,Bob,,2,Cy,40\n3,Cy,,3,Ann,30",
        f"{ANN_BOB}3,Cy\n\nPayouts\nPlace,Prize\n1,50\n2,20",
    ],
)
def test_one_game_stays_one_beside_its_second_half_or_a_key(league, text):
    load(league, text, date=MARCH_3)
    assert places(league) == {"2026-03-03 Home 1": "Ann 1, Bob 2, Cy 3"}


def test_a_name_alone_above_the_next_table_is_still_a_player(league):
    load(league, "3 March 2026\nName,Place\nAnn,1\nBob,\n10 March 2026\nName,Place\nCy,1")
    assert places(league) == {"2026-03-03 Home 1": "Ann 1, Bob -", "2026-03-10 Home 1": "Cy 1"}


def test_titles_name_the_games_of_one_date(league):
    load(league, f"Omaha\n{ANN_BOB}Stud\n{BOB_ANN}", date=MARCH_3)
    assert places(league) == {"2026-03-03 Home Omaha": "Ann 1, Bob 2", "2026-03-03 Home Stud": "Bob 1, Ann 2"}


def test_two_winners_with_nothing_to_tell_them_apart_are_refused(league):
    assert "a title such as" in refusal(league, "Place,Name,,Place,Name\n1,Ann,,1,Bob\n2,Bob,,2,Ann", date=MARCH_3)


@pytest.mark.parametrize(
    "totals",
    [
        "Totals for the month\nPlace,Name,Points\n1,Ann,9\n2,Bob,7",
        "So far\nPlace,Name,Points\n1,Ann,9\n2,Bob,7",
        "\n#,Name,# Played,Points\n1,Ann,12,90\n2,Bob,9,70",
    ],
)
def test_a_table_of_totals_is_no_game(league, totals):
    table = "Game {}\nPlace,Name,Points\n1,{},5\n2,{},{}\n"
    outcome = load(league, table.format(1, "Ann", "Bob", 2) + table.format(2, "Bob", "Ann", 4) + totals, date=MARCH_3)
    assert list(places(league)) == ["2026-03-03 Home 1", "2026-03-03 Home 2"]
    assert any("row 10" in line or "row 11" in line for line in outcome.warnings if "left out" in line)


def test_a_game_that_is_shown_twice_is_taken_once(league):
    load(league, f"3 March 2026\n{ANN_BOB}10 March 2026\n{BOB_ANN}3 March 2026\n{ANN_BOB}")
    assert figures(league, "games") == {"Ann": 2, "Bob": 2}


def test_a_given_date_only_gives_the_year_to_tables_with_dates_of_their_own(league):
    load(league, f"March 10\n{ANN_BOB}March 17\n{BOB_ANN}", date=MARCH_3)
    assert list(places(league)) == ["2026-03-10 Home 1", "2026-03-17 Home 1"]


@pytest.mark.parametrize("name", ["titled-tables.md", "results-page.html"])
def test_the_titled_samples_hold_two_games(league, name):
    sample(league, name)
    assert len(places(league)) == 2


@pytest.mark.parametrize("text", [TWO_PUBS, TWO_PUBS.replace(BOB_ANN, "1,Bob\n2,Ann")])
def test_a_title_that_may_name_a_venue_is_a_question(league, pubs, text):
    assert "“O'Malley's” in the title" in refusal(league, text)
    run_import(league, "results", [Source("a.csv", text.encode())], Options(same_venues={"O'Malley's": pubs[1].pk}))
    assert places(league) == AT_TWO_PUBS


def test_a_given_venue_answers_for_one_unknown_title_but_not_for_two(league, pubs):
    third = f"The Ship - Oct 9 2026\n{ANN_BOB}"
    assert "--same-venue" in refusal(league, TWO_PUBS + third, venue=pubs[1].name)
    load(league, TWO_PUBS, venue=pubs[1].name)
    assert places(league) == AT_TWO_PUBS


def test_an_exact_name_among_other_words_gives_the_venue(league, pubs):
    first, second = "Results from The Anchor on Oct 6 2026", "Thursday at O'Malley's Bar & Grill (Oct 8 2026)"
    load(league, f"{first}\n{ANN_BOB}{second}\n{BOB_ANN}")
    load(league, f"Tuesday poker at the Anchor\n{ANN_BOB}", date=day("2026-10-06"))
    assert places(league) == AT_TWO_PUBS


def test_a_venue_above_holds_for_titles_that_name_none(league, pubs):
    load(league, f"The Anchor\nOmaha - Oct 6 2026\n{ANN_BOB}Stud - Oct 8 2026\n{BOB_ANN}")
    assert list(places(league)) == ["2026-10-06 The Anchor 1", "2026-10-08 The Anchor 1"]


def test_a_title_with_two_venues_gives_neither(league, pubs):
    assert "--venue" in refusal(league, f"The Anchor v O'Malley's Bar & Grill\n{ANN_BOB}", date=MARCH_3)


def test_a_row_of_data_with_words_that_are_headings_starts_no_table(league):
    load(league, "date,venue,player,place\n2026-03-03,Bar,Ann,1\n2026-03-03,Bar,First,2\n2026-03-03,Bar,Nick,3rd")
    assert places(league) == {"2026-03-03 Bar 1": "Ann 1, First 2, Nick 3"}


def test_a_label_counts_beside_other_words_in_its_row(league):
    load(league, "Game 1,,,Game 2,,Remarks\nPlace,Name,,Place,Name,\n1,Ann,,1,Bob,", date=MARCH_3)
    assert places(league) == {"2026-03-03 Home 1": "Ann 1", "2026-03-03 Home 2": "Bob 1"}
