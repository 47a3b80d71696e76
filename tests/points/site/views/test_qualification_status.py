from league.changes.writing import writing
from league.models import Suspension
from points.finals.closing import close_through
from points.finals.overrides import override
from tests.support.leagues import adjust, day, make_league, play, player
from tests.support.pages import page_of, read, source

MEAN = '[boards.mean]\nrank_by = "average"'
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
    monkeypatch.setattr("points.site.views.players.player.MOST_FOR_INLINE_CHANCES", 2)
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


def league_with(routes, rest=""):
    return make_league(f'extends = "points-league"\n{rest}\n[finals.main-event]\nroutes = [{routes}]')


def test_a_game_that_is_needed_for_an_average_comes_with_the_points_it_must_bring(client):
    league = league_with('{ name = "Top average", board = "average", top = 1 }', "[boards.average]\nmin_games = 2")
    play(league, "2026-03-03", "Ann", "Bob")
    play(league, "2026-03-10", {"player": "Bob", "place": 4}, players=9)
    text = read(client, league, page_of(league, "Ann"))
    # Bob averages (120 + 100) / 2 and Ann has 140, so she needs 220 - 140.
    assert "Top average 1 more game, with at least 80 points The cut is at 1st, with 110 points a game" in text
    assert "Top average counts only regular games." in text


def test_a_player_who_would_lose_the_tiebreak_is_asked_for_more_than_the_gap(client):
    league = league_with('{ name = "Top points", top = 1 }', '[boards.points]\ntiebreaks = ["wins"]')
    play(league, "2026-03-03", "Ann", "Bob")
    assert "21 more points needed Drawing level with 1st is not enough" in read(client, league, page_of(league, "Bob"))


def test_after_an_early_closing_no_days_are_left_and_nothing_is_asked(client):
    league = league_with('{ name = "Won a game", board = "wins", at_least = 1 }')
    play(league, "2026-03-03", "Ann", "Bob")
    assert "12 days left" in read(client, league, page_of(league, "Bob"))
    list(close_through(league, "main-event", day("2026-03-03")))
    assert "No seat in this final Qualifying is over." in read(client, league, page_of(league, "Bob"))
    for page in ("", "finals/main-event/", page_of(league, "Ann"), page_of(league, "Bob")):
        assert "days left" not in read(client, league, page).lower()


def test_alternates_and_withdrawn_players_see_the_coming_final_and_every_route_they_wait_on(client):
    league = league_with('{ name = "Top points", top = 1 }, { name = "Top average", board = "mean", top = 1 }', MEAN)
    play(league, "2026-02-03", "Ann", "Bob", "Cy", "Dee")
    list(close_through(league, "main-event", day("2026-02-03")))
    with writing(league) as write:
        override(write, "main-event", day("2026-02-03"), player(league, "Ann"), "withdraw", "Away", move_up=False)
    assert "Main event, February 2026 No seat in this final" in read(client, league, page_of(league, "Ann"))
    own = read(client, league, page_of(league, "Cy"))
    assert "Main event, February 2026 1st alternate" in own
    assert "Top points 3rd with 110 points Top average 3rd with 110 points a game" in own
    both = "Cy Top points: 3rd with 110 points Top average: 3rd with 110 points a game"
    assert both in read(client, league, "finals/main-event/?month=2026-02")
