"""Putting right what was tapped wrongly, late or twice."""

import pytest

from league.models import Player
from tests.support.leagues import figures, make_league
from tests.support.night import NAMES, Host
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
    host.tap("rebuy", player="Ann")
    assert host.refused("rebuy", player="Ann") == "A rebuy needs 3,000 chips or fewer, and Ann has 6,000."
    assert (host.stack("Ann"), stacks.average_stack(host.state)) == (6000, 4500)


def test_with_free_seats_two_full_tables_can_swap_players():
    host = Host(make_league("points-league"))
    host.check_in(*(f"Player {n}" for n in range(1, 21))).tap("seat")
    host.tap("move", player="Player 1", table=2)
    host.tap("move", player="Player 2", table=1)
    assert (host.table_sizes, host.entry("Player 1").table) == ([10, 10], 2)


def seats(host):
    return {host.state.name(e.player): (e.table, e.seat) for e in host.state.playing}


@pytest.mark.parametrize("by_undo", [False, True])
def test_still_in_changes_nothing_else_although_the_seat_was_given_to_a_late_entrant(by_undo):
    host = Host(make_league("rebuy-game")).start(9).bust("Bob", by="Ann").check_in("Jo").bust("Cy")
    host.check_in("Player 11").wait(50)
    before, clock = seats(host), host.state.clock
    host.undo("Bob out") if by_undo else host.tap("still-in", player="Bob")
    after = seats(host)
    assert after.pop("Bob") not in after.values()
    assert (after, host.state.clock, host.state.most_tables) == (before, clock, 1)
    assert (out(host), host.entry("Bob").out_to) == ({"Cy": 11}, ())


def test_it_was_someone_else_gives_them_the_place_and_the_knockout_after_the_final_table_was_drawn():
    host = Host(make_league("rebuy-game")).start(11).bust("Bob", by="Ann").bust("Jo")
    host.tap("merge")
    host.wait(50)
    before, clock = seats(host), host.state.clock
    host.tap("still-in", player="Bob", instead="Cy")
    before["Bob"] = before.pop("Cy")
    assert (out(host), host.entry("Cy").out_to) == ({"Cy": 11, "Jo": 10}, (host.id("Ann"),))
    assert host.state.clock == clock
    assert sorted(seats(host).values()) == sorted(before.values())
    assert {name: seat for name, seat in seats(host).items() if name != "Bob"}.items() <= before.items()


def test_a_bust_out_that_was_tapped_the_wrong_way_round_is_turned_round():
    host = Host(make_league("pub-league")).start(2).bust("Ann", by="Bob")
    host.tap("still-in", player="Ann", instead="Bob")
    assert (out(host), host.entry("Bob").out_to) == ({"Bob": 2}, (host.id("Ann"),))


def test_undoing_the_final_table_leaves_the_clock_where_it_is():
    host = Host(make_league("wins-league"))
    host.tap("tables", tables=2)
    host.start(11).bust(*NAMES[4:11]).tap("merge")
    assert host.state.rules.final_table_minutes_per_player
    clock = host.wait(35).clock
    host.undo("Final table")
    assert host.state.clock == clock


def test_a_tie_can_be_made_and_a_split_is_called_one():
    host = Host(make_league("pub-league")).start(5).bust("Ed", "Di", "Cy")
    host.tap("reorder", player="Ed", past=host.id("Di"), up=1, tie=1)
    assert out(host) == {"Cy": 3, "Di": 4, "Ed": 4}
    split = host.tap("reorder", player="Ed", past=host.id("Di"), up=1)
    assert split.state.log[-1][1] == "Corrected: Ed ahead of Di, and no longer tied"


def test_no_correction_or_tap_gives_a_knockout_to_someone_who_was_already_out():
    host = Host(make_league("pub-league")).start(6).bust("Flo").bust("Ed", by="Di").bust("Di").bust("Cy", by="Bob")
    assert "Flo would have knocked out Di after going out" in host.refused("out-to", player="Di", by="Flo")
    assert "Di would have" in host.refused("reorder", player="Ed", past=host.id("Di"), up=1)
    assert "Di would have" in host.refused("reorder", player="Di", past=host.id("Ed"))
    assert "Bob would have" in host.refused("still-in", player="Flo", instead="Bob")
    host.wait(1)
    assert str(host.asked("bust", player="Bob", by="Flo")) == "Flo was already out."


def test_an_undone_walk_in_leaves_the_league_unless_something_else_needs_them():
    host = Host(make_league("pub-league")).check_in("Ann")
    for name, referrer in (("Typo", ""), ("Zoe", ""), ("Yan", "Zoe")):
        host.tap("check-in", name=name, referred_by=referrer)
    for name in ("Typo", "Zoe", "Ann"):
        host.undo(f"{name} checked in")
    assert sorted(Player.objects.values_list("name", flat=True)) == ["Ann", "Yan", "Zoe"]
