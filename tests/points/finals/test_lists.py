import datetime

import pytest

from league.changes.writing import writing
from league.core.errors import Refused
from league.models import Region, Suspension, Venue
from points.finals.closing import close_through, reopen
from points.finals.corrections import differences, settle_differences
from points.finals.history import past_finals
from points.finals.lists import qualifiers
from points.finals.missing import missing_results
from points.finals.overrides import override, schedule, undo_override
from points.models import SeatOverride
from tests.support.leagues import adjust, day, figures, give, make_league, play, player, venue
from tournaments.models import Event
from tournaments.results.checks.door_lists import door_list_for

pytestmark = pytest.mark.django_db
MARCH, APRIL = day("2026-03-15"), day("2026-04-15")
WINNERS = '{ name = "Won", board = "wins", at_least = 1 }'
FIVE = ("Ann", "Bob", "Cy", "Di", "Ed")


def league_with(*routes, rest="", stack="1000 + final_chips"):
    """Five players get 5, 4, 3, 2 and 1 points."""
    final = f'[finals.cup]\nmonths = 1\nstack = "{stack}"\nroutes = [{", ".join(routes)}]\n{rest}'
    return make_league(f'extends = "pub-league"\n[awards.bonus]\nfinal_chips = 500\n{final}')


def top(settings, board="points"):
    return f'{{ name = "Top", board = "{board}", {settings} }}'


def seats(league, date=MARCH, figure="route"):
    return {seat.name: getattr(seat, figure) for seat in qualifiers(league, "cup", date).seats}


def chances(league, name):
    return qualifiers(league, "cup", MARCH).chances(player(league, name).pk)


def suspend(league, name, start, end=None):
    with writing(league):
        Suspension.objects.create(player=player(league, name), start=day(start), end=day(end))


def decide(league, name, action, **details):
    with writing(league) as write:
        override(write, "cup", MARCH, player(league, name), action, "A private reason", **details)


def close(league):
    list(close_through(league, "cup", MARCH))


def credit(league, *names):
    with writing(league) as write:
        settle_differences(write, "cup", MARCH, [player(league, name).pk for name in names], "Late sheet")


@pytest.mark.parametrize(
    ("settings", "seated"),
    [
        ("top = 2", "Bob Cy"),
        ("top = 2, pass_down = false", "Bob"),
        ("top_percent = 41", "Bob Cy Di"),
        ("top_percent = 100, top = 1", "Bob"),
        ("top = 4, at_least = 3", "Bob Cy"),
        ("top_percent = 0", ""),
    ],
)
def test_a_route_takes_its_slots_after_the_earlier_routes(settings, seated):
    league = league_with(WINNERS, top(settings))
    play(league, "2026-03-03", *FIVE)
    assert seats(league) == {"Ann": "Won"} | dict.fromkeys(seated.split(), "Top")


def test_everyone_level_with_the_last_slot_is_seated_unless_a_tiebreak_parts_them():
    for rest, seated in (("", ["Ann", "Bob"]), ('[boards.points]\ntiebreaks = ["wins"]', ["Ann"])):
        league = league_with(top("top = 1"), rest=rest)
        play(league, "2026-03-03", *FIVE)
        adjust(league, "2026-03-04", "Bob", points=1)
        assert list(seats(league)) == seated
    assert chances(league, "Bob").routes[0].text == "Level with 1st, but behind on tiebreaks"


def test_a_player_suspended_on_the_finals_date_gets_no_seat_and_uses_no_slot():
    league = league_with(top("top = 2"))
    play(league, "2026-03-03", *FIVE)
    suspend(league, "Ann", "2026-03-20", "2026-04-01")
    assert (list(seats(league)), chances(league, "Ann").eligible) == (["Bob", "Cy"], False)
    with pytest.raises(Refused, match="Ann is suspended on 2026-04-01"):
        decide(league, "Ann", "grant")
    with writing(league) as write:
        schedule(write, "cup", MARCH, day("2026-04-02"), None)
    assert list(seats(league)) == ["Ann", "Bob"]


def test_each_venue_and_region_has_its_own_race():
    by_venue, by_region = (league_with(top(f'top = 1, per = "{per}"')) for per in ("venue", "region"))
    for league in (by_venue, by_region):
        play(league, "2026-03-03", "Ann", "Bob", players=5)
        play(league, "2026-03-04", "Cy", "Bob", players=5, at="Molly's")
        play(league, "2026-03-05", "Di", players=2, at="No region")
        with writing(league):
            north = Region.objects.create(league=league, name="North")
            Venue.objects.filter(league=league).exclude(name="No region").update(region=north)
    assert seats(by_venue, figure="where") == {"Ann": "The Anchor", "Cy": "Molly's", "Di": "No region"}
    assert seats(by_region, figure="reason") == {"Bob": "1st in North with 8 points"}


def test_dropped_games_and_board_formulas_count_as_on_the_board_itself():
    league = league_with(top("top = 3", "odd"), rest='board = "odd"\n[boards.odd]\ndrop = 1\nformula = "10 * place"')
    play(league, "2026-03-03", "Ann", "Bob", "Cy")
    play(league, "2026-03-10", "Bob", "Ann")
    assert seats(league, figure="reason") == {
        "Cy": "1st with 30 points",
        "Ann": "2nd with 20 points",
        "Bob": "2nd with 20 points",
    }


def test_carried_wins_earn_a_seat_only_league_wide_and_roll_over_without_one():
    for per, seated in (("league", {"Ann": 1}), ("venue", {})):
        league = league_with(top(f'at_least = 1, per = "{per}"', "wins"), rest="win_cap = 2")
        adjust(league, "2026-03-03", "Ann", wins=3)
        assert seats(league, APRIL, "wins") == seated
        assert qualifiers(league, "cup", APRIL).chances(player(league, "Ann").pk).wins == (1, 0, 0)


def test_a_player_is_told_what_is_missing_on_each_route_and_their_stack():
    average = '{ name = "Average", board = "average", top = 1 }'
    league = league_with(WINNERS, top("top = 1"), average, rest="[boards.average]\nmin_games = 3")
    play(league, "2026-03-03", *FIVE)
    give(league, "2026-03-03", "Ed", "bonus")
    ed = chances(league, "Ed")
    assert [route.text for route in ed.routes] == ["1 more win needed", "3 points behind 2nd", "2 more games to count"]
    assert (ed.seat, ed.alternate, ed.stack) == (None, 3, 1500)
    cuts = [cut.text for cut in qualifiers(league, "cup", MARCH).cuts]
    assert cuts == ["Everyone with 1 win or more", "The cut is at 2nd, with 4 points", "1 seat still open"]


def test_a_live_list_costs_one_query_until_the_next_write(django_assert_num_queries):
    league = league_with(WINNERS)
    play(league, "2026-03-03", "Ann")
    seats(league)
    with django_assert_num_queries(1):
        assert list(seats(league)) == ["Ann"]
    play(league, "2026-03-04", "Bob")
    assert list(seats(league)) == ["Ann", "Bob"]


@pytest.mark.parametrize("closed", [False, True])
def test_overrides_are_the_same_on_a_live_list_and_a_closed_one(closed):
    league = league_with(WINNERS, top("top = 1"))
    play(league, "2026-03-03", *FIVE)
    give(league, "2026-03-03", "Cy", "bonus")
    if closed:
        close(league)
    decide(league, "Bob", "withdraw")
    decide(league, "Ann", "withdraw", move_up=False)
    decide(league, "Newcomer", "grant")
    decide(league, "Ed", "grant")
    decide(league, "Ed", "stack", stack=7000)
    assert seats(league, figure="stack") == {"Cy": 1500, "Newcomer": 1000, "Ed": 7000}
    assert [seat.name for seat in qualifiers(league, "cup", MARCH).alternates] == ["Di"]
    assert "private" not in repr(qualifiers(league, "cup", MARCH))
    assert differences(league, "cup", MARCH) == []
    with writing(league) as write:
        undo_override(write, "cup", MARCH, SeatOverride.objects.first().pk, "A mistake")
        reopen(write, "cup", MARCH)
    assert list(seats(league)) == ["Bob", "Ed", "Newcomer"]


def test_a_withdrawn_seat_goes_to_the_next_in_line_at_the_same_venue():
    league = league_with(top('top = 1, per = "venue"'))
    play(league, "2026-03-03", "Ann", "Bob")
    play(league, "2026-03-03", "Cy", "Di", at="Molly's")
    decide(league, "Ann", "withdraw")
    assert list(seats(league)) == ["Cy", "Bob"]


def test_a_credit_counts_once_in_the_open_final_and_on_no_board():
    league = league_with(WINNERS, stack="1000 * wins + final_chips")
    play(league, "2026-03-03", "Ann")
    close(league)
    play(league, "2026-03-10", "Ann")
    give(league, "2026-03-10", "Ann", "bonus")
    play(league, "2026-03-17", "Bob")
    found = {one.name: one.credit_text for one in differences(league, "cup", MARCH)}
    assert found == {"Ann": "+1 win, +500 chips", "Bob": "a seat, +1 win"}
    credit(league, "Ann")
    credit(league, "Ann", "Bob")
    assert (seats(league, figure="stack"), seats(league, APRIL, "stack")) == ({"Ann": 1000}, {"Ann": 1500})
    assert figures(league, "wins") == {"Ann": 2, "Bob": 1}

    play(league, "2026-03-24", "Ann")
    assert [one.credit_text for one in differences(league, "cup", MARCH)] == ["+1 win"]
    with writing(league) as write:
        reopen(write, "cup", MARCH)
    assert (seats(league, figure="stack"), seats(league, APRIL)) == ({"Ann": 3500, "Bob": 1000}, {})


def test_a_final_has_its_champion_and_feeds_no_period():
    league = league_with(WINNERS)
    play(league, "2026-03-03", "Ann")
    play(league, "2026-03-10", "Bob")
    door = door_list_for(league, "cup", day("2026-04-11"))
    assert [(seat.name, seat.stack) for seat in door.seats] == [("Ann", 1000), ("Bob", 1000)]
    play(league, "2026-04-11", "Bob", "Ann", final="cup")
    assert [(one.period.title, one.champions) for one in past_finals(league)] == [
        ("March 2026", [player(league, "Bob")])
    ]
    assert seats(league, APRIL) == {}


def test_a_skipped_week_and_an_expected_night_look_missing_and_a_cancelled_one_does_not():
    league = league_with(WINNERS)
    for date in ("02-24", "03-03", "03-17", "03-24", "03-31"):
        play(league, f"2026-{date}", "Ann")
    for date, cancelled in (("2026-03-05", False), ("2026-03-12", True)):
        details = {"date": day(date), "time": datetime.time(19), "cancelled": cancelled}
        Event.objects.create(league=league, venue=venue(league, "Molly's"), **details)
    gaps = missing_results(league, qualifiers(league, "cup", MARCH).period)
    assert [(gap.venue.name, str(gap.date)) for gap in gaps] == [
        ("Molly's", "2026-03-05"),
        ("The Anchor", "2026-03-10"),
    ]


def test_a_missed_seat_that_was_granted_instead_is_not_credited_as_well():
    league = league_with(WINNERS, stack="15000 + 500 * (wins - 1)")
    play(league, "2026-03-03", "Ann")
    close(league)
    play(league, "2026-03-10", "Bob")
    decide(league, "Bob", "grant")
    credit(league, "Bob")
    play(league, "2026-04-07", "Bob")
    assert seats(league, figure="stack")["Bob"] == 15_000
    assert (seats(league, APRIL, "wins"), seats(league, APRIL, "stack")) == ({"Bob": 1}, {"Bob": 15_000})


@pytest.mark.parametrize("resumed", [("03-17", "03-24", "03-31"), ()])
def test_a_break_that_began_earlier_is_dated_within_the_period(resumed):
    league = league_with(WINNERS)
    for date in ("01-27", "02-03", "02-10", *resumed):
        play(league, f"2026-{date}", "Ann")
    assert [str(gap.date) for gap in missing_results(league, qualifiers(league, "cup", MARCH).period)] == ["2026-03-03"]


def test_a_final_may_have_fewer_players_than_a_game_needs():
    league = make_league("wins-league")
    play(league, "2026-03-03", *FIVE)
    play(league, "2026-05-09", "Bob", "Ann", final="championship")
    assert [one.champions for one in past_finals(league)] == [[player(league, "Bob")]]
    with pytest.raises(Refused, match="too small"):
        play(league, "2026-05-12", "Bob", "Ann")
