"""Dates that were written without their year."""

import pytest

from tests.support.leagues import day
from tests.support.sheets import games, load, refusal, workbook

WINTER = ["Nov 20", "Dec 18", "Jan 8"]
WINTER_DATES = ["2025-11-20", "2025-12-18", "2026-01-08"]
LAYOUTS = {
    "down": lambda days: "Date,Name,Place\n" + "".join(f"{text},Ann,1\n" for text in days),
    "across": lambda days: f"Name,{','.join(days)}\nAnn{',1st' * len(days)}",
    "weeks": lambda days: f"Name,{','.join(f'Week 1 - {text}' for text in days)}\nAnn{',1st' * len(days)}",
}


def dates(league):
    return sorted(title[:10] for title in games(league))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("days", [WINTER, WINTER[::-1], ["11/20", "12/18", "1/8"]])
def test_a_season_in_the_title_runs_over_new_year(league, layout, days):
    load(league, "Season 2025/26\n" + LAYOUTS[layout](days))
    assert dates(league) == WINTER_DATES


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_year_does_not_say_which_side_of_new_year_it_is(league, layout):
    text = LAYOUTS[layout](WINTER)
    assert "seem to run over New Year. Give --date" in refusal(league, text, name="2026.csv")
    assert "earliest game" in refusal(league, text, date=day("2026-01-08"))
    load(league, text, date=day("2025-11-20"))
    assert dates(league) == WINTER_DATES


def test_tabs_may_run_over_new_year(league):
    load(league, workbook({tab: [["Name", "Place"], ["Ann", 1]] for tab in WINTER}), name="league 2025-2026.xlsx")
    assert dates(league) == WINTER_DATES


def test_a_year_gone_through_for_each_venue_stays_one_year(league):
    rows = [f"{month} {day},{venue},Ann,1" for day, venue in ((5, "A"), (6, "B")) for month in ("Jan", "Jun", "Nov")]
    outcome = load(league, "Date,Venue,Name,Place\n" + "\n".join(rows), name="2026.csv")
    assert dates(league) == [f"2026-{month}-{day}" for month in ("01", "06", "11") for day in ("05", "06")]
    assert "all are read as in 2026" in outcome.warnings[0]


def test_two_far_apart_games_can_be_put_in_one_year(league):
    load(league, LAYOUTS["down"](["Mar 5", "Nov 12"]), date=day("2026-03-05"))
    assert dates(league) == ["2026-03-05", "2026-11-12"]


def test_a_leap_day_needs_a_leap_year(league):
    assert "not a date that exists" in refusal(league, LAYOUTS["down"](["Feb 29"]), name="2026.csv")


def test_a_date_far_ahead_gets_a_warning(league):
    assert "more than a year ahead" in load(league, LAYOUTS["down"](["2162-03-05"])).warnings[0]


def test_a_given_date_starts_the_year_of_a_sheet_for_each_night(league):
    book = workbook({tab: [["Name", "Place"], ["Ann", 1]] for tab in WINTER})
    assert "earliest game" in refusal(league, book)
    load(league, book, date=day("2025-11-20"))
    assert dates(league) == WINTER_DATES


def test_a_date_with_its_year_shows_that_the_others_may_lie_across_new_year(league):
    assert "over New Year" in refusal(league, LAYOUTS["down"](["Dec 8", "Dec 15"]), name="saved 2026-01-05.csv")
    mixed = LAYOUTS["down"](["18 Dec 2025", "8 Jan"])
    assert "over New Year" in refusal(league, mixed, name="winter 2025.csv")
    load(league, mixed, date=day("2025-12-18"))
    assert dates(league) == WINTER_DATES[1:]
