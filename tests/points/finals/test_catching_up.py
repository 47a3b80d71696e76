"""A live list catches up by reading only the players who changed. It must equal one that is read afresh."""

import datetime
import random

import pytest

from league.changes.writing import writing
from league.models import Region, Venue
from points.finals.lists import qualifiers, read_list
from points.finals.series import Series
from tests.support.leagues import adjust, make_league, play, player, venue
from tournaments.models import Game
from tournaments.results.games import set_status

pytestmark = pytest.mark.django_db

DAY = datetime.date(2026, 3, 3)
NAMES = [f"Player {letter}" for letter in "ABCDEFGHIJKLMNOP"]
VENUES = ["North", "South", "East"]
RULES = """
extends = "points-league"
[boards.own]
%s
[finals.main-event]
win_cap = 2
stack = "1000 * wins + points"
routes = [
  { name = "Two wins", board = "wins", at_least = 2 },
  { name = "Venue", board = "own", top = 1, per = "venue" },
  { name = "Region", board = "points", top = 1, per = "region" },
  { name = "Average", board = "average", top = 1 },
  { name = "Share", board = "own", top_percent = 10 },
]
"""


def shown(listing, players):
    return listing.seats, listing.alternates, listing.cuts, [listing.chances(pk) for pk in players]


@pytest.mark.parametrize("board", ['best = 2\nkinds = ["regular"]', "drop = 1", 'formula = "players - place"'])
def test_a_list_that_caught_up_equals_one_read_afresh(board):
    league, chance = make_league(RULES % board), random.Random(3)
    players = [player(league, name).pk for name in NAMES]
    own = [venue(league, name).pk for name in VENUES]
    Venue.objects.filter(pk__in=own[:2]).update(region=Region.objects.create(league=league, name="Town"))
    caught_up = 0
    for step in range(30):
        if step % 4 == 3:
            with writing(league) as write:
                set_status(write, chance.choice(Game.objects.finished().order_by("pk")), Game.Status.VOID)
        elif step % 7 == 6:
            adjust(league, chance.choice(["2026-02-01", DAY]), chance.choice(NAMES), str(step), wins=3, points=5)
        else:
            kind = "sit-n-go" if step % 10 == 8 else "regular"
            play(league, DAY, *chance.sample(NAMES, 4), at=chance.choice(VENUES), label=str(step), kind=kind)
        live, series = qualifiers(league, "main-event", DAY), Series(league, "main-event")
        fresh = read_list(series, series.holding(DAY))
        assert shown(live, players) == shown(fresh, players)
        caught_up += len(live.race.results.scores) < len(fresh.race.results.scores)
    # Where games are dropped, each new one can change everyone's figures.
    assert caught_up or "drop" in board
