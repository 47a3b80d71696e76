"""The cache of rendered pages."""

from django.test import Client

from league.core.revision_cache import RevisionCache
from league.models import Season
from tests.support.leagues import day, give, make_league, play, staff, venue
from tests.support.pages import change, queries, read, rows


def test_a_page_seen_before_costs_one_query_whatever_tracking_code_it_has(client, league):
    for path in ("", "rankings/", "finals/main-event/"):
        assert queries(client, league, path) > 1
        assert queries(client, league, f"{path}?utm_source=chat") == 1


def test_a_new_result_shows_at_once(client, league):
    assert rows(client, league)[0][1] == "Bob Baker"
    play(league, "2026-03-19", "Cy Young")
    assert rows(client, league)[0][1:3] == ["Cy Young", "370"]


def test_whatever_else_a_page_shows_is_never_stale(client, league, calendar):
    assert "Inn" not in read(client, league, "rankings/")
    change(league, venue(league), name="The Inn")
    assert "The Inn" in read(client, league, "rankings/")
    change(league, short_names=True)
    assert rows(client, league)[0][1] == "Bob B."
    calendar("2026-03-30")
    assert rows(client, league)[0][0] == "1"
    change(league, Season(league=league, name="Spring", start=day("2026-02-01"), end=day("2026-04-30")))
    assert rows(client, league)[0][2] == "370"


def test_a_drink_chip_does_not_cost_the_rankings_their_copy(client):
    league = make_league("wins-league")
    play(league, "2026-03-03", "Ann", players=5)
    assert client.get(f"/{league.slug}/rankings/").templates
    give(league, "2026-03-03", "Ann", "drink", game="1")
    assert not client.get(f"/{league.slug}/rankings/").templates


def test_a_members_copy_is_never_served_to_a_visitor(client, league):
    change(league, private=True)
    client.force_login(staff(league, "member"))
    response = client.get(f"/{league.slug}/rankings/")
    assert "private" in response["Cache-Control"]
    to_login = Client().get(f"/{league.slug}/rankings/", headers={"If-None-Match": response["ETag"]})
    assert (to_login.status_code, "no-store" in to_login["Cache-Control"]) == (302, True)


def test_a_browser_is_told_whether_its_copy_is_still_good(client, league):
    path = f"/{league.slug}/rankings/"
    held = {"If-None-Match": client.get(path)["ETag"]}
    assert client.get(path, headers=held).status_code == 304
    play(league, "2026-03-19", "Cy Young")
    assert client.get(path, headers=held).status_code == 200


def test_a_full_shelf_drops_what_was_used_least_recently():
    shelf = RevisionCache(2)
    shelf.put("a", 1, "A")
    shelf.put("b", 1, "B")
    shelf.get("a", 1)
    shelf.put("c", 1, "C")
    assert [shelf.get(key, 1) for key in "abc"] == ["A", None, "C"]
    assert shelf.get("a", 2) is None
