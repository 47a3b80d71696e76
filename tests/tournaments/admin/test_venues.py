import pytest

from league.models import Region, Venue
from league.roster.finding import find_venue
from tests.support.leagues import make_league, play, staff, venue
from tournaments.models import Event

pytestmark = pytest.mark.django_db
LIST = "/admin/league/venue/"


@pytest.fixture
def league(client):
    league = make_league("pub-league")
    client.force_login(staff(league))
    return league


def add(client, name, **details):
    return client.post(f"{LIST}add/", {"name": name, "tables": 1, **details}, follow=True).text


def test_no_two_venues_share_a_name_or_alias(client, league):
    add(client, "The Anchor", other_names="Anchor")
    assert find_venue(league, "anchor").name == "The Anchor"
    assert "already a venue with this name" in add(client, "the anchor")
    assert "already an alias of The Anchor" in add(client, "ANCHOR")
    assert "already means The Anchor" in add(client, "The Bell", other_names="Anchor")
    assert Venue.objects.count() == 1


def test_a_venue_cannot_join_another_leagues_region(client, league):
    client.post("/admin/league/region/add/", {"name": "North"})
    foreign = Region.objects.create(league=make_league(), name="South")
    add(client, "The Bell", region=foreign.pk)
    add(client, "The Anchor", region=Region.objects.get(name="North").pk)
    assert list(Venue.objects.values_list("name", "region__name")) == [("The Anchor", "North")]
    assert "South" not in client.get("/admin/league/region/").text


def test_a_host_sees_only_their_own_venues(client, league):
    own, _ = venue(league), venue(league, "The Bell")
    client.force_login(staff(league, "host", [own]))
    assert list(client.get(LIST).context["cl"].result_list) == [own]
    assert client.get(f"{LIST}{own.pk}/change/").status_code == 200
    assert client.get(f"{LIST}add/").status_code == 403


def test_a_venue_can_be_deleted_until_it_has_a_result(client, league):
    play(league, "2026-03-03", "Ann", "Bob", at="The Crown")
    Event.objects.create(league=league, venue=venue(league, "The Mistake"), date="2026-03-03")
    for name in ("The Crown", "The Mistake"):
        client.post(f"/admin/league/venue/{venue(league, name).pk}/delete/", {"post": "yes"})
    assert [event.venue.name for event in Event.objects.all()] == ["The Crown"]
    assert not Venue.objects.filter(name="The Mistake").exists()
