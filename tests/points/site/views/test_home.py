from tests.support.leagues import adjust, make_league, play
from tests.support.pages import read

TOP = 'extends = "pub-league"\n[finals.cup]\nmonths = 1\nroutes = [{{ name = "Top points", top = {} }}]'


def home_with_a_top(client, top):
    league = make_league(TOP.format(top))
    play(league, "2026-03-19", *(f"P{n}" for n in range(1, 31)))
    return read(client, league)


def test_the_cut_line_runs_below_the_last_seat(client):
    assert "2 P2 In: Top points 29 Top points: cut line 3 P3 28" in home_with_a_top(client, 2)


def test_a_distant_cut_line_is_brought_into_view(client):
    text = home_with_a_top(client, 20)
    assert "5 P5 In: Top points 26 12 more 18 P18" in text
    assert "20 P20 In: Top points 11 Top points: cut line 21 P21 10" in text


def test_home_shows_the_latest_winners(client, league):
    assert "Latest winners All results Mar 17 Bob Baker The Bell" in read(client, league)


def test_home_falls_back_to_the_latest_race(client, league, calendar):
    calendar("2027-01-05")
    assert "Points · March 2026 1 Bob Baker" in read(client, league)


def test_the_race_counts_wins_that_were_carried_in(client):
    routes = 'routes = [{ name = "Top wins", board = "wins", top = 1 }]'
    league = make_league(f'extends = "wins-league"\n[finals.championship]\nmonths = 1\nwin_cap = 2\n{routes}')
    adjust(league, "2026-02-03", "Ann", wins=5)
    adjust(league, "2026-03-03", "Bob", wins=2)
    assert "1 Ann In: Top wins 3 Top wins: cut line 2 Bob 2" in read(client, league)


def test_a_game_with_a_mistyped_year_does_not_take_over_the_home_page(client, league, calendar):
    play(league, "2062-03-03", "Zed", "Bob Baker")
    calendar("2027-01-05")
    assert "Points · March 2026 1 Bob Baker" in read(client, league)


def test_a_route_by_money_names_the_currency(client):
    routes = 'routes = [{ name = "Top", board = "profit", top = 1 }]'
    league = make_league(f'extends = "bounty-game"\n[finals.cup]\nmonths = 1\n{routes}')
    play(league, "2026-03-03", {"player": "Ann", "prize": 60}, "Bob")
    assert "the cut is at 1st, with $30 in profit" in read(client, league)
