"""An operator's first week, from an empty install to the bar owner's report."""

import datetime
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from league.models import League, Suspension, User
from tests.support.browser import DESKTOP, PHONE, assert_sound, log_in
from tests.support.leagues import PASSWORD, make_league, play, player, staff

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


def press(page, name):
    """Follow the first link or button of this name, once the page that it is on has been checked."""
    if (path := urlsplit(page.url).path) not in page.checked:
        page.checked.add(path)
        assert_sound(page)
    content = page.get_by_role("main")
    with page.expect_navigation():
        content.get_by_role("link", name=name, exact=True).or_(
            content.get_by_role("button", name=name, exact=True)
        ).first.click()


def from_menu(page, name):
    if page.viewport_size == PHONE:
        page.get_by_role("button", name="Menu").click()
    with page.expect_navigation():
        page.locator("#menu").get_by_text(name, exact=True).click()


@pytest.mark.parametrize(("size", "theme"), [(PHONE, "dark"), (DESKTOP, "light")], ids=["375", "1280"])
def test_an_operator_sets_up_a_league_and_a_host_runs_its_week(page, size, theme):
    page.set_viewport_size(size)
    page.checked = set()
    page.emulate_media(color_scheme=theme)
    page.goto("/admin/")
    assert_sound(page)
    log_in(page, User.objects.create_superuser("owner", password=PASSWORD))

    press(page, "Start a league")
    page.fill("[name=name]", "Riverside")
    page.fill("[name=slug]", "riverside")
    page.check("[value=points-league]")
    with page.expect_navigation():
        page.press("[name=slug]", "Enter")
    league = League.objects.get()
    from_menu(page, "Desk")
    press(page, "Add a venue")
    page.fill("[name=name]", "The Anchor")
    press(page, "Save")
    from_menu(page, "Desk")
    press(page, "Set the weekly schedule")
    first_night = league.today() - datetime.timedelta(days=11)
    page.select_option("[name=weekday]", str(first_night.weekday()))
    page.fill("[name=start]", str(first_night))
    press(page, "Save")
    from_menu(page, "Staff")
    press(page, "Invite someone")
    page.get_by_label("For", exact=True).fill("Sam")
    page.get_by_label("The Anchor").check()
    press(page, "Make the link")
    link = page.get_by_label("One-time link").input_value()
    assert_sound(page)
    from_menu(page, "Log out")

    page.goto(link)
    for name, typed in {"username": "sam", "password1": PASSWORD, "password2": PASSWORD}.items():
        page.fill(f"[name={name}]", typed)
    press(page, "Create my login")
    expect(page.locator("#overdue li")).to_have_count(2)
    assert_sound(page)
    press(page, "Not played")
    press(page, "Enter result")
    expect(page.locator("[name=date]")).to_have_value(str(first_night))
    play(league, first_night, "Ann Archer", "Bob Baker", players=9)
    from_menu(page, "Desk")
    expect(page.locator("#results")).to_contain_text("Ann Archer")
    expect(page.locator("#overdue")).to_have_count(0)

    press(page, "Suspend a player")
    page.locator(".select2-selection").click()
    page.keyboard.type("bak")
    page.get_by_role("option", name="Bob Baker").click()
    expect(page.get_by_role("radio")).to_have_count(1)
    press(page, "Save")
    assert [(s.player.name, s.start, s.end) for s in Suspension.objects.all()] == [("Bob Baker", *[league.today()] * 2)]
    assert_sound(page)

    from_menu(page, "Events")
    press(page, "Cancel")
    press(page, "Cancel the night")
    assert league.events.filter(cancelled=True).count() == 2

    from_menu(page, "Attendance")
    press(page, "The Anchor")
    press(page, "Report for the owner")
    page.fill("[name=month]", f"{first_night:%Y-%m}")
    press(page, "Show")
    expect(page.locator(".tiles dt + dd")).to_have_text(["9", "9.0", "2", "0"])
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1


def test_a_large_leagues_duplicates_arrive_after_the_desk(page, monkeypatch):
    monkeypatch.setattr("points.desk.desk.COMPARED_AT_ONCE", 1)
    league = make_league()
    player(league, "Jonathan Pike"), player(league, "Jonathon Pike")
    log_in(page, staff(league))
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_role("heading", name="Merge two players")).to_be_visible()
