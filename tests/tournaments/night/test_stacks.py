import pytest

from tests.support.leagues import adjust, figures, make_league
from tests.support.night import Host
from tournaments.models import Award
from tournaments.night.actions import stacks

pytestmark = pytest.mark.django_db


@pytest.fixture
def host():
    return Host(make_league("wins-league")).check_in("Ann", "Bob", "Cy", "Di", "Ed")


def give(host, name, *awards):
    for award in awards:
        host.tap("bonus", player=name, award=award)
    return host.stack(name)


def finish(host):
    host.start().bust("Ed", "Di", "Cy").tap("confirm")
    return host.next_game()


def test_food_a_pitcher_and_a_shirt_make_6500_in_the_leagues_chips(host):
    assert give(host, "Ann", "food", "pitcher", "apparel") == 6500
    chips, odd = host.state.settings.in_chips(6500)
    assert set(chips) <= set(host.state.settings.denominations) == {100, 500, 1000, 5000}
    assert (sum(value * count for value, count in chips.items()), odd) == (6500, 0)


def test_a_bounty_player_gets_5500_whatever_else_they_bought_plus_drinks(host):
    give(host, "Ann", "food", "chip-card")
    host.tap("wear", player="Ann", bounty="team")
    assert host.stack("Ann") == 5500
    assert "not for a bounty player" in host.refused("bonus", player="Ann", award="owner")
    assert give(host, "Ann", "drink", "pitcher") == 8000
    following = finish(host)
    assert sorted(Award.objects.values_list("award", flat=True)) == ["drink", "pitcher"]
    assert following.stack("Ann") == 5500


def test_limits_for_a_game_are_enforced(host):
    assert give(host, "Ann", "snack", "snack", "other-card") == 4500
    assert "the limit is 2 a game" in host.refused("bonus", player="Ann", award="snack")
    assert "not together with" in host.refused("bonus", player="Ann", award="coupon")
    host.tap("take-back", player="Ann", award="other-card")
    assert give(host, "Ann", "coupon") == 4500


def test_food_is_ticked_again_in_later_games_but_a_coupon_is_once_a_night(host):
    give(host, "Ann", "food", "coupon", "apparel")
    following = finish(host)
    assert (following.stack("Ann"), following.stack("Bob")) == (4000, 3000)
    assert "the limit is 1 a night" in following.refused("bonus", player="Ann", award="coupon")


def test_a_chip_card_is_spent_only_when_the_game_is_confirmed(host):
    adjust(host.league, "2026-01-01", "Ann", cards=3)
    give(host, "Ann", "chip-card")
    assert figures(host.league, "cards")["Ann"] == 3
    finish(host)
    assert figures(host.league, "cards")["Ann"] == 2


def test_a_drink_gives_chips_until_the_500s_are_out_of_play(host):
    host.start().wait(39, 59)
    assert host.prompts == []
    host.wait(0, 1)
    assert host.prompts == ["The blinds no longer need the 500s."]
    assert give(host, "Ann", "drink") == 3500
    host.tap("colour-up", chip=500)
    assert "the 500s are out of play" in host.refused("bonus", player="Ann", award="drink")
    assert give(host, "Ann", "smitcher") == 4500


def test_two_hosts_who_record_the_same_drink_give_one(host):
    host.tap("bonus", player="Ann", award="drink", had=0)
    assert "just changed" in host.refused("bonus", player="Ann", award="drink", had=0)


def test_a_rebuy_is_open_before_the_start_or_at_3000_chips_in_the_first_hour():
    host = Host(make_league("rebuy-game")).check_in("Ann", "Bob", "Cy")
    host.tap("rebuy", player="Ann")
    host.start().wait(59, 59)
    assert "needs 3,000 chips or fewer" in host.refused("rebuy", player="Ann", chips=3001)
    for _ in range(3):
        host.tap("rebuy", player="Ann", chips=3000)
    assert stacks.average_stack(host.state) == 7 * 3000 // 3
    host.wait(0, 1)
    assert host.refused("rebuy", player="Ann", chips=0) == "No rebuy is open now."


def test_one_add_on_is_open_to_each_player_when_the_hour_ends():
    host = Host(make_league("rebuy-game")).start(3)
    host.wait(59, 59)
    assert "No add-on" in host.refused("addon", player="Ann")
    host.wait(0, 1)
    host.tap("addon", player="Ann")
    assert host.refused("addon", player="Ann") == "Ann has had their add-on."
    assert stacks.average_stack(host.state) == 4000
    host.wait(10)
    assert "No add-on" in host.refused("addon", player="Bob")
    host.bust("Cy", "Bob").tap("confirm")
    assert figures(host.league, "spent") == {"Ann": 80, "Bob": 60, "Cy": 60}


def test_a_reload_needs_an_open_window_and_at_most_20_percent_of_the_stack():
    host = Host(make_league("bounty-game")).check_in("Ann", "Bob")
    assert "No reload is open" in host.refused("rebuy", player="Ann")
    assert "2,000 chips or fewer" in host.start().refused("rebuy", player="Ann", chips=2001)
    assert host.tap("rebuy", player="Ann", chips=2000).state.entry(host.id("Ann")).rebuys == 1
    host.wait(80)
    assert "No reload is open" in host.refused("rebuy", player="Bob", chips=100)


def test_a_knockout_and_its_bounty_stand_when_the_loser_rebuys():
    host = Host(make_league("bounty-game")).start(2)
    host.tap("bust", player="Bob", by="Ann", paid=1)
    assert host.state.over
    assert not host.tap("rebuy", player="Bob").state.over
    host.bust("Bob", by="Ann").tap("confirm")
    ann = [figures(host.league, measure)["Ann"] for measure in ("knockouts", "bounty_money", "profit")]
    assert ann == [2, 5, 3 * 30 - 30]


def test_each_bonus_gives_its_chips_and_the_one_time_ones_only_once(host):
    once = dict.fromkeys(("food", "dealer-drink", "dealer-meal", "owner"), 1000)
    once |= dict.fromkeys(("extra-food", "apparel", "coin", "list-keeper", "off-duty-dealer", "email", "birthday"), 500)
    once |= dict.fromkeys(("chip-card", "other-card", "coupon"), 500)
    for award, chips in once.items():
        assert give(host, "Ann", award) == 3000 + chips, award
        assert "the limit is 1" in host.refused("bonus", player="Ann", award=award)
        host.tap("take-back", player="Ann", award=award)
    for name, award, chips in (("Bob", "pitcher", 2000), ("Cy", "smitcher", 1000), ("Di", "drink", 500)):
        assert give(host, name, award, award, award) == 3000 + 3 * chips
