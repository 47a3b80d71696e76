"""A live list catches up by reading only the players who changed. It must equal one that is read afresh."""

import datetime
import random
from dataclasses import replace

import pytest

from league.changes.writing import writing
from league.core.revision_cache import RevisionCache
from league.models import Job, Region, Venue
from points.engine.packed_race import PackedRace
from points.finals.lists import list_for_page, qualifiers, read_list
from points.finals.live.storing import store_lists
from points.finals.overrides import override
from points.finals.series import Series
from points.models import StoredList
from points.tasks import store_changed_lists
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


@pytest.fixture
def restart(monkeypatch):
    """Forget what this process has worked out, as another web process would not know it."""

    def forget():
        for name in ("lists._lists", "live.reading._races", "live.reading._tops"):
            monkeypatch.setattr(f"points.finals.{name}", RevisionCache(100_000))

    return forget


CHANGES = {
    "plain": ("best = 2", ""),
    "formula": ('rank_by = "points / games"\nmin_games = "games_held / 20"\ntiebreaks = ["score(1)"]', ""),
    "heats": (
        "min_games = 2",
        """[finals.bar]
months = 1
per = "venue"
stack = "100 + points"
routes = [{ name = "Here", board = "own", top = 2 }]
""",
    ),
}


@pytest.mark.database
@pytest.mark.parametrize("rules", CHANGES)
def test_a_stored_list_is_never_stale(rules, restart, monkeypatch):
    # So short that some tops wear out.
    monkeypatch.setattr("points.engine.top_race._SPARE", 0)
    board, more = CHANGES[rules]
    league, chance = make_league(RULES % board + more), random.Random(5)
    names, today = [f"Player {number}" for number in range(45)], league.today()
    players = {name: player(league, name) for name in names}
    own = [venue(league, name).pk for name in VENUES]
    keys = [f"bar/v{pk}" for pk in own[:2]] if more else ["main-event"]
    for at in VENUES:
        play(league, today, *chance.sample(names, 25), at=at)
    for step in range(16):
        if step % 5 == 4:
            with writing(league) as write:
                set_status(write, chance.choice(Game.objects.finished().order_by("pk")[3:]), Game.Status.VOID)
        elif step in (7, 11):
            seated = [seat.name for seat in qualifiers(league, keys[0]).seats]
            name, action = (seated[0], "withdraw") if step == 7 else (min({*names} - {*seated}), "grant")
            with writing(league) as write:
                override(write, keys[0], today, players[name], action, "Asked")
        else:
            play(league, today, *chance.sample(names, 12), at=chance.choice(VENUES), label=f"g{step}")
        if is_stored := step % 3 != 1:
            store_lists(league)
        if step % 4:
            restart()
        for key in keys:
            series, asked = Series(league, key), [one.pk for one in chance.sample(list(players.values()), 6)]
            fresh, page = read_list(series, series.holding(today)), list_for_page(league, key)
            assert isinstance(page.race, PackedRace) == is_stored
            assert (page.seats[2:5], page.alternates[:3]) == (fresh.seats[2:5], fresh.alternates[:3])
            for pk in asked:
                expected = fresh.chances(pk)
                assert page.chances(pk) == (replace(expected, routes=()) if expected.seat else expected)
            assert shown(qualifiers(league, key), asked) == shown(fresh, asked)


def test_saves_queue_nothing_and_one_run_stores_the_last_of_them(restart):
    league = make_league(RULES % "")
    for label in "123":
        play(league, league.today(), "Ann", "Bob", label=label)
    assert not Job.objects.exists()
    assert not StoredList.objects.exists()
    store_changed_lists.delay()
    league.refresh_from_db()
    assert [row.revision for row in StoredList.objects.all()] == [league.revision]
    restart()
    listing = qualifiers(league, "main-event")
    assert isinstance(listing.race, PackedRace)
    assert (listing.seats[0].name, listing.seats[0].wins, listing.seats[0].carried_out) == ("Ann", 2, 1)
