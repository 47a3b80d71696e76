"""Hosting on Wi-Fi that fails, with the real service worker."""

import datetime
import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.support.browser import assert_sound, log_in
from tests.support.leagues import PASSWORD, figures, play, staff, venue
from tests.support.phones.phone import Phone
from tests.support.phones.wifi import wifi  # noqa: F401

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def hosting(page, wifi):  # noqa: F811
    def open_game(preset, players=0):
        phone = Phone(page, preset, wifi.url)
        phone.wifi = wifi
        if players:
            phone.host.start(players)
            page.reload()
        page.evaluate("navigator.serviceWorker.ready.then(() => null)")
        return phone

    yield open_game
    page.errors[:] = [error for error in page.errors if not error.startswith("Failed to load resource: net::")]


def tap_out(phone, loser, by="Ann"):
    phone.page.get_by_role("radio", name=loser).check()
    phone.press(by)
    expect(phone.page.get_by_role("radio", name=loser)).to_be_disabled()


def reconnect(phone):
    phone.wifi.line = "working"
    expect(phone.page.locator("#alerts")).to_be_empty()
    expect(phone.page.locator("[data-stamp]")).to_be_visible()


def test_with_no_signal_the_game_reloads_keeps_its_clock_and_takes_bust_outs(hosting, page):
    phone = hosting("points-league", 7)
    phone.wifi.line = "dead"
    phone.go("Players")
    phone.sees("Playing 7")
    page.reload()
    phone.go(re.compile("^Game$"))
    expect(page.get_by_role("timer")).not_to_have_text(page.get_by_role("timer").inner_text())
    tap_out(phone, "Gus")
    tap_out(phone, "Bob")
    phone.sees("Not sent: Gus out, and 1 more")
    phone.press("Undo", "6 of 7 left")
    phone.out_together("Ed", "Flo")
    page.get_by_role("checkbox", name="Cy").check()
    phone.press("Record the hand", "4 of 7 left")
    page.reload()
    phone.sees("4 of 7 left")
    assert_sound(page)
    clock, banner = (page.locator(selector).bounding_box() for selector in ("#face", "#alerts"))
    assert clock["y"] + clock["height"] < banner["y"]
    reconnect(phone)
    assert phone.host.places == {"Ann": 1, "Bob": 1, "Cy": 1, "Di": 1, "Ed": 5, "Flo": 5, "Gus": 7}


def test_on_a_line_that_never_answers_a_link_and_a_reload_still_open_and_the_levels_go_on(hosting, page):
    phone = hosting("points-league", 3)
    phone.wifi.line = "silent"
    phone.go("Clock")
    page.reload()
    phone.sees("Level 1")
    page.clock.set_system_time(datetime.datetime.now() + datetime.timedelta(minutes=16))
    phone.sees("Level 2")


def test_with_no_signal_a_regular_and_a_newcomer_are_checked_in_and_given_two_drinks(hosting, page):
    phone = hosting("wins-league")
    play(phone.league, "2026-01-06", "Ann", "Bob", "Cy", "Di", "Ed")
    page.reload()
    page.get_by_role("searchbox").fill("Mar")
    phone.sees("New player: Mar")
    phone.wifi.line = "dead"
    page.get_by_role("searchbox").fill("Maria Lopez")
    phone.press("Check in new player Maria Lopez", "Not sent: Check in Maria Lopez")
    for stack in ("3,500", "4,000"):
        phone.press(re.compile("^Drink"))
        expect(page.locator("#stack")).to_have_text(stack)
    assert_sound(page)
    phone.go("Next player")
    phone.press("Check in Bob", "Bonus chips")
    reconnect(phone)
    assert phone.host.names(phone.host.state.playing) == ["Maria Lopez", "Bob"]
    assert phone.host.stack("Maria Lopez") == 4000


def test_a_phone_whose_clock_is_an_hour_fast_still_places_by_the_moment_of_its_tap(hosting, page):
    page.clock.set_system_time(datetime.datetime.now() + datetime.timedelta(hours=1))
    phone = hosting("pub-league", 9)
    phone.host.bust("Flo")
    phone.sees("8 of 9 left")
    phone.wifi.line = "dead"
    tap_out(phone, "Ida")
    phone.host.bust("Hal").bust("Gus")
    reconnect(phone)
    assert [phone.host.places[name] for name in ("Flo", "Ida", "Hal", "Gus")] == [9, 8, 7, 6]


def test_a_bust_out_that_the_other_host_overtook_is_asked_about_whether_held_or_left_open(hosting, page):
    phone = hosting("rebuy-game", 4)
    phone.wifi.line = "dead"
    tap_out(phone, "Bob")
    phone.press("Rebuy", "4 of 4 left")
    phone.host.bust("Bob", by="Ann").tap("rebuy", player="Bob")
    phone.wifi.line = "working"
    phone.sees("Bob out? Recorded meanwhile")
    assert_sound(page)
    phone.press("It is already recorded", "Rebuy for Bob?")
    phone.press("It is the same one")
    reconnect(phone)
    page.get_by_role("radio", name="Cy").check()
    phone.host.bust("Cy").tap("rebuy", player="Cy")
    phone.sees("Rebuy for Cy")
    phone.press("Ann", "Cy out? Recorded meanwhile")
    phone.press("Cy is out again", "3 of 4 left")
    assert [(phone.host.entry(name).status, phone.host.entry(name).rebuys) for name in ("Bob", "Cy")] == [
        ("in", 1),
        ("out", 1),
    ]


def test_a_tap_whose_answer_is_lost_survives_a_reload_and_counts_once_unless_it_is_dropped(hosting, page):
    phone = hosting("wins-league")
    phone.walk_in("Ann")
    phone.wifi.line = "loses answers"
    phone.press(re.compile("^Drink"), "Not sent: Drink for Ann")
    page.reload()
    phone.press("Retry", "Not sent: Drink for Ann")
    expect(page.locator("#stack")).to_have_text("3,500")
    reconnect(phone)
    phone.wifi.line = "loses answers"
    phone.press(re.compile("^Drink"), "Not sent: Drink for Ann")
    assert phone.host.stack("Ann") == 4000
    phone.wifi.line = "dead"
    phone.press("Drop", "Not yet taken back: Drink for Ann")
    reconnect(phone)
    assert phone.host.stack("Ann") == 3500


def test_an_ended_login_is_called_that_and_its_taps_wait_for_the_same_user(hosting, page):
    phone = hosting("pub-league", 4)
    game = page.url
    Session.objects.all().delete()
    tap_out(phone, "Di")
    phone.sees("Not sent: Di out. Your login has ended.")
    log_in(page, staff(phone.league, "host", [venue(phone.league)]))
    page.goto(game)
    phone.sees("4 of 4 left")
    expect(page.locator("#alerts")).to_be_empty()
    Session.objects.all().delete()
    phone.go("Log in")
    page.fill("[name=username]", phone.user.username)
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    phone.sees("Di out to Ann")


def test_after_logging_out_no_game_is_shown_with_no_signal(hosting, page):
    phone = hosting("pub-league", 3)
    game = page.url
    phone.wifi.line = "dead"
    page.goto(f"{phone.wifi.url}/night/")
    phone.sees("3 of 3 left")
    page.goto("/admin/")
    with page.expect_navigation():
        page.locator("form[action*=logout]").evaluate("(form) => form.submit()")
    page.goto(game)
    phone.sees("no game saved for your login")
    kept = page.evaluate("""async () => {
      const cache = await caches.open((await caches.keys())[0]);
      const pages = await Promise.all((await cache.matchAll()).map((response) => response.text()));
      return pages.join() + JSON.stringify(localStorage);
    }""")
    assert "The Anchor" not in kept


def test_a_tap_that_the_first_release_left_on_the_phone_is_sent(hosting, page):
    phone = hosting("pub-league", 3)
    body = f"token=00000000-0000-4000-8000-000000000000&do=bust&player={phone.host.id('Cy')}"
    tap = {"url": page.url, "page": page.url, "body": body, "label": "Cy out"}
    page.evaluate("(tap) => localStorage.setItem('night-taps', JSON.stringify([{...tap, at: Date.now()}]))", tap)
    page.reload()
    phone.sees("2 of 3 left")


def test_the_screens_can_be_installed_as_an_app(hosting, page):
    hosting("pub-league")
    found = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert [error["errorId"] for error in found if error["errorId"] != "in-incognito"] == []


def test_a_game_started_with_no_signal_is_played_to_its_end_and_back_still_works(hosting, page):
    phone = hosting("pub-league")
    phone.others_arrive("Ann", "Bob")
    phone.wifi.line = "dead"
    page.get_by_role("searchbox").fill("Zoe")
    phone.press("Check in new player Zoe", "Checked in 3")
    phone.press("Start with 3 players", "3 of 3 left")
    phone.go("Players")
    page.go_back()
    tap_out(phone, "Bob", by="Zoe")
    page.get_by_role("radio", name="Ann").check()
    phone.press("Zoe", "The game is over")
    reconnect(phone)
    phone.confirm()
    assert figures(phone.league, "knockouts") == {"Zoe": 2, "Ann": 0, "Bob": 0}
