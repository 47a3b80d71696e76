"""Scanning a card at check-in. The camera is a canvas on which the test holds up real QR codes for the real decoder."""

import base64

import pytest
import segno
from django.urls import reverse
from playwright.sync_api import expect

from tests.support.browser import assert_sound
from tests.support.leagues import player
from tests.support.phones.phone import Phone

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]

CAMERA = """
navigator.mediaDevices.getUserMedia = async () => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1280, height: 720 });
  const view = canvas.getContext("2d");
  setInterval(() => {
    view.resetTransform();
    view.fillStyle = "#765";
    view.fillRect(0, 0, 1280, 720);
    // A hand holds a card askew, and a lens blurs it.
    view.setTransform(0.96, 0.2, -0.25, 0.92, 520, 100);
    view.filter = "blur(1px)";
    if (window.heldUp) view.drawImage(heldUp, 0, 0, 420, (420 * heldUp.height) / heldUp.width);
    view.filter = "none";
  }, 200);
  const stream = canvas.captureStream();
  window.camera = stream.getVideoTracks()[0];
  return stream;
};
"""


@pytest.fixture
def phone(page):
    page.add_init_script(CAMERA)
    return Phone(page, "pub-league")


def open_camera(phone):
    phone.press("Scan")
    expect(phone.page.get_by_role("dialog")).to_be_visible()


def hold_up(phone, picture):
    phone.page.evaluate("async (src) => { const i = new Image(); i.src = src; await i.decode(); heldUp = i; }", picture)
    expect(phone.page.get_by_role("dialog")).to_have_count(0)


def card(phone, name):
    """A photograph of the code on the card that the site gives this player."""
    other = phone.page.context.new_page()
    other.goto(reverse("site:card", args=[phone.league.slug, player(phone.league, name).pk]))
    picture = other.locator("svg.qr").screenshot()
    other.close()
    return f"data:image/png;base64,{base64.b64encode(picture).decode()}"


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
    hold_up(phone, segno.make("https://bar.example/menu").png_data_uri(scale=8))
    phone.sees("not a card of this league")
    expect(page.get_by_text("New player")).to_be_hidden()


def test_giving_up_a_scan_keeps_what_was_typed(phone, page):
    page.get_by_role("searchbox").fill("Ann")
    open_camera(phone)
    phone.press("Cancel")
    expect(page.locator("dialog")).to_have_count(0)
    expect(page.get_by_role("searchbox")).to_have_value("Ann")


def test_a_camera_that_is_refused_says_what_to_do(page):
    page.context.grant_permissions([])
    Phone(page, "pub-league").press("Scan", "The camera can't be used here")


def test_a_browser_that_cannot_scan_points_to_the_camera_app(page):
    page.add_init_script("delete Navigator.prototype.mediaDevices")
    Phone(page, "pub-league").sees("camera app")
    expect(page.get_by_role("button", name="Scan")).to_have_count(0)
    assert_sound(page)
