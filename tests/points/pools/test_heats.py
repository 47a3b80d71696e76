"""A pool for each heat, races within it, and periods with gaps."""

import pytest
from django.core.management.base import CommandError

from league.changes.writing import writing
from league.core.errors import Refused
from league.rules.files import read_text
from tests.support.leagues import make_league, play, run, table, venue
from tests.support.night import Host
from tests.support.pools import KITTY, balances, close, enter, payouts
from tests.support.sheets import load
from tournaments.identity.venues import merge_venues
from tournaments.night.actions import ending

STAGES = """
[games.regular]
buy_in = 20
tiers = [{ formula = "players - place + 1" }]
[finals.bar]
months = 1
per = "venue"
routes = [{ name = "Top 8", top = 8 }]
[finals.monthly]
months = 1
per = "region"
routes = [{ name = "Top 8", top = 8 }]
[pools.kitty]
final = "monthly"
per_game = "10 * players"
added = 100
payouts = [
  { name = "Night", board = "points", per = "night", amounts = [7], only_if = "games_held >= 2" },
  { name = "Leader", board = "points", amounts = [3] },
  { name = "Bar final", final = "bar", share = 50, percent = [100] },
]
"""
WITH_HEAT = "date,pool,heat,amount,note"


@pytest.fixture
def league():
    """North holds 100 + 60, less fixed prizes of 10. South holds 100 + 20, less 3. The Crown is in no region."""
    league = make_league(STAGES, "home")
    load(league, "venue,region\nThe Anchor,North\nThe Bell,North\nThe Dock,South\nThe Crown,", "venues")
    for date, at in (("06", "Anchor"), ("13", "Anchor"), ("07", "Bell"), ("08", "Dock"), ("09", "Crown")):
        play(league, f"2026-01-{date}", f"{at} winner", "Bob", at=f"The {at}")
    return league


def test_each_heat_has_its_own_money_and_its_races_split_a_share_played_or_not(league):
    load(league, "date,venue,final,heat,player,place,prize\n2026-02-03,The Dock,bar,The Bell,Bob,1,2")
    assert balances(league, "2026-01-31", "heat", "from_games", "prizes") == ["North,60,47.5", "South,20,3"]
    assert payouts(league, "2026-01-31", "payout", "heat", "race", "player", "amount") == [
        "Night,North,The Anchor, Tuesday,Anchor winner,7",
        "Leader,North,North,Anchor winner,3",
        "Bar final,North,The Bell,Bob,37.5",
        "Leader,South,South,Dock winner,3",
    ]
    places = (["--venue", "The Bell"], ["--region", "North"], ["--venue", "The Dock"], ["--region", "South"])
    rows = (row for place in places for row in table("standings", "home", *place) if row["player"] == "Bob")
    assert [row["season_prizes"] for row in rows] == ["39.5", "39.5", "0", "0"]


def test_a_heats_money_waits_through_a_period_with_no_game(league):
    close(league)
    enter(league, "2026-02-10,kitty,south,5,Raffle", header=WITH_HEAT)
    play(league, "2026-03-05", "Di", "Bob", at="The Dock")
    assert balances(league, "2026-02-28") == ["150,0,0,0,0,150", "117,0,0,5,0,122"]
    assert balances(league, "2026-03-31") == ["150,0,0,0,0,150", "122,100,20,0,3,239"]


def test_an_entry_must_name_a_heat_of_the_right_sort(league):
    for heat, problem in (("", "name the heat"), ("The Bell", "no region “The Bell”")):
        with pytest.raises(Refused, match=problem):
            enter(league, f"2026-01-10,kitty,{heat},5,Raffle", header=WITH_HEAT)


def test_merged_venues_join_their_pools_and_keep_their_frozen_prizes():
    league = make_league(KITTY.replace("months = 1", 'months = 1\nper = "venue"'))
    play(league, "2026-01-06", "Ann", "Bob")
    play(league, "2026-01-07", "Cy", "Di", at="The Bell")
    enter(league, "2026-01-10,kitty,The Bell,5,Raffle", "2026-01-10,kitty,The Anchor,1,Raffle", header=WITH_HEAT)
    close(league)
    with writing(league) as write:
        merge_venues(write, venue(league), venue(league, "The Bell"))
    assert balances(league) == ["0,100,20,6,100,26"]
    assert "match the facts" in run("verify", league.slug)[0]


def test_between_two_periods_a_game_gives_nothing_and_a_date_is_refused():
    rules = KITTY.replace("months = 1", "weeks = 2\ngap_weeks = 1\nstarts = 2026-02-16")
    league = make_league(rules + "[games.regular.night]\nprizes = [{ from_players = 1, percent = [100] }]")
    for date in ("2026-03-01", "2026-03-02", "2026-03-09"):
        play(league, date, "Ann", "Bob")
    assert balances(league, "2026-03-09") == ["60,100,10,0,50,120"]
    assert ending.schedule(Host(league, date="2026-03-03").start(4).state) == [80]
    with pytest.raises(CommandError, match=r"2026-02-16 to 2026-03-01.*2026-03-09 to 2026-03-22"):
        balances(league, "2026-03-04")
    with pytest.raises(Refused, match=r"row 2.*no period"):
        enter(league, "2026-03-04,kitty,5,Raffle")


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('per = "night"', 'per = "league"', r"payouts\[1\].per: league is wider than the pool"),
        ('per = "venue"', 'per = "league"', r"payouts\[3\].final: bar is per league"),
        ('final = "bar",', 'final = "bar", per = "night",', "the races of bar are its heats"),
        ("games_held >= 2", "points >= 2", "“points” is not something a formula can use here"),
    ],
)
def test_a_race_that_doesnt_fit_its_pool_is_refused(old, new, problem):
    with pytest.raises(Refused, match=problem):
        read_text(STAGES.replace(old, new))
