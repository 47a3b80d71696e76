import pytest

from tests.support.leagues import make_league
from tests.support.night import NAMES, Host
from tournaments.night.web.view_models import GameViewModel

pytestmark = pytest.mark.django_db


def reading(state):
    return str(state.clock.level), state.clock.left


def test_blinds_start_at_25_50_and_rise_every_15_minutes():
    host = Host(make_league("points-league")).start(3)
    assert reading(host.state) == ("25/50", 900)
    assert reading(host.wait(14, 59)) == ("25/50", 1)
    assert reading(host.wait(0, 1)) == ("50/100", 900)
    assert reading(host.wait(15)) == ("100/200", 900)
    assert reading(host.wait(34)) == ("Break", 360)


def test_the_ten_levels_of_the_wins_league_last_ten_minutes_and_the_last_runs_on():
    host = Host(make_league("wins-league")).start(5)
    seen = [str(host.state.clock.level)] + [str(host.wait(10).clock.level) for _ in range(9)]
    assert seen == [
        *("100/200", "200/400", "400/800", "500/1,000", "1,000/2,000"),
        *("2,000/4,000", "4,000/8,000", "5,000/10,000", "10,000/20,000", "20,000/40,000"),
    ]
    assert reading(host.wait(500)) == ("20,000/40,000", None)


def test_a_paused_clock_stands_still_and_a_second_host_cannot_pause_it_again():
    host = Host(make_league("points-league")).start(3)
    host.wait(4)
    host.tap("pause")
    assert reading(host.wait(40)) == ("25/50", 660)
    assert host.refused("pause") == "The clock is already paused."
    host.tap("pause", resume=1)
    assert reading(host.wait(1)) == ("25/50", 600)


def test_two_hosts_who_both_skip_a_level_skip_one():
    host = Host(make_league("points-league")).start(3)
    host.tap("level", index=1, had=0)
    assert "just changed" in host.refused("level", index=1, had=0)
    assert reading(host.wait(1)) == ("50/100", 840)


def test_a_final_table_level_lasts_a_minute_for_each_player():
    host = Host(make_league("wins-league"))
    host.tap("tables", tables=2)
    host.start(12).bust(*NAMES[9:12]).tap("merge")
    assert reading(host.wait(10)) == ("200/400", 9 * 60)
    host.bust(*NAMES[6:9])
    assert reading(host.wait(9)) == ("400/800", 6 * 60)


def test_the_clock_holds_at_five_minutes_of_400_800_while_people_wait():
    host = Host(make_league("wins-league")).start(11)
    assert not host.wait(24, 59).clock.held
    state = host.wait(30)
    assert (reading(state), state.clock.held, state.entry_closed()) == (("400/800", 300), True, "")
    assert not GameViewModel(host.hosted).level_timer.running
    host.bust("Ann").tap("admit", player=NAMES[10])
    assert reading(host.wait(2)) == ("400/800", 180)


def test_the_clock_does_not_hold_with_nobody_waiting():
    host = Host(make_league("wins-league")).start(10)
    assert reading(host.wait(31)) == ("500/1,000", 540)


@pytest.mark.parametrize(("preset", "seconds"), [("points-league", 60), ("wins-league", 30), ("pub-league", 30 + 10)])
def test_a_decision_gets_the_leagues_seconds(preset, seconds):
    host = Host(make_league(preset)).start(5)
    host.tap("decision")
    host.wait(0, seconds - 1)
    assert GameViewModel(host.hosted).decision_timer == (1, True)
    host.wait(0, 1)
    assert GameViewModel(host.hosted).decision_timer == (0, False)


def test_the_three_hour_limit_may_end_the_game_by_chip_count():
    host = Host(make_league("pub-league")).start(4).bust("Di")
    counts = {"Ann": 2000, "Bob": "11,000", "Cy": 7000}
    host.wait(179, 59)
    assert host.refused("stop", reason="time-limit", chips=counts) == "The time limit has not been reached."
    assert not host.wait(0, 1).over
    assert host.prompts == ["The time limit is reached."]
    host.tap("stop", reason="time-limit", chips=counts)
    assert host.places == {"Bob": 1, "Cy": 2, "Ann": 3, "Di": 4}
    assert host.tap("confirm").game.remaining is None


def test_a_league_with_no_night_rules_still_runs_a_game():
    host = Host(make_league("[games.regular]")).start(2)
    assert host.wait(30).clock.level is None
    assert host.bust("Bob").tap("confirm").game.status == "finished"
