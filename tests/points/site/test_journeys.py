"""A player's visit, in a real browser."""

import datetime
import re

import pytest
from playwright.sync_api import expect

from league.access.tv_links import LEADERBOARD, replace_tv_links, tv_token
from league.changes.writing import writing
from tests.support.browser import DESKTOP, PHONE, assert_sound
from tests.support.leagues import PASSWORD, day, play, staff, venue
from tests.support.pages import change
from tournaments.calendar.schedules import save_schedule
from tournaments.models import Schedule

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]
LONG_NAME = "Maximiliana Wolfeschlegelsteinhausenbergerdorff"


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


@pytest.mark.parametrize(("size", "scheme", "colour"), [(PHONE, "dark", "#0f6b4f"), (DESKTOP, "light", "#ffd400")])
def test_a_player_finds_where_they_stand_why_whether_they_are_in_and_where_to_play(
    page, live_server, league, size, scheme, colour
):
    play(league, "2026-03-18", LONG_NAME)
    with writing(league) as write:
        save_schedule(write, Schedule(venue=venue(league), weekday=1, time=datetime.time(19), start=day("2026-03-20")))
    change(league, colour=colour)
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)

    page.goto("/")
    expect(page.get_by_text("Tuesday at 19:00").first).to_be_visible()
    assert_sound(page)
    page.get_by_role("searchbox").fill("archer")
    page.keyboard.press("Enter")
    for answer in ("2nd", "Yes, as it stands", "Won the game"):
        expect(page.get_by_text(answer).first).to_be_visible()
    assert_sound(page)
    for link, heading in (
        ("Player card", "Ann Archer"),
        ("Rankings", "Rankings"),
        ("Bob Baker", "Bob Baker"),
        ("Ann Archer", "Head to head"),
        ("17 Mar 2026", "The Bell"),
        ("Final", "Main event"),
        ("Venues", "Venues"),
        ("The Anchor", "The Anchor"),
        ("How scoring works", "How scoring works"),
        ("Hall of champions", "Hall of champions"),
        ("TV leaderboard", "Points"),
    ):
        follow(page, link)
        expect(page.get_by_role("heading", level=1)).to_have_text(heading)
        assert_sound(page)
    assert [url for url in fetched if not url.startswith(live_server.url)] == []


def test_a_private_leagues_rankings_work_with_javascript_off(browser, live_server, league):
    change(league, private=True)
    with browser.new_context(viewport=PHONE, base_url=live_server.url, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"/{league.slug}/rankings/")
        page.fill("[name=username]", staff(league, "member").username)
        page.fill("[name=password]", PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_label("Period").select_option("February 2026")
        page.get_by_role("button", name="Show").click()
        expect(page.locator("tbody .who")).to_have_text(["Cy Young", "Ann Archer"])
        page.get_by_role("link", name="Player", exact=True).click()
        expect(page.locator("tbody .who")).to_have_text(["Ann Archer", "Cy Young"])


def test_the_tv_moves_on_by_itself_and_rides_out_a_dropped_connection(page, league):
    page.clock.install()
    page.goto(f"/{league.slug}/tv/")
    page.route("**/tv/?*", lambda route: route.abort(), times=1)
    with page.expect_console_message():
        page.clock.run_for(12_000)
    page.errors.clear()
    expect(page.get_by_role("heading")).to_have_text("Points")
    page.clock.run_for(12_000)
    expect(page.get_by_role("heading")).to_have_text("Wins")


def test_an_open_tv_takes_the_names_down_when_the_league_goes_private_or_its_link_is_replaced(page, league):
    page.clock.install()
    page.goto(f"/{league.slug}/tv/")
    expect(page.get_by_text("Bob Baker")).to_be_visible()
    change(league, private=True)
    page.clock.run_for(12_000)
    expect(page.locator("[name=password]")).to_be_visible()
    expect(page.get_by_text("Bob Baker")).to_have_count(0)

    page.goto(f"/{league.slug}/tv/{tv_token(league, LEADERBOARD)}/")
    page.clock.run_for(12_000)
    expect(page.get_by_role("heading")).to_have_text("Wins")
    assert page.errors == []
    with writing(league) as write:
        replace_tv_links(write)
    page.clock.run_for(12_000)
    expect(page.get_by_text("has been replaced")).to_be_visible()
    expect(page.get_by_text("Bob Baker")).to_have_count(0)
    page.errors[:] = [error for error in page.errors if "403" not in error]


def test_a_search_keeps_the_sort_a_board_keeps_the_search_and_back_restores_the_menus(page, league):
    names = page.locator("tbody .who")
    page.goto(f"/{league.slug}/rankings/")
    page.get_by_role("link", name="Player", exact=True).click()
    page.get_by_role("searchbox").fill("er")
    page.keyboard.press("Enter")
    expect(names).to_have_text(["Ann Archer", "Bob Baker"])
    page.get_by_role("navigation", name="Boards").get_by_role("link", name="Games").click()
    expect(page).to_have_title(re.compile("Games"))
    expect(page.get_by_role("searchbox")).to_have_value("er")
    expect(names).to_have_count(2)

    page.get_by_label("Period").select_option("February 2026")
    expect(names).to_have_text(["Ann Archer"])
    page.go_back()
    expect(names).to_have_count(2)
    expect(page.get_by_label("Period")).to_have_value("2026-03")
    # A phone keeps the page alive for Back, which a browser under test never does.
    page.evaluate("document.querySelector('[name=period]').value = '2026-02'")
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    expect(page.get_by_label("Period")).to_have_value("2026-03")
