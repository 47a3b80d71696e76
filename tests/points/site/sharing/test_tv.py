import html
import re

from tests.support.pages import read


def test_the_slides_go_round_and_start_again(client, league):
    headings, path = [], f"/{league.slug}/tv/"
    for _ in range(6):
        markup = client.get(path).content.decode()
        headings.append(re.search(r"<h1>(.*?)</h1>", markup)[1])
        path = html.unescape(re.search(r'content="12; url=(.*?)"', markup)[1])
    assert headings == ["Points", "Wins", "Games", "Knockouts", "Latest winners", "Points"]


def test_a_venues_tv_shows_its_own_board_and_then_the_leagues(client, league):
    assert "1 Ann Archer 140" in read(client, league, "tv/?venue=The Anchor")
    assert "1 Bob Baker up 1 260" in read(client, league, "tv/?venue=The Anchor&page=2")
