import pytest

from tests.support.leagues import player
from tests.support.pages import change, page_of, read


def test_one_match_opens_the_players_page(client, league):
    assert client.get(f"/{league.slug}/players/?q=BAKER").url == f"/{league.slug}/{page_of(league, 'Bob Baker')}"


def test_several_matches_are_told_apart_by_number(client, league):
    player(league, "Bob Brown", number="77")
    assert read(client, league, "players/?q=bob").endswith("1st March 2026 Bob Brown No. 77")
    assert "Nobody matches “zed”" in read(client, league, "players/?q=zed")


@pytest.mark.parametrize("short_names", [False, True])
def test_a_number_is_found_as_a_card_prints_it(client, league, short_names):
    change(league, short_names=short_names)
    dana = page_of(league, player(league, "Dana Reyes", number="213").name)
    assert "No. 213" in read(client, league, f"{dana}card/")
    for typed in ("No. 213", "no 213", "No.213", "NO213", "№ 213", "#213", "Number 0213"):
        assert client.get(f"/{league.slug}/players/", {"q": typed}).url == f"/{league.slug}/{dana}", typed
    assert "Not on this board Dana R" in read(client, league, "rankings/?q=No. 213")
    assert "Nobody matches" in read(client, league, "players/?q=No. 21")


def test_a_name_or_number_that_starts_like_no_is_still_found(client, league):
    for name, number, typed in (("Noah Park", "7", "no park"), ("Eve", "NO5", "no5")):
        own = page_of(league, player(league, name, number=number).name)
        assert client.get(f"/{league.slug}/players/", {"q": typed}).url == f"/{league.slug}/{own}"
