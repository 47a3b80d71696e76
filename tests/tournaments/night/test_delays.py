"""Taps that arrive late, twice, or from a screen that was out of date."""

import uuid

import pytest

from league.models import Player
from tests.support.leagues import figures, make_league
from tests.support.night import Host
from tournaments.models import Game, NightStep
from tournaments.night.state.game_state import Status

pytestmark = pytest.mark.django_db


def out(host):
    return {name: place for name, place in host.places.items() if place > 1}


def offline(host, seconds=30):
    """What phone A sends with a tap that it makes now, and then holds."""
    host.wait(0, 10)
    sent = host.phone("A")
    host.wait(0, seconds)
    return sent


def on_b(host, kind, **given):
    host.wait(0, 10)
    return host.tap(kind, **host.phone("B"), **given)


def test_a_bust_out_that_the_other_host_has_followed_with_a_rebuy_is_not_recorded_again_unasked():
    host = Host(make_league("rebuy-game")).start(4)
    a = offline(host)
    on_b(host, "bust", player="Bob", by="Ann")
    on_b(host, "rebuy", player="Bob", had=0)
    question = host.asked("bust", player="Bob", by="Ann", **a)
    assert ("Rebuy for Bob" in str(question), question.decline) == (True, "It is already recorded")
    assert host.asked("rebuy", player="Bob", had=0, **a).decline == "It is the same one"
    assert (host.entry("Bob").status, host.entry("Bob").rebuys) == (Status.IN, 1)


def test_a_sheet_that_was_left_open_asks_too_and_a_real_second_bust_out_is_then_recorded():
    host = Host(make_league("rebuy-game")).start(4)
    seen = host.game.steps.count()
    on_b(host, "bust", player="Bob")
    on_b(host, "rebuy", player="Bob")
    host.wait(1)
    host.answer("Bob is out again", "bust", player="Bob", **host.phone("A") | {"seen": seen})
    assert out(host) == {"Bob": 4}


def test_a_phone_is_not_asked_about_its_own_taps():
    host = Host(make_league("rebuy-game")).start(4)
    taps = [(kind, offline(host)) for kind in ("bust", "rebuy", "bust")]
    for kind, sent in taps:
        host.tap(kind, player="Bob", by="Ann", had=0, **sent)
    assert (out(host), host.entry("Bob").rebuys) == ({"Bob": 4}, 1)


def test_places_go_by_when_each_tap_was_made():
    host = Host(make_league("pub-league")).start(9)
    a = offline(host)
    on_b(host, "bust", player="Hal")
    on_b(host, "bust", player="Gus")
    host.tap("bust", player="Ida", **a)
    assert out(host) == {"Ida": 9, "Hal": 8, "Gus": 7}


def test_a_player_whom_the_other_host_tapped_out_last_can_get_their_real_place():
    host = Host(make_league("pub-league")).start(4)
    a = offline(host)
    for name in ("Cy", "Bob", "Di"):
        on_b(host, "bust", player=name)
    host.answer("same hand", "bust", player="Di", by="Bob", **a)
    assert (out(host), host.entry("Di").out_to) == ({"Di": 4, "Cy": 3, "Bob": 2}, (host.id("Bob"),))


def test_a_tap_that_arrives_after_the_result_is_confirmed_offers_to_reopen_it():
    host = Host(make_league("wins-league")).start(5)
    a = offline(host)
    host.bust("Ed", "Di", "Cy").tap("confirm")
    assert "confirmed without this" in str(host.asked("claim", player="Ed", award="straight-flush", **a))
    assert Game.objects.get().status == "finished"
    host.answer("Reopen", "claim", player="Ed", award="straight-flush", **a)
    host.tap("confirm")
    assert figures(host.league, "wins")["Ed"] == 1


@pytest.mark.parametrize("wrong_by", [-3_600_000, 3_600_000])
def test_a_phone_whose_clock_changed_is_asked_before_its_time_decides_a_place(wrong_by):
    host = Host(make_league("pub-league")).start(4)
    a = offline(host)
    on_b(host, "bust", player="Cy")
    a |= {"made": a["made"] + wrong_by, "sent": host.phone("A")["made"] + wrong_by}
    assert "can't be sure when" in str(host.asked("bust", player="Di", **a))


def test_of_two_equal_hands_the_one_tapped_first_wins_whichever_arrives_first():
    host = Host(make_league("wins-league")).start(5)
    a = offline(host)
    on_b(host, "claim", player="Di", award="high-hand", hand="QQQ44")
    host.tap("claim", player="Ed", award="high-hand", hand="QQQ44", **a)
    host.bust("Ed", "Di", "Cy").tap("confirm")
    assert [figures(host.league, "wins")[name] for name in ("Di", "Ed")] == [0, 1]


def test_an_order_from_a_while_ago_is_asked_about_and_a_start_counts_from_its_tap():
    host = Host(make_league("pub-league")).check_in("Ann", "Bob")
    host.tap("start", **offline(host, 90))
    assert host.state.clock.played == 90
    assert str(host.asked("pause", **offline(host, 120))) == "That was tapped 2 minutes ago."


def test_a_correction_from_a_stale_screen_does_not_overwrite_the_other_hosts():
    host = Host(make_league("pub-league")).start(4).bust("Di")
    a = offline(host)
    on_b(host, "out-to", player="Di", by="Ann")
    assert "Di out to Ann" in str(host.asked("out-to", player="Di", by="Bob", **a))


def test_what_was_tapped_inside_its_window_counts_when_it_arrives_outside_it():
    host = Host(make_league("rebuy-game")).start(4)
    host.wait(59, 30)
    a = offline(host, 90)
    host.tap("rebuy", player="Ann", chips=0, **a)
    host.tap("check-in", player="Ed", **a)
    host.wait(8, 10)
    a = offline(host, 90)
    on_b(host, "bust", player="Cy")
    for name in ("Bob", "Cy"):
        host.tap("addon", player=name, **a)
    host.bust("Ed", "Di", "Bob").tap("confirm")
    assert figures(host.league, "spent") == {"Ann": 80, "Bob": 80, "Cy": 80, "Di": 60, "Ed": 60}


def test_going_on_to_the_break_closes_the_rebuys_and_opens_the_add_ons():
    host = Host(make_league("rebuy-game")).start(3)
    host.wait(45)
    host.tap("level", index=3)
    assert "Add-ons are open." in host.prompts
    host.asked("rebuy", player="Ann", chips=0)
    host.tap("level", index=2)
    host.tap("rebuy", player="Ann", chips=0)


def test_a_level_change_stored_by_the_first_release_moves_no_window():
    host = Host(make_league("rebuy-game")).start(3)
    host.tap("level", index=3)
    NightStep.objects.filter(kind="level").update(data={"index": 3})
    assert (str(host.state.clock.level), host.prompts) == ("Break", [])


def test_a_late_rebuy_add_on_or_entry_is_recorded_after_a_question():
    host = Host(make_league("rebuy-game")).start(3).bust("Cy")
    host.wait(120)
    host.answer("anyway", "rebuy", player="Cy")
    host.answer("anyway", "addon", player="Ann")
    host.answer("anyway", "check-in", player="Di")
    host.bust("Di", "Cy", "Bob").tap("confirm")
    assert figures(host.league, "spent") == {"Ann": 80, "Bob": 60, "Cy": 80, "Di": 60}


def test_a_dropped_tap_does_not_count_whether_it_arrived_before_the_drop_or_after():
    host = Host(make_league("pub-league")).start(4)
    arrived, in_flight = uuid.uuid4(), uuid.uuid4()
    host.tap("bust", arrived, player="Di")
    for _ in range(2):
        host.tap("bust", arrived, player="Di", drop=1)
        host.tap("bust", in_flight, player="Cy", drop=1)
        host.tap("bust", in_flight, player="Cy")
    assert out(host) == {}


def test_a_drop_that_cannot_take_its_step_back_says_so():
    host, token = Host(make_league("pub-league")).start(2).bust("Bob"), uuid.uuid4()
    host.tap("confirm", token)
    assert "still stands" in host.refused("confirm", token=token, drop=1)


def test_a_newcomer_whom_the_league_knows_is_asked_about_and_two_hosts_check_them_in_once():
    host = Host(make_league("pub-league"))
    a = offline(host)
    on_b(host, "check-in", name="Zoe")
    host.answer("It is Zoe", "check-in", name="Zoe", **a)
    assert (host.names(host.state.playing), Player.objects.count()) == (["Zoe"], 1)


def test_a_second_bust_out_with_no_rebuy_between_is_pointed_out():
    host = Host(make_league("rebuy-game")).start(4)
    seen = host.game.steps.count()
    on_b(host, "bust", player="Bob")
    host.wait(5)
    host.answer("out again", "bust", player="Bob", **host.phone("A") | {"seen": seen})
    assert host.prompts == ["Bob played on after going out, with no rebuy recorded."]
    host.tap("rebuy", player="Bob", earlier=1)
    assert (host.prompts, out(host), host.entry("Bob").rebuys) == ([], {"Bob": 4}, 1)
