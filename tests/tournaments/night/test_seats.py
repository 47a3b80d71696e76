import pytest

from tests.support.leagues import make_league
from tests.support.night import NAMES, Host

pytestmark = pytest.mark.django_db


def seats(host):
    return {(entry.table, entry.seat) for entry in host.state.playing}


def test_players_pick_their_seats_and_one_at_each_table_is_drawn_for_the_bounty():
    host = Host(make_league("points-league")).check_in(*NAMES[:21])
    host.tap("wear", player="Ann", bounty="staff")
    host.start()
    assert seats(host) == {(1, 0), (2, 0), (3, 0)}
    assert sorted(entry.table for entry in host.state.playing if entry.bounty == "table") == [1, 2, 3]
    assert host.entry("Ann").bounty == "staff"


def test_a_table_opened_for_a_late_player_gets_its_own_bounty():
    host = Host(make_league("points-league")).start(10).check_in("Zed")
    assert host.prompts == ["Move a player from table 1 to table 2."]
    for name in [name for name in host.at_table(1) if not host.entry(name).bounty][:4]:
        host.tap("move", player=name, table=2)
    assert host.prompts == ["Table 2 has no bounty."]
    host.tap("draw")
    assert sorted(host.entry(name).bounty for name in host.at_table(2)) == ["", "", "", "", "table"]
    assert host.refused("draw") == "There is no bounty to draw."


def test_a_table_with_fewer_than_six_is_broken():
    host = Host(make_league("points-league")).start(21)
    host.bust(host.at_table(3)[0])
    assert (host.table_sizes, host.prompts) == ([7, 7, 6], [])
    host.bust(host.at_table(3)[0])
    assert host.prompts == ["Table 3 is down to 5."]
    host.tap("break", table=3)
    assert host.table_sizes == [10, 9]


def test_seats_are_drawn_at_random_and_drawn_again_for_the_final_table_of_nine():
    host = Host(make_league("rebuy-game")).start(18)
    assert len(seats(host)) == 18
    assert sorted(host.at_table(1)) != sorted(NAMES[:18:2]) or host.at_table(2) != NAMES[1:18:2]
    assert "final table" not in " ".join(host.bust(*NAMES[10:18]).prompts)
    assert "don't fit" in host.refused("merge")
    assert host.bust(NAMES[9]).prompts == ["9 left: time for the final table."]
    assert len(host.tap("merge").steps[-1].data["seats"]) == 9
    assert seats(host) == {(1, seat) for seat in range(1, 10)}


def test_a_short_table_takes_the_next_big_blind_and_only_once():
    host = Host(make_league("rebuy-game")).start(14)
    host.bust(*host.at_table(2)[:2])
    assert host.prompts == ["Move the next big blind from table 1 to table 2."]
    first, second, *_ = host.at_table(1)
    host.tap("move", player=first, table=2, had=5)
    assert "just changed" in host.refused("move", player=second, table=2, had=5)
    assert (host.table_sizes, host.prompts, len(seats(host))) == ([6, 6], [], 12)


@pytest.mark.parametrize("merges_at", [9, 10])
def test_tables_merge_at_nine_unless_the_event_says_otherwise(merges_at):
    host = Host(make_league("bounty-game")).start(12)
    if merges_at != 9:
        host.tap("merge-at", players=merges_at)
    host.bust(*NAMES[merges_at + 1 : 12])
    assert "final table" not in " ".join(host.prompts)
    assert host.bust("Ann").prompts == [f"{merges_at} left: time for the final table."]


def test_undoing_a_check_in_leaves_everyone_else_in_their_drawn_seat():
    host = Host(make_league("rebuy-game")).start(6)
    before = {name: host.entry(name).seat for name in NAMES[1:6]}
    host.undo("Ann checked in")
    assert {name: host.entry(name).seat for name in NAMES[1:6]} == before
