import html
import io
import re

import pytest
from django.core.files.base import ContentFile
from django.test import Client
from PIL import Image

from league.access.tv_links import BRANDING, LEADERBOARD, tv_token
from league.models import AuditEntry
from tests.support.leagues import make_league, staff
from tests.support.old_browsers import static_files, too_new
from tests.support.pages import change, read, source


@pytest.mark.parametrize("many_players", [1000, 0])
def test_the_slides_go_round_and_start_again(client, league, monkeypatch, many_players):
    monkeypatch.setattr("points.site.sharing.tv._MANY_PLAYERS", many_players)
    headings, path = [], f"/{league.slug}/tv/"
    for _ in range(6):
        markup = client.get(path).content.decode()
        headings.append(re.search(r"<h1>(.*?)</h1>", markup)[1])
        path = html.unescape(re.search(r'content="12; url=(.*?)"', markup)[1])
    assert headings == ["Points", "Wins", "Games", "Knockouts", "Latest winners", "Points"]


def test_a_venues_tv_shows_its_own_board_and_then_the_leagues(client, league):
    assert "1 Ann Archer 140" in read(client, league, "tv/?venue=The Anchor")
    assert "1 Bob Baker up 1 260" in read(client, league, "tv/?venue=The Anchor&page=2")


def tv_link(league):
    league.refresh_from_db()
    return f"/{league.slug}/tv/{tv_token(league, LEADERBOARD)}/"


def test_a_tv_link_shows_a_private_leagues_slides_in_its_colours_with_no_login(client, league):
    Image.new("RGB", (8, 8)).save(png := io.BytesIO(), "PNG")
    league.logo.save("logo.png", ContentFile(png.getvalue()))
    change(league, private=True)
    markup = client.get(tv_link(league)).text
    assert "Bob Baker" in markup
    addresses = re.findall(rf'(?:href|src|data-next)="(/{league.slug}/.*?)"', markup)
    # The colours, the icon, the logo and the next slide.
    assert [client.get(html.unescape(address)).status_code for address in addresses] == [200] * 4
    assert not client.cookies


def test_a_tv_link_opens_nothing_else(client, league):
    change(league, private=True)
    other, token = make_league(private=True), tv_token(league, LEADERBOARD)
    client.get(tv_link(league))
    for path in ("", "rankings/", "rankings.csv", "embed/", "calendar.ics", "preview.png"):
        assert client.get(f"/{league.slug}/{path}", {"token": token}).url.startswith("/accounts/login/")
    assert client.get(f"/api/v1/leagues/{league.slug}", {"token": token}).status_code == 404
    assert client.get(f"/{other.slug}/tv/{token}/").status_code == 403
    assert client.get(f"/{league.slug}/tv/{tv_token(league, BRANDING)}/").status_code == 403


def test_a_page_for_everyone_never_holds_a_tv_links_secret(client, league):
    client.get(tv_link(league))
    assert "token" not in source(client, league, "tv/")


def test_a_manager_replaces_the_link_and_the_old_one_stops_at_once(client, league):
    tv, old, page = Client(), tv_link(league), "/admin/league/league/tv-links/"
    assert tv.get(old).status_code == 200
    client.force_login(staff(league))
    assert old in client.get(page).text
    answer = client.post(page, follow=True).text
    assert (tv_link(league) in answer, old in answer) == (True, False)
    assert (tv.get(tv_link(league)).status_code, tv.get(old).status_code) == (200, 403)
    assert "has been replaced" in tv.get(old).text
    assert AuditEntry.objects.filter(action="replaced", subject="the TV links").count() == 1


@pytest.mark.parametrize(("path", "count", "finish"), [("tv/", 2, True), ("rankings/", 3, False), ("embed/", 3, False)])
def test_scripts_and_styles_keep_to_what_chromium_79_knows(client, league, path, count, finish):
    files = static_files(source(client, league, path))
    assert len(files) == count
    files["theme.css"] = source(client, league, "theme.css")
    assert [found for name, text in files.items() for found in too_new(name, text, finish=finish)] == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.js", "fetch(url, { signal: AbortSignal.timeout(9) })"),
        ("a.js", "a?.b"),
        ("a.js", "a ?? b"),
        ("a.css", ".move:is(.up, .down) { top: 0; }"),
        ("a.css", "a { inset: 0; }"),
        ("a.css", "a { display: flex; gap: 1em; }"),
    ],
)
def test_the_check_for_old_browsers_notices(name, text):
    assert too_new(name, text)
