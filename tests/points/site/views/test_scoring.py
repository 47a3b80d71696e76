import pytest

from league.rules.files import read_text
from points.rule_changes.applying import change_rules
from tests.support.leagues import day, make_league
from tests.support.pages import read


@pytest.mark.parametrize(
    ("preset", "sentence"),
    [
        ("points-league", "Place 1–20 players 21–40 players 41+ players 1st 100 150 200"),
        ("points-league", "The top 5 on the Average board. It takes 4 games to count."),
        ("wins-league", "Tables Players Winners 1 1–11 2 1 12–14 3"),
        ("wins-league", "Each race lasts 4 months, starting in January, May and September."),
        ("wins-league", "At most 999 wins go in."),
        ("wins-league", "The starting stack is 3,000."),
        ("pub-league", "With 10 players, that is 10 for 1st, 9 for 2nd and 8 for 3rd."),
        ("rebuy-game", "The buy-in is $60. A rebuy is $20."),
        ("bounty-game", "Paid For knocking out the player who wears it. $5"),
    ],
)
def test_each_preset_is_put_into_words(client, preset, sentence):
    assert sentence in read(client, make_league(preset), "scoring/")


def test_the_page_follows_a_change_of_rules_on_its_day(client, league, calendar):
    change_rules(league, read_text('extends = "points-league"\n[games.regular]\nplayed = 55'), day("2026-04-01"))
    assert "gets 40 points" in read(client, league, "scoring/")
    assert "gets 55 points" in read(client, league, "scoring/?page=2")
    calendar("2026-04-01")
    assert "gets 55 points" in read(client, league, "scoring/")


def test_house_rules_stay_text(client):
    assert "House rules One player <b>to a hand</b>" in read(
        client, make_league(house_rules="One player <b>to a hand</b>"), "scoring/"
    )
