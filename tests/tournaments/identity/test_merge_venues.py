import datetime
from decimal import Decimal

import pytest
from django.core.management import CommandError

from league.changes.writing import writing
from league.models import Region, Venue
from league.roster.finding import find_venue
from tests.support.leagues import adjust, day, figures, give, make_league, play, run, staff, table, venue
from tournaments.models import Event, Game, Schedule
from tournaments.results.games import set_status

pytestmark = pytest.mark.django_db

RULES = """
[games.regular]
played = 10
[awards.shirt]
points = 100
max_per_night = 1
"""


def merge(league):
    run("merge_venues", league.slug, "The Anchor", "Anchor")
    run("verify", league.slug)


def test_a_merge_moves_games_adjustments_hosts_and_schedules():
    league = make_league(RULES)
    kept, duplicate = venue(league), venue(league, "Anchor")
    Venue.objects.filter(pk=duplicate.pk).update(region=Region.objects.create(league=league, name="North"))
    play(league, "2026-03-03", "Ann")
    play(league, "2026-03-10", "Ann", at="Anchor")
    for place, points in ((kept, 1), (duplicate, 2)):
        adjust(league, "2026-03-01", "Ann", venue=place, points=Decimal(points))
        Schedule.objects.create(league=league, venue=place, weekday=1, time=datetime.time(19), start=day("2026-03-01"))
    hosts = [staff(league, "host", [duplicate]), staff(league, "host", [kept, duplicate])]
    assert table("standings", league.slug, "--venue", "The Anchor")[0]["points"] == "11"
    merge(league)
    assert table("standings", league.slug, "--venue", "The Anchor")[0]["points"] == "23"
    assert find_venue(league, "anchor") == Venue.objects.get(region__name="North") == kept
    assert [list(host.roles.get().venues.all()) for host in hosts] == [[kept], [kept]]
    assert Schedule.objects.get().venue == kept


def test_nights_on_one_date_become_one_night_with_one_limit():
    league = make_league(RULES)
    for at, label in (("The Anchor", "1"), ("Anchor", "2")):
        play(league, "2026-03-03", "Ann", at=at, label=label)
        give(league, "2026-03-03", "Ann", "shirt", at=at)
    assert figures(league) == {"Ann": 220}
    merge(league)
    assert figures(league) == {"Ann": 120}
    assert Event.objects.get().games.count() == 2


def test_a_game_stored_under_both_names_stops_the_merge_until_one_is_void():
    league = make_league(RULES)
    first = play(league, "2026-03-03", "Ann")
    play(league, "2026-03-03", "Ann", at="Anchor")
    with pytest.raises(CommandError, match="game 1 on 2026-03-03"):
        merge(league)
    with writing(league) as write:
        set_status(write, first, Game.Status.VOID)
    merge(league)
    assert dict(Game.objects.values_list("label", "status")) == {"1": "finished", "1 (void)": "void"}
    assert figures(league) == {"Ann": 10}


def test_the_duplicates_promotion_covers_the_kept_venues_games():
    league = make_league(RULES + '[[promotions]]\nfrom = 2026-03-03\nvenue = "Anchor"\npoints = 2')
    play(league, "2026-03-03", "Ann")
    assert figures(league) == {"Ann": 10}
    merge(league)
    assert figures(league) == {"Ann": 20}
