from tests.support.leagues import player
from tests.support.pages import page_of, read


def test_one_match_opens_the_players_page(client, league):
    assert client.get(f"/{league.slug}/players/?q=BAKER").url == f"/{league.slug}/{page_of(league, 'Bob Baker')}"


def test_several_matches_are_told_apart_by_number(client, league):
    player(league, "Bob Brown", number="77")
    assert read(client, league, "players/?q=bob").endswith("1st March 2026 Bob Brown No. 77")
    assert "Nobody matches “zed”" in read(client, league, "players/?q=zed")
