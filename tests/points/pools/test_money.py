"""Where a pool's money comes from, and the rules that are refused."""

from decimal import Decimal

import pytest
from django.core.management.base import CommandError

from league.changes.writing import writing
from league.core.errors import Refused
from league.rules.files import read_text
from points.rule_changes.applying import change_rules
from tests.support.leagues import day, make_league, play, run, table
from tests.support.night import Host
from tests.support.pools import KITTY, balances, close, enter
from tournaments.models import Game
from tournaments.night.actions import ending
from tournaments.results.games import set_status


def test_only_finished_ordinary_games_of_its_kinds_give(league):
    play(league, "2026-01-07", "Ann", "Bob", kind="side")
    play(league, "2026-01-08", "Ann", "Bob", final="monthly")
    void = play(league, "2026-01-09", "Ann", "Bob")
    with writing(league) as write:
        set_status(write, void, Game.Status.VOID)
    assert balances(league) == ["0,100,20,0,50,70"]


@pytest.mark.parametrize(
    ("rule", "part"),
    [
        ('"pot / 2"', "39.5"),
        ('"100 * rebuys + 10 * addons + buy_in / 10"\nfrom_pot = false', "311.6"),
        ("500", "79"),
        ('"5 - players"', "0"),
    ],
)
def test_a_games_part_reads_its_totals_and_stays_between_nothing_and_its_pot(rule, part):
    # Ann pays 16 + 2 x 10 + 16, and Bob 27 in all.
    league = make_league(KITTY.replace('"5 * players"', rule))
    bought = [{"player": "Ann", "rebuys": 2, "addons": 1}, {"player": "Bob", "rebuys": 1, "spent": Decimal(27)}]
    play(league, "2026-01-06", *bought, players=9, buy_in=Decimal(16))
    assert balances(league, "2026-01-31", "from_games") == [part]


def test_what_is_left_is_carried_through_idle_periods_even_below_zero(league):
    enter(league, "2025-11-05,kitty,10,Raffle", "2026-01-20,kitty,-100,Chips")
    assert balances(league) == ["10,100,20,-100,50,-20"]
    assert balances(league, "2026-02-01") == balances(league, "9000-01-01") == ["-20,0,0,0,0,-20"]


def test_a_game_keeps_the_part_that_the_rules_of_its_day_took(league):
    play(league, "2026-01-20", "Ann", "Bob")
    change_rules(league, read_text(KITTY.replace("5 * players", "7 * players")), day("2026-01-15"))
    assert balances(league, "2026-01-31", "from_games") == ["34"]
    close(league)
    assert balances(league, "2026-01-31", "from_games") == ["34"]


def test_a_closed_period_keeps_its_pool_when_the_rules_drop_it(league):
    close(league)
    change_rules(league, read_text(KITTY.partition("[pools")[0]), None)
    assert balances(league) == ["0,100,20,0,50,70"]
    with pytest.raises(CommandError, match="don't have the pool “kitty”"):
        balances(league, "2026-02-01")


def test_a_part_that_cant_be_worked_out_refuses_the_game_or_the_rules(league):
    with pytest.raises(Refused, match=r"2026-01-06.*kitty.*divides by zero"):
        change_rules(league, read_text(KITTY.replace("5 * players", "5 / rebuys")), None)


def test_a_route_reads_the_pools_money_before_prizes():
    league = make_league(KITTY.replace("top = 8", "top = \"floor(pool('kitty') / 60)\""))
    play(league, "2026-01-06", "Ann", "Bob", "Cy", "Di")
    assert [row["player"] for row in table("qualifiers", league.slug, "monthly")] == ["Ann", "Bob"]
    enter(league, "2026-01-10,kitty,60,Raffle")
    assert [row["player"] for row in table("qualifiers", league.slug, "monthly")] == ["Ann", "Bob", "Cy"]


def test_game_night_takes_the_part_off_the_prizes():
    rules = KITTY + "[games.regular.night]\nprizes = [{ from_players = 1, percent = [75, 25] }]"
    for text, prizes in ((rules, [45, 15]), (rules.replace("added", "from_pot = false\nadded"), [60, 20])):
        state = Host(make_league(text)).start(4).state
        assert (ending.schedule(state), ending.prize_mismatch(state, sum(prizes))) == (prizes, "")
        assert ("$20 of that goes to Kitty" in ending.prize_mismatch(state, 81)) == (text == rules)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("[60, 40]", "[60, 39]", r"payouts\[2\].percent: must add up to 100, not 99"),
        ("amounts = [30, 20]", "share = 1, percent = [100]", "the shares add up to 101"),
        ("share = 100, ", "", "share and percent go together"),
        (", amounts = [30, 20]", "", "pays nothing"),
        ('board = "points", amounts', 'board = "points", final = "monthly", amounts', "either a board or a final"),
        ('\nfinal = "monthly"', '\nfinal = "yearly"', "pools.kitty.final: must be one of monthly"),
        ('\nfinal = "monthly"', "", "pools.kitty.final: is missing"),
        ("added = 100", "rounding = 0", "rounding: must be a whole number of cents"),
        ("5 * players", "5 * place", "“place” is not something a formula can use here"),
    ],
)
def test_faulty_rules_are_refused_by_name(old, new, problem):
    with pytest.raises(Refused, match=problem):
        read_text(KITTY.replace(old, new))


def test_the_rules_come_back_as_they_were_loaded(league):
    assert read_text(run("dump_rules", "home")[0]).rules == read_text(KITTY).rules
