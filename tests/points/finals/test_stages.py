"""Periods by weeks and seasons, heats, finals that feed later ones, and stacks that carry."""

import datetime
import html
import re

import pytest

from league.changes.writing import writing
from league.core.errors import Refused
from league.models import League, Region, Season, Suspension, Venue
from league.rules.files import read_text
from league.rules.versions import dump_rules
from points.finals.closing import close_through
from points.finals.corrections import differences
from points.finals.lists import heat_lists, qualifiers
from points.finals.overrides import override, schedule
from points.finals.series import Series
from points.rule_changes.applying import change_rules
from tests.support.forms import form_data
from tests.support.leagues import day, draft, figures, make_league, play, player, run, staff, table, venue
from tests.support.pages import page_of, read
from tournaments.identity.venues import merge_venues
from tournaments.models import Event
from tournaments.results.exports import results_table
from tournaments.results.games import GameSave
from tournaments.results.submitting import save_game

pytestmark = pytest.mark.django_db
TOP = 'routes = [{ name = "Top", board = "points", top = 2 }]'
STAGES = f"""
extends = "pub-league"
seasons.winter = {{ from = 2026-01-05, to = 2026-03-29 }}
[finals.bar]
seasons = "*"
per = "venue"
stack = "100 * points"
{TOP}
[finals.regional]
seasons = "*"
per = "region"
routes = [{{ name = "Bar final", final = "bar", top = 1 }}]
[finals.national]
seasons = "*"
routes = [{{ name = "Regional final", final = "regional", top_percent = 50 }}]
"""
WINTER = day("2026-03-29")
ADMIN = "/admin/points/finalperiod/"


@pytest.fixture(autouse=True)
def first_of_april(monkeypatch):
    monkeypatch.setattr(League, "today", lambda league: day("2026-04-01"))


def cup(settings):
    return make_league(f'extends = "pub-league"\n[finals.cup]\n{settings}')


@pytest.fixture
def league():
    """A game scores `players - place + 1`. The Anchor and The Bell are in North, and The Mill is in no region."""
    league = make_league(STAGES)
    play(league, "2026-01-06", "Ann", "Bob", "Cy")
    play(league, "2026-01-07", "Di", "Ann", "Ed", "Bob", at="The Bell")
    play(league, "2026-01-08", "Flo", at="The Mill")
    with writing(league):
        north = Region.objects.create(league=league, name="North")
        Venue.objects.filter(league=league).exclude(name="The Mill").update(region=north)
    return league


def seats(league, key, date=WINTER, figure="name"):
    return {one.heat: [getattr(seat, figure) for seat in one.seats] for one in heat_lists(league, key, day(date))}


def heat_key(league, key, name):
    return Series(league, key).heat_named(Series(league, key).holding(WINTER), name).key


def test_weeks_repeat_both_ways_and_a_gap_is_in_no_period():
    league = cup(f"weeks = 13\nstarts = 2026-09-07\ngap_weeks = 1\n{TOP}")
    periods = [qualifiers(league, "cup", day(date)).period for date in ("2026-06-01", "2026-12-06", "2026-12-14")]
    days = [f"{start} {end}" for start, end in periods]
    assert days == ["2026-06-01 2026-08-30", "2026-09-07 2026-12-06", "2026-12-14 2027-03-14"]
    with pytest.raises(Refused, match=r"before is 2026-09-07 to 2026-12-06\. The next is 2026-12-14"):
        qualifiers(league, "cup", day("2026-12-10"))
    assert read_text(dump_rules(league)).rules.finals["cup"].starts == day("2026-09-07")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("", "needs one of months, weeks and seasons"),
        ("months = 1\nseasons = '*'", "not months and seasons"),
        ("weeks = 4", "starts: is missing"),
        ("months = 1\ngap_weeks = 1", "goes only with weeks"),
        ("months = 1\nper = 'venue'\nwin_cap = 3", "win_cap"),
        ("months = 1\nper = 'night'\nroutes = [{ name = 'In', per = 'venue' }]", "venue is wider"),
        ("months = 1\nroutes = [{ name = 'In', final = 'cup' }]", "loop"),
    ],
)
def test_finals_that_cannot_work_are_refused(settings, cause):
    with pytest.raises(Refused, match=cause):
        cup(settings)


def test_each_heat_reads_only_its_own_games(league):
    assert seats(league, "bar") == {"The Anchor": ["Ann", "Bob"], "The Bell": ["Di", "Ann"], "The Mill": ["Flo"]}
    assert seats(league, "bar", figure="stack")["The Bell"] == [400, 300]
    [row] = table("qualifiers", league.slug, "bar", "--date", WINTER, "--heat", "the mill")
    assert (row["heat"], row["from"], row["to"]) == ("The Mill", "2026-01-05", "2026-03-29")


def test_with_one_heat_a_player_uses_no_slot_elsewhere(league):
    change_rules(league, read_text(STAGES.replace('per = "venue"', 'per = "venue"\none_heat = true')), None)
    # Ann has a game and 3 points at each, so the first by name is hers.
    assert seats(league, "bar", figure="reason")["The Bell"] == ["1st with 4 points", "3rd with 2 points"]


def test_results_feed_the_next_stage_and_pass_over_guests_and_the_suspended(league):
    with writing(league):
        Suspension.objects.create(player=player(league, "Di"), start=day("2026-03-30"))
    play(league, "2026-04-04", {"player": "Dealer", "guest": True}, "Bob", "Ann", final="bar")
    play(league, "2026-04-04", "Di", "Ann", {"player": "Ed", "place": 2}, final="bar", at="The Bell")
    assert seats(league, "regional") == {"North": ["Bob", "Ann", "Ed"]}
    play(league, "2026-04-11", "Ed", "Ann", "Bob", final="regional", at="The Mill", heat="north")
    assert seats(league, "national") == {"": ["Ed", "Ann"]}
    assert [seat.name for seat in qualifiers(league, "national", WINTER).alternates] == ["Bob"]
    champions = {(row["final"], row["heat"], row["player"]) for row in table("champions", league.slug)}
    assert champions >= {("bar", "The Bell", "Di"), ("regional", "North", "Ed")}


def test_a_final_in_no_heat_is_refused_with_the_heats(league):
    with pytest.raises(Refused, match="one of: North"):
        play(league, "2026-04-11", "Ann", final="regional", at="The Mill")
    assert not league.games.exclude(final="").exists()


def test_closing_waits_for_each_feeder_that_is_to_be_played(league):
    play(league, "2026-04-04", "Bob", "Ann", final="bar")
    out = run("close_periods", "--today", "2026-04-10")[0]
    assert re.search("Regional, .* stays open for the results of: Bar, The Bell, [^;]*\n", out)
    with writing(league) as write:
        schedule(write, heat_key(league, "bar", "The Bell"), WINTER, None, None, not_played=True)
    assert "closed Regional" in run("close_periods", "--today", "2026-04-10")[0]
    play(league, "2026-04-12", "Di", final="bar", at="The Bell")
    assert seats(league, "regional") == {"North": ["Bob"]}
    assert [one.name for one in differences(league, heat_key(league, "regional", "North"), WINTER)] == ["Di"]
    run("reopen_period", league.slug, "regional", "--date", WINTER)
    assert seats(league, "regional") == {"North": ["Bob", "Di"]}


def test_closed_heats_of_two_merged_venues_are_read_as_one(league):
    list(close_through(league, "bar", WINTER))
    with writing(league) as write:
        merge_venues(write, venue(league), venue(league, "The Bell"))
    assert sorted(seats(league, "bar")["The Anchor"]) == ["Ann", "Bob", "Di"]


def test_a_game_moved_off_its_scheduled_day_counts_for_that_night():
    league = cup(f'months = 1\nper = "night"\n{TOP}')
    game = play(league, "2026-03-03", "Ann")
    Event.objects.update(scheduled=True, time=datetime.time(19))
    with writing(league) as write:
        save_game(write, GameSave(draft(league, "2026-03-04", "Ann"), game.pk))
    play(league, "2026-03-11", "Bob")
    assert seats(league, "cup") == {"The Anchor, Tuesday": ["Ann"], "The Anchor, Wednesday": ["Bob"]}


def test_a_final_with_a_kind_scores_for_as_long_as_the_rules_say_so():
    rules = f'extends = "pub-league"\n[games.big]\nplayed = 50\n[finals.cup]\nmonths = 1\n{TOP}\n'
    league = make_league(rules)
    play(league, "2026-03-07", {"player": "Ann", "prize": 100}, final="cup")
    assert figures(league) == {}
    change_rules(league, read_text(rules + 'kind = "big"'), None)
    assert (figures(league), figures(league, "prizes")) == ({"Ann": 50}, {"Ann": 0})
    assert seats(league, "cup") == {"": ["Ann"]}
    run("verify", league.slug)
    change_rules(league, read_text(rules), None)
    assert (figures(league), league.games.scoring().count()) == ({}, 0)


def test_an_unused_stack_carries_once_the_result_is_in_and_halves_again():
    league = cup(f"months = 1\nabsent_carries = 0.5\nstack = 1001\n{TOP}")
    for month in (1, 2, 3):
        play(league, f"2026-0{month}-10", "Ann", "Bob")
    assert seats(league, "cup", "2026-02-01", "stack") == {"": [1001, 1001]}
    for month in (2, 3):
        play(league, f"2026-0{month}-02", "Ann", final="cup")
    assert seats(league, "cup", "2026-02-01", "stack") == {"": [1001, 1501]}
    assert seats(league, "cup", "2026-03-01", "stack") == {"": [1001, 1751]}


def test_moving_a_season_shows_who_it_affects_and_takes_its_decisions_along(client, league):
    client.force_login(staff(league))
    with writing(league) as write:
        override(write, heat_key(league, "bar", "The Bell"), WINTER, player(league, "Ed"), "grant", "A reason")
    page = f"/admin/league/season/{Season.objects.get().pk}/change/"
    moved = form_data(client.get(page), start="2026-01-07", end="2026-03-22")
    assert "Bob loses their seat" in client.post(page, moved).text
    assert client.post(page, moved | {"confirmed": "on"}).status_code == 302
    assert seats(league, "bar", "2026-03-22") == {"The Bell": ["Di", "Ann", "Ed"], "The Mill": ["Flo"]}
    clash = {"name": "spring", "start": "2026-03-22", "end": "2026-06-01"}
    add = "/admin/league/season/add/"
    assert "“winter” and “spring” overlap" in client.post(add, form_data(client.get(add), **clash), follow=True).text


def test_a_closed_period_keeps_its_dates_when_its_season_moves(league):
    list(close_through(league, "bar", WINTER))
    change_rules(league, read_text(STAGES.replace("2026-03-29", "2026-04-05")), None)
    assert Series(league, "bar").calendar.holding(day("2026-04-01")) is None
    assert qualifiers(league, "regional", day("2026-04-01")).period.end == day("2026-04-05")


def test_one_form_dates_every_heat_and_the_desk_follows(client, league):
    client.force_login(staff(league))
    desk = client.get("/admin/").text
    assert ("Add the next season" in desk, "Bar, The Bell" in desk) == (True, True)
    page, mill = f"{ADMIN}bar/{WINTER}/", heat_key(league, "bar", "The Mill")
    typed = {"rest-held_on": "2026-04-04", "rest-time": "19:30", f"{mill}-held_on": "2026-04-05"}
    assert "dates of 3 heats" in client.post(page, form_data(client.get(page)) | typed, follow=True).text
    dated = [(str(one.held_on), one.venue.name) for one in heat_lists(league, "bar", WINTER)]
    assert dated == [("2026-04-04", "The Anchor"), ("2026-04-04", "The Bell"), ("2026-04-05", "The Mill")]
    assert "dates of 0 heats" in client.post(page, form_data(client.get(page)), follow=True).text
    assert "Bar, The Bell" not in re.search('id="heats".*?</section>', client.get("/admin/").text, re.S)[0]
    assert "Sat 4 Apr 2026, 19:30 at The Bell" in read(client, league, "finals/bar/")


def test_a_heat_has_its_own_door_seat_limit_and_result(client, league):
    client.force_login(staff(league))
    page = f"{ADMIN}{heat_key(league, 'bar', 'The Bell')}/{WINTER}/"
    client.post(page + "schedule/", {"held_on": "2026-04-04", "seat_limit": 1})
    client.post(page + "door/", {"arrived": player(league, "Di").pk})
    assert "seats are taken" in client.post(page + "door/", {"arrived": player(league, "Ann").pk}, follow=True).text
    link = html.unescape(re.search(r'href="([^"]+)">Enter the result', client.get(page).text)[1])
    typed = {"date": "2026-04-01", "venue": venue(league).pk, "row__0__player": "Di"}
    assert "no seat" not in client.post(link, form_data(client.get(link), **typed), follow=True).text
    assert "Won by <strong>Di" in client.get(page).text
    header, rows = results_table(league, league.games.exclude(final=""))
    assert [row[header.index("heat")] for row in rows] == ["The Bell"]


def test_players_see_the_stages_and_their_own_path(client, league):
    text = read(client, league, "finals/regional/")
    assert "Bar One at each venue Regional One in each region The winner of each Bar National" in text
    own = read(client, league, page_of(league, "Di"))
    assert re.search("Bar, The Bell, .* Yes, as it stands .* Regional, North, .* Win the Bar .* National", own)
    assert "The Anchor, 5 January" not in own
    assert "Di 1st with 4 points" in read(client, league, f"finals/{heat_key(league, 'bar', 'The Bell')}/")
    assert "It is played in heats: one at each venue." in read(client, league, "scoring/")
    api = client.get(f"/api/v1/leagues/{league.slug}/finals/bar/qualifiers?date={WINTER}").json()
    assert [seat["heat"] for seat in api["results"]] == [*["The Anchor"] * 2, *["The Bell"] * 2, "The Mill"]
    for odd in ("bar/v999999", "bar/r1", "national/v1", "bar/v1-9"):
        assert client.get(f"/{league.slug}/finals/{odd}/").status_code == 404
