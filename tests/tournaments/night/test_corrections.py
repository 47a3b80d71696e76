"""Putting right what was tapped wrongly, late or twice."""

import pytest

from tests.support.leagues import figures, make_league
from tests.support.night import Host
from tournaments.night import recording
from tournaments.night.actions import stacks

pytestmark = pytest.mark.django_db


def out(host):
    return {name: place for name, place in host.places.items() if place > 1}


def test_correcting_a_knockout_moves_no_place():
    host = Host(make_league("pub-league")).start(5).bust("Bob", "Ed", "Di", "Cy", by="Ann")
    host.tap("out-to", player="Bob", by="Di")
    host.tap("confirm")
    assert figures(host.league) == {"Ann": 5, "Cy": 4, "Di": 3, "Ed": 2, "Bob": 1}
    assert figures(host.league, "knockouts") == {"Ann": 3, "Di": 1, "Cy": 0, "Ed": 0, "Bob": 0}


def test_a_player_who_is_out_can_be_moved_past_the_next():
    host = Host(make_league("points-league")).start(6).bust("Flo", "Ed")
    host.tap("bust", player=["Cy", "Di"])
    host.tap("reorder", player="Flo", past=host.id("Ed"), up=1)
    host.tap("reorder", player="Cy", past=host.id("Di"))
    assert out(host) == {"Di": 3, "Cy": 4, "Flo": 5, "Ed": 6}
    assert "just changed" in host.refused("reorder", player="Flo", past=host.id("Ed"), up=1)


def test_undoing_an_earlier_bust_out_warns_of_the_later_ones():
    host = Host(make_league("pub-league")).start(5).bust("Ed", "Di")
    assert "Others have gone out since" in host.tap("undo", step=host.step("Ed out")).warnings[0]
    assert host.tap("undo", step=host.step("Di out")).warnings == []


def test_a_bust_out_that_arrives_after_its_winners_own_is_placed_before_it():
    host = Host(make_league("pub-league")).start(6).bust("Flo").bust("Cy", by="Di").bust("Bob", by="Cy")
    assert out(host) == {"Cy": 4, "Bob": 5, "Flo": 6}
    host.undo("Cy out to Di")
    assert out(host) == {"Bob": 5, "Flo": 6}


def test_a_prize_passes_down_from_a_player_disqualified_after_a_chop():
    host = Host(make_league("rebuy-game")).start(4)
    host.tap("prizes", prize=[120, 80, 40])
    host.bust("Di", "Cy").tap("chop", agrees=["Ann", "Bob"], share={"Ann": 100, "Bob": 100}, play_on=1)
    host.tap("disqualify", player="Cy")
    assert host.prizes == {"Ann": 100, "Bob": 100, "Di": 40}


def test_next_game_joins_the_one_that_the_other_host_opened():
    host = Host(make_league("pub-league")).start(3).bust("Cy", "Bob")
    host.tap("confirm")
    other = Host(host.league).check_in("Bob", "Di")
    assert recording.game_on_tv(host.hosted) == other.game
    assert host.next_game().game == other.game
    assert sorted(other.names(other.state.playing)) == ["Ann", "Bob", "Cy", "Di"]


def test_rebuys_before_the_start_are_in_the_stack_to_hand_over():
    host = Host(make_league("rebuy-game")).check_in("Ann", "Bob")
    for _ in range(2):
        host.tap("rebuy", player="Ann")
    assert (host.stack("Ann"), stacks.average_stack(host.state)) == (9000, 6000)


def test_with_free_seats_two_full_tables_can_swap_players():
    host = Host(make_league("points-league"))
    host.check_in(*(f"Player {n}" for n in range(1, 21))).tap("seat")
    host.tap("move", player="Player 1", table=2)
    host.tap("move", player="Player 2", table=1)
    assert (host.table_sizes, host.entry("Player 1").table) == ([10, 10], 2)
