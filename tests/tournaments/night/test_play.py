import pytest

from tests.support.leagues import figures, make_league, play
from tests.support.night import NAMES, Host
from tournaments.night.state.game_state import Status
from tournaments.night.web.view_models import GameViewModel

pytestmark = pytest.mark.django_db


def test_two_out_on_one_hand_with_seven_left_are_both_6th():
    host = Host(make_league("points-league")).start(7)
    host.tap("bust", player=["Flo", "Gus"], by="Ann")
    assert (host.places["Flo"], host.places["Gus"]) == (6, 6)


def test_before_the_final_table_the_bigger_stack_places_higher():
    host = Host(make_league("points-league")).start(12)
    assert "Ann's stack" in host.refused("bust", player=["Ann", "Cy"])
    host.tap("bust", player=["Ann", "Cy"], stack={"Ann": 900, "Cy": 400})
    assert (host.places["Ann"], host.places["Cy"]) == (11, 12)


@pytest.mark.parametrize(("stack", "wins"), [(800, [2, 0, 0]), (900, [1, 1, 0])])
def test_equal_stacks_leave_the_lone_survivor_both_wins(stack, wins):
    host = Host(make_league("wins-league")).start(5).bust("Ed", "Di")
    host.tap("bust", player=["Bob", "Cy"], by="Ann", stack={"Bob": stack, "Cy": 800})
    host.tap("confirm")
    assert [figures(host.league, "wins")[name] for name in NAMES[:3]] == wins


def test_the_pub_league_never_ties_stack_then_hand_then_high_card():
    host = Host(make_league("pub-league")).start(5)
    hand = {"player": ["Bob", "Cy", "Di", "Ed"], "stack": {"Bob": 500, "Cy": 500, "Di": 500, "Ed": 600}}
    assert "whose losing hand was better" in host.refused("bust", **hand)
    hand["hand"] = {"Bob": 2, "Cy": 2, "Di": 1}
    assert host.refused("bust", **hand).startswith("Bob and Cy are still level")
    assert "draw again" in host.refused("bust", **hand, high_card={"Bob": "K", "Cy": "K"})
    host.tap("bust", **hand, high_card={"Bob": "9", "Cy": "K"})
    assert host.places == {"Ann": 1, "Ed": 2, "Di": 3, "Cy": 4, "Bob": 5}


def test_a_bust_out_that_cannot_have_happened_is_refused():
    host = Host(make_league("rebuy-game")).start(3).bust("Cy")
    assert host.refused("bust", player="Cy") == "Cy is already out."
    assert "both win the hand and be out" in host.refused("bust", player="Bob", by="Bob")
    assert "must be left" in host.refused("bust", player=["Ann", "Bob"], stack={"Ann": 1, "Bob": 2})


def test_a_stack_left_for_30_minutes_is_removed():
    host = Host(make_league("points-league")).start(3)
    host.tap("away", player="Cy")
    host.wait(20)
    host.tap("away", player="Cy", back=1)
    host.tap("away", player="Cy")
    host.wait(29, 59)
    host.refused("remove", player="Cy")
    host.wait(0, 1)
    host.tap("remove", player="Cy")
    assert host.places["Cy"] == 3


def test_an_absent_stack_goes_after_two_orbits():
    host = Host(make_league("wins-league")).start(5)
    host.tap("away", player="Cy")
    host.tap("orbit", player="Cy")
    host.wait(90)
    host.refused("remove", player="Cy")
    host.tap("orbit", player="Cy")
    assert host.tap("remove", player="Cy").state.entry(host.id("Cy")).status == Status.OUT


def test_at_the_championship_an_absent_stack_goes_after_60_minutes():
    league = make_league("wins-league")
    play(league, "2026-04-01", *NAMES[:18])
    host = Host(league, final="championship", date="2026-05-09").start(5)
    host.tap("away", player="Cy")
    host.wait(59, 59)
    assert host.prompts == []
    host.wait(0, 1)
    assert host.prompts == ["Cy has been away too long."]


@pytest.mark.parametrize(("preset", "minutes"), [*(("points-league", n) for n in (10, 20, 30)), ("rebuy-game", 10)])
def test_a_time_out_runs_for_its_minutes(preset, minutes):
    host = Host(make_league(preset)).start(3)
    assert "no time-out of 15" in host.refused("time-out", player="Ann", minutes=15)
    host.tap("time-out", player="Ann", minutes=minutes)
    host.wait(minutes - 1, 59)
    assert [(person.name, str(person.time_out)) for person in GameViewModel(host.hosted).timed_out] == [("Ann", "0:01")]
    host.wait(0, 1)
    assert GameViewModel(host.hosted).timed_out == []


def test_swearing_gets_a_warning_then_time_outs_and_the_third_means_leaving():
    host = Host(make_league("wins-league")).start(5)
    assert host.refused("time-out", player="Ann", minutes=10) == "Ann gets a warning first."
    host.tap("warn", player="Ann")
    for status in (Status.IN, Status.IN, Status.OUT):
        host.tap("time-out", player="Ann", minutes=10)
        assert host.entry("Ann").status == status


def test_a_disqualified_player_counts_in_the_field_but_has_no_place():
    host = Host(make_league("pub-league")).start(4).bust("Di")
    host.tap("disqualify", player="Ann")
    host.bust("Cy").tap("confirm")
    assert figures(host.league) == {"Bob": 4, "Cy": 3, "Di": 2, "Ann": 0}


def test_the_earlier_of_the_best_hands_and_each_straight_flush_earn_a_win():
    host = Host(make_league("wins-league")).start(5)
    assert "needs JJJ22 or better" in host.refused("claim", player="Cy", award="high-hand", hand="TTTAA")
    assert "five ranks" in host.refused("claim", player="Cy", award="high-hand", hand="full house")
    for name, hand in (("Cy", "JJJ22"), ("Ed", "44qqq"), ("Di", "QQQ44")):
        host.tap("claim", player=name, award="high-hand", hand=hand)
    host.tap("claim", player="Cy", award="straight-flush")
    host.bust("Ed", "Di", "Cy").tap("confirm")
    assert figures(host.league, "wins") == {"Ann": 1, "Bob": 1, "Cy": 1, "Di": 0, "Ed": 1}
