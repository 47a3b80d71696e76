"""Scanning a card at check-in, with Chromium's fake camera.

Chromium has no BarcodeDetector on Linux or Windows, so a stand-in reports the codes that a test holds up. It reads
nothing until the camera delivers a picture. Decoding itself is the browser's work, and is not tested.
"""

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_sound
from tests.support.leagues import player
from tests.support.phone import Phone

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]

DETECTOR = """
window.heldUp = [];
window.BarcodeDetector = class {
  async detect(video) {
    window.camera = video.srcObject.getVideoTracks()[0];
    return video.videoWidth ? heldUp.map((rawValue) => ({ rawValue })) : [];
  }
};
"""


@pytest.fixture
def phone(page):
    page.add_init_script(DETECTOR)
    page.context.grant_permissions(["camera"])
    return Phone(page, "pub-league")


def open_camera(phone):
    phone.press("Scan")
    expect(phone.page.get_by_role("dialog")).to_be_visible()


def hold_up(phone, text):
    phone.page.evaluate("(text) => heldUp.push(text)", text)
    expect(phone.page.get_by_role("dialog")).to_have_count(0)


def card(phone, name):
    return f"https://poker.example/{phone.league.slug}/players/{player(phone.league, name).pk}/"


def test_a_scanned_card_finds_its_player_and_the_camera_is_let_go(phone, page):
    player(phone.league, "Bob")
    open_camera(phone)
    assert_sound(page)
    hold_up(phone, card(phone, "Ann"))
    expect(page.locator("#matches b")).to_have_text(["Ann"])
    assert page.evaluate("camera.readyState") == "ended"
    phone.press("Check in Ann", "Ann checked in")


def test_a_scan_is_kept_when_another_hosts_tap_changes_the_screen_behind_it(phone, page):
    open_camera(phone)
    phone.host.check_in("Bob")
    phone.sees("Bob checked in")
    hold_up(phone, card(phone, "Ann"))
    phone.sees("Matches")
    phone.press("Check in Ann", "Ann checked in")


def test_another_code_is_not_taken_for_a_new_players_name(phone, page):
    open_camera(phone)
    hold_up(phone, "https://bar.example/menu")
    phone.sees("not a card of this league")
    expect(page.get_by_text("New player")).to_be_hidden()


def test_giving_up_a_scan_keeps_what_was_typed(phone, page):
    page.get_by_role("searchbox").fill("Ann")
    open_camera(phone)
    phone.press("Cancel")
    expect(page.locator("dialog")).to_have_count(0)
    expect(page.get_by_role("searchbox")).to_have_value("Ann")


def test_a_camera_that_is_refused_says_what_to_do(page):
    page.add_init_script(DETECTOR)
    page.context.grant_permissions([])
    Phone(page, "pub-league").press("Scan", "The camera can't be used here")


def test_a_browser_that_cannot_scan_points_to_the_camera_app(page):
    page.add_init_script("delete window.BarcodeDetector")
    Phone(page, "pub-league").sees("camera app")
    expect(page.get_by_role("button", name="Scan")).to_have_count(0)
    assert_sound(page)
