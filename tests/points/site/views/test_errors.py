import pytest
from django.test import Client
from django.views.defaults import server_error

from tests.support.leagues import make_league, player, staff
from tests.support.pages import change


@pytest.mark.parametrize("path", ["nope/", "players/999999/", f"games/{10**30}/", "rankings.pdf", "finals/%00/"])
def test_a_missing_page_keeps_the_leagues_look(client, league, path):
    response = client.get(f"/{league.slug}/{path}")
    assert response.status_code == 404
    assert "No such page · Riverside" in response.text


def test_a_missing_page_does_not_name_a_private_league(client, league):
    change(league, private=True)
    for path in (f"/{league.slug}/nope/", "/nope/", "/%00/"):
        assert "No such page · Chip Leader" in client.get(path).text


def test_one_leagues_records_are_not_found_in_another(client, league):
    other, ann, game = make_league(), player(league, "Ann Archer").pk, league.games.first()
    paths = (f"players/{ann}/", f"players/{player(other, 'Dee').pk}/versus/{ann}/", f"games/{game.pk}/")
    for path in (*paths, f"venues/{game.event.venue_id}/", f"venues/{game.event.venue_id}/calendar.ics"):
        assert client.get(f"/{other.slug}/{path}").status_code == 404


def test_refusals_and_faults_say_what_happened(client, league, rf, django_assert_num_queries):
    change(league, private=True)
    client.force_login(staff(make_league()))
    assert "This league is private" in client.get(f"/{league.slug}/").text
    assert "That form has expired" in Client(enforce_csrf_checks=True).post("/accounts/login/").text
    # The database may be what has failed.
    with django_assert_num_queries(0):
        assert "Something went wrong" in server_error(rf.get("/")).text
