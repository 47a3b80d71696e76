"""A manager's rights within one region, and none beyond it."""

import pytest

from league.models import Invitation, League, Region, Staff, Venue
from points.finals.lists import qualifiers
from points.finals.series import Series
from points.models import FinalPeriod
from tests.support.forms import form_data
from tests.support.leagues import day, figures, make_league, play, player, staff, venue

pytestmark = pytest.mark.django_db
RULES = """
extends = "pub-league"
[finals.bar]
months = 1
per = "venue"
routes = [{ name = "Top", board = "points", top = 1 }]
[finals.area]
months = 1
per = "region"
routes = [{ name = "Top", board = "points", top = 1 }]
[finals.national]
months = 1
routes = [{ name = "Top", board = "points", top = 1 }]
"""
END = day("2026-01-31")
FINALS = "/admin/points/finalperiod/"


@pytest.fixture
def league(client, monkeypatch):
    """The client is the manager of North, which has The Anchor. The Mill is in South."""
    monkeypatch.setattr(League, "today", lambda league: day("2026-02-01"))
    league = make_league(RULES)
    for name, at in (("North", "The Anchor"), ("South", "The Mill")):
        region = Region.objects.create(league=league, name=name, key=name.lower())
        Venue.objects.filter(pk=venue(league, at).pk).update(region=region)
    play(league, "2026-01-06", "Ann", "Bob")
    play(league, "2026-01-07", "Yan", "Zed", at="The Mill")
    client.force_login(staff(league, "regional", region=Region.objects.get(name="North")))
    return league


def heat(league, final, name):
    series = Series(league, final)
    return series.heat_named(series.holding(END), name).key


@pytest.mark.parametrize(("final", "own", "other"), [("bar", "The Anchor", "The Mill"), ("area", "North", "South")])
def test_they_run_their_own_heats_and_see_no_others(client, league, final, own, other):
    whole = f"{FINALS}{final}/{END}/"
    assert whole in client.get(FINALS).text
    page, seats = client.get(whole).text, client.get(f"{whole}list.csv").getvalue().decode()
    assert (own in page, other in page, "Ann" in seats, "Yan" in seats) == (True, False, True, False)

    client.post(whole, {"rest-held_on": "2026-02-07"})
    assert [row.held_on for row in FinalPeriod.objects.exclude(held_on=None)] == [day("2026-02-07")]
    for name, status in ((own, 302), (other, 403)):
        address = f"{FINALS}{heat(league, final, name)}/{END}/"
        assert client.post(f"{address}override/grant/", {"player": "Bob", "reason": "Owed"}).status_code == status
        for page in ("", "door/", "schedule/", "list.csv", "invitations/", "invitations.csv"):
            assert client.get(address + page).status_code == (200 if name == own else 403)
    league.refresh_from_db()
    seated = {name: [s.name for s in qualifiers(league, heat(league, final, name), END).seats] for name in (own, other)}
    assert seated == {own: ["Ann", "Bob"], other: ["Yan"]}


def test_closing_and_the_whole_leagues_final_are_not_theirs(client, league):
    for page in (
        f"national/{END}/",
        f"national/{END}/schedule/",
        f"area/{END}/close/",
        f"area/{END}/reopen/",
        f"area/{END}/invitations/",
    ):
        assert client.post(FINALS + page).status_code == 403
    assert "Close now" not in client.get(f"{FINALS}area/{END}/").text


def test_a_venue_that_they_add_is_in_their_region_and_they_cannot_move_one_out(client, league):
    south = Region.objects.get(name="South").pk
    client.post("/admin/league/venue/add/", {"name": "The Bell", "tables": 1, "region": south})
    client.post(f"/admin/league/venue/{venue(league).pk}/change/", {"name": "The Anchor", "tables": 3, "region": south})
    found = Venue.objects.filter(region__name="North").order_by("name").values_list("name", "tables")
    assert list(found) == [("The Anchor", 3), ("The Bell", 1)]


def test_they_invite_only_hosts_and_only_to_their_own_venues(client, league):
    own, other = venue(league), venue(league, "The Mill")
    for role, venues in (("host", [other.pk]), ("host", []), ("regional", []), ("manager", []), ("host", [own.pk])):
        client.post("/admin/league/invitation/add/", {"name": "Pat", "role": role, "venues": venues})
    assert list(Invitation.objects.values_list("role", "venues")) == [("host", own.pk)]


def test_a_host_who_also_works_in_another_region_is_for_the_leagues_manager(client, league):
    local, shared = staff(league, "host", [venue(league)]), staff(league, "host", Venue.objects.all())
    for host, status in ((shared, 403), (local, 302)):
        assert client.post(f"/admin/league/staff/{host.roles.get().pk}/delete/", {"post": "yes"}).status_code == status
    assert [role.user for role in Staff.objects.filter(role="host")] == [shared]


def test_their_adjustments_need_a_venue_of_their_own(client, league):
    url = "/admin/tournaments/adjustment/add/"
    typed = form_data(client.get(url)) | {"player": player(league, "Bob").pk, "points": 5, "note": "Missed"}
    for at in ("", venue(league, "The Mill").pk, venue(league).pk):
        client.post(url, typed | {"venue": at})
    assert figures(league)["Bob"] == 1 + 5


def test_a_venue_that_leaves_the_region_leaves_their_reach_at_once(client, league):
    result = f"/admin/tournaments/game/{league.games.get(event__venue=venue(league)).pk}/result/"
    assert client.get(result).status_code == 200
    Venue.objects.update(region=Region.objects.get(name="South"))
    assert client.get(result).status_code == 404
