from league.changes.writing import writing
from league.models import Suspension
from tests.support.leagues import adjust, day, make_league, play, player
from tests.support.pages import page_of, read, source

TOP_TWO = """
extends = "points-league"
[finals.main-event]
routes = [{ name = "Top points", top = 2 }, { name = "Top average", board = "average", top = 1 }]
"""


def test_a_seat_comes_with_its_reason_and_stack(client, league):
    adjust(league, "2026-03-04", "Ann Archer", final_chips=500)
    text = read(client, league, page_of(league, "Ann Archer"))
    assert "Yes, as it stands Won a game: 1 win" in text
    assert "Starting stack 10,000 + 500 banked chips 10,500" in text


def test_without_a_seat_each_route_says_what_is_missing(client):
    league = make_league(TOP_TWO)
    play(league, "2026-03-03", "Ann", "Bob", "Cy", "Dee")
    text = read(client, league, page_of(league, "Dee"))
    assert "Top points 20 points behind 2nd Top average 3 more games to count Stack as it stands" in text


def test_wins_above_the_cap_are_shown_rolling_over(client):
    league = make_league("wins-league")
    adjust(league, "2026-02-01", "Ann", wins=1005)
    text = read(client, league, page_of(league, "Ann"))
    assert "Won 1,005 Going in 999 Rollover 6" in text
    assert "514,000" in text


def test_a_seat_stays_in_view_until_its_final_is_played(client, league):
    assert "Main event, February 2026" in read(client, league, page_of(league, "Cy Young"))
    play(league, "2026-03-07", "Cy Young", "Ann Archer", final="main-event")
    assert "Main event, February 2026" not in read(client, league, page_of(league, "Cy Young"))


def test_a_suspended_player_has_no_seat_and_is_not_told_why_in_public(client, league):
    with writing(league):
        Suspension.objects.create(player=player(league, "Bob Baker"), start=day("2026-03-19"), reason="Marked cards")
    text = read(client, league, page_of(league, "Bob Baker"))
    assert "No seat in this final" in text
    assert "Marked" not in text
    assert "suspen" not in text.lower()


def test_in_a_crowded_race_the_answer_is_one_tap_away(client, league, monkeypatch):
    monkeypatch.setattr("points.site.views.player.MOST_FOR_INLINE_CHANCES", 2)
    markup = source(client, league, page_of(league, "Ann Archer"))
    assert "Yes, as it stands" not in markup
    assert page_of(league, "Ann Archer", "finals/") in markup
    assert "Yes, as it stands" in read(client, league, page_of(league, "Ann Archer", "finals/"))


def test_no_stack_is_shown_for_no_wins_where_only_a_win_earns_a_seat(client):
    league = make_league("wins-league")
    play(league, "2026-03-03", "Ann", "Bob", "Cy", "Dee", "Ed")
    text = read(client, league, page_of(league, "Ed"))
    assert "1 more win needed" in text
    assert "Stack as it stands" not in text
