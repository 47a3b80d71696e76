from decimal import Decimal

import pytest

from tests.support.leagues import figures, make_league
from tests.support.night import NAMES, Host

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("tables", "players", "winners"), [(1, 10, 2), (2, 11, 3), (3, 23, 4)])
def test_the_game_stops_when_only_the_winners_remain(tables, players, winners):
    host = Host(make_league("wins-league"))
    host.tap("tables", tables=tables)
    assert not host.start(players).bust(*NAMES[winners + 1 : players]).state.over
    assert host.refused("confirm") == "The game is not over yet."
    assert host.bust(NAMES[winners]).state.over
    assert "game is over" in host.refused("bust", player="Ann")
    host.tap("confirm")
    assert sum(figures(host.league, "wins").values()) == winners


def test_a_three_win_game_closed_with_11_left_gives_six_wins_and_five_pairs_of_cards():
    host = Host(make_league("wins-league"))
    host.tap("tables", tables=2)
    host.start(12).bust(NAMES[11])
    counts = {name: 9000 - 100 * position for position, name in enumerate(NAMES[:11])}
    assert "Ann's chips" in host.refused("stop", reason="closing", chips={**counts, "Ann": ""})
    host.tap("stop", reason="closing", chips=counts)
    host.tap("confirm")
    wins, cards = figures(host.league, "wins"), figures(host.league, "cards")
    assert [(wins[name], cards[name]) for name in NAMES[:12]] == [(1, 0)] * 6 + [(0, 2)] * 5 + [(0, 0)]


def test_prizes_follow_the_schedule_and_first_takes_what_rounding_leaves():
    host = Host(make_league("bounty-game")).start(5).bust("Ed", "Di", "Cy", "Bob")
    assert host.prizes == {"Ann": 98, "Bob": 52}


def test_tied_players_split_their_places_prizes_to_the_cent():
    host = Host(make_league("points-league")).start(4)
    host.tap("prizes", prize=["50", "25", ""])
    host.tap("bust", player=["Bob", "Cy", "Di"])
    assert host.prizes == {"Ann": 50, "Bob": Decimal("8.34"), "Cy": Decimal("8.33"), "Di": Decimal("8.33")}


def test_a_chop_needs_everyone_to_agree_and_must_add_up_to_what_is_left():
    host = Host(make_league("bounty-game")).start(8).bust(*reversed(NAMES[2:8]))
    chop = {"share": {"Ann": 100, "Bob": 92}, "chips": {"Ann": 30_000, "Bob": 50_000}, "agrees": ["Ann", "Bob"]}
    assert host.refused("chop", **{**chop, "agrees": ["Ann"]}).endswith("Not yet: Bob.")
    short = {**chop, "share": {"Ann": 100, "Bob": "91.99"}}
    assert host.refused("chop", **short) == "The shares add up to 191.99, but 192 is left to win."
    host.tap("chop", **chop)
    assert (host.places["Bob"], host.places["Ann"]) == (1, 2)
    host.tap("confirm")
    assert {name: won for name, won in figures(host.league, "prizes").items() if won} == {
        "Ann": 100,
        "Bob": 92,
        "Cy": 48,
    }


def test_after_a_chop_the_pool_is_closed_and_play_can_go_on_for_places():
    host = Host(make_league("rebuy-game")).start(2)
    host.tap("rebuy", player="Ann", chips=100)
    host.tap("chop", share={"Ann": 70, "Bob": 70}, agrees=["Ann", "Bob"], play_on=1)
    host.refused("check-in", player="Cy")
    host.refused("rebuy", player="Ann", chips=100)
    assert "First undo “Chop agreed" in host.refused("undo", step=host.step("Rebuy"))
    assert (host.bust("Ann").prizes, host.places) == ({"Ann": 70, "Bob": 70}, {"Bob": 1, "Ann": 2})


def test_a_free_game_has_nothing_to_chop_until_a_prize_is_posted():
    host = Host(make_league("points-league")).start(2)
    chop = {"share": {"Ann": 25, "Bob": 25}, "agrees": ["Ann", "Bob"], "play_on": 1}
    assert host.refused("chop", **chop) == "There is no prize to chop."
    assert "prize 1" in host.refused("prizes", prize=["", "50"])
    host.tap("prizes", prize="50")
    assert host.tap("chop", **chop).state.chop
