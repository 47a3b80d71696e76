"""A night in each preset, on a phone, from check-in to standings."""

import re

import pytest
from playwright.sync_api import expect

from league.models import Suspension
from tests.support.browser import assert_sound
from tests.support.leagues import figures, player, venue
from tests.support.night import NAMES
from tests.support.phones.phone import Phone
from tournaments.night.web.tv import tv_link

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


def test_a_night_of_the_points_league(page):
    phone = Phone(page, "points-league")
    Suspension.objects.create(player=player(phone.league, "Sam Barred"), start=phone.league.today())
    page.get_by_role("searchbox").fill("barr")
    phone.sees("Suspended")
    phone.walk_in("Ann")
    phone.walk_in("Bob", referred_by="Ann")
    phone.others_arrive("Cy", "Di")
    phone.press("Start with 4 players", "Bounty drawn on")
    phone.later(16)
    phone.sees("Next: 100/200")
    phone.go("Check in")
    phone.sees("pays 150 into the pot")
    phone.walk_in("Ed")
    phone.go("Back to the game")
    assert_sound(page)
    phone.bust("Ed", by="Ann")
    phone.out_together("Cy", "Di")
    page.get_by_role("checkbox", name="Ann").check()
    phone.press("Record the hand", "Cy and Di (tied) out to Ann")
    phone.bust("Bob", by="Ann")
    phone.sees("190 pts")
    phone.confirm()
    # Ann has the table bounty whoever was drawn, and 20 for bringing Bob.
    assert figures(phone.league) == {"Ann": 40 + 100 + 50 + 20, "Bob": 40 + 80, "Cy": 110, "Di": 110, "Ed": 40 + 50}
    phone.assert_ranked_first("Ann", 210)


def test_a_night_of_the_wins_league(page):
    phone = Phone(page, "wins-league")
    phone.sees("Age 18+")
    phone.walk_in("Ann")
    for bonus, stack in (("Food", "4,000"), ("Pitcher", "6,000"), ("Apparel", "6,500")):
        phone.press(re.compile(f"^{bonus}"))
        expect(page.locator("#stack")).to_have_text(stack)
    assert_sound(page)
    phone.go("Next player")
    phone.walk_in("Ed")
    phone.press("Team")
    expect(page.locator("#stack")).to_have_text("5,500")
    phone.go("Next player")
    phone.others_arrive("Bob", "Cy", "Di")
    phone.press("Start with 5 players", "5 of 5 left, 2 winners")
    phone.bust("Ed", by="Ann")
    phone.bust("Di", by="Bob")
    phone.go("Di")
    page.get_by_label("Five cards").fill("qqq44")
    phone.press("High hand", "High hand QQQ44 for Di")
    phone.go("Back to the game")
    phone.bust("Cy", by="Bob")
    phone.sees("2 wins")
    assert_sound(page)
    phone.confirm()
    assert figures(phone.league, "wins") == {"Ann": 2, "Bob": 1, "Di": 1, "Cy": 0, "Ed": 0}
    assert figures(phone.league, "cards") == {"Ann": 0, "Bob": 0, "Cy": 2, "Di": 1, "Ed": 0}
    result = page.url
    phone.press("Next game", "Game 2")
    expect(page.locator(".rows a")).to_contain_text([re.compile(r"Ed.*5,500", re.S), "Di", "Cy", "4,000", "Bob"])
    page.goto(result)
    phone.assert_ranked_first("Ann", 2)


def test_a_night_of_the_pub_league(page):
    phone = Phone(page, "pub-league")
    phone.walk_in("Ann")
    phone.others_arrive("Bob", "Cy")
    phone.press("Start with 3 players", "Game started")
    phone.later(12)
    phone.go("Check in")
    di = player(phone.league, "Di")
    page.get_by_role("searchbox").fill(f"https://poker.example/{phone.league.slug}/players/{di.pk}/")
    phone.press("Check in Di", "200 short")
    expect(page.locator("#stack")).to_have_text("4,800")
    phone.go("Back to the game")
    phone.out_together("Cy", "Di")
    for box in page.get_by_label("Stack").all():
        box.fill("900")
    phone.press("Record the hand", "whose losing hand was better")
    for name, order in (("Cy", "2nd best"), ("Di", "Best")):
        page.get_by_role("group", name=name, exact=True).get_by_label("Hand").select_option(label=order)
    phone.press("Record the hand", "Di, ahead of Cy out")
    phone.later(168)
    phone.go("Count chips")
    page.get_by_role("textbox", name="Ann").fill("6000")
    page.get_by_role("textbox", name="Bob").fill("13,800")
    phone.press("Stop for the time limit", "stopped by the time limit")
    phone.confirm()
    assert figures(phone.league) == {"Bob": 4, "Ann": 3, "Di": 2, "Cy": 1}
    phone.assert_ranked_first("Bob", 4)


def test_a_night_of_the_rebuy_game(page):
    phone = Phone(page, "rebuy-game")
    phone.walk_in("Ann")
    phone.others_arrive("Bob", "Cy", "Di")
    phone.press("Draw seats for 4 players", "Table 1")
    phone.press("Start with 4 players", "Game started")
    phone.bust("Bob", by="Ann")
    phone.press("Rebuy $20", "4 of 4 left")
    phone.later(60)
    phone.go("Add-ons")
    phone.press("Add-on for Cy", "add-on")
    phone.go(re.compile("^Game$"))
    for loser in ("Di", "Cy", "Bob"):
        phone.bust(loser, by="Ann")
    phone.sees("$280")
    phone.confirm()
    # The square root of 4 players x 60 x 60 / spent, over place + 1.
    expected = {"Ann": 240**0.5 / 2, "Bob": 180**0.5 / 3, "Cy": 180**0.5 / 4, "Di": 240**0.5 / 5}
    assert {name: float(points) for name, points in figures(phone.league).items()} == pytest.approx(expected, abs=0.005)
    phone.assert_ranked_first("Ann", "7.75")


def test_a_night_of_the_bounty_game(page):
    phone = Phone(page, "bounty-game")
    phone.walk_in("Ann")
    phone.others_arrive("Bob", "Cy")
    phone.press("Draw seats for 3 players", "Table 1")
    phone.press("Start with 3 players", "Game started")
    phone.bust("Cy", by="Ann", bounty=True)
    phone.press("Reload $30", "3 of 3 left")
    phone.bust("Cy", by="Bob")
    phone.go("End")
    page.get_by_text("Chop $120").click()
    for name, share, chips in (("Ann", "70", "25000"), ("Bob", "50", "15000")):
        boxes = page.get_by_role("group", name=name, exact=True)
        boxes.get_by_label("Share").fill(share)
        boxes.get_by_label("Chips").fill(chips)
        boxes.get_by_label("Agrees").check()
    assert_sound(page)
    phone.press("Chop, and place by chips", "stopped by a chop")
    phone.confirm()
    assert figures(phone.league, "profit") == {"Ann": 40, "Bob": 20, "Cy": -60}
    assert figures(phone.league, "bounty_money") == {"Ann": 5, "Bob": 0, "Cy": 0}
    assert figures(phone.league, "knockouts") == {"Ann": 1, "Bob": 1, "Cy": 0}
    phone.assert_ranked_first("Ann", 40)


def test_the_tv_ticks_and_follows_another_hosts_taps(page):
    phone = Phone(page, "wins-league")
    phone.host.start(5)
    page.context.clear_cookies()
    page.add_init_script("delete AbortSignal.timeout; delete Element.prototype.replaceChildren")
    page.goto(tv_link(venue(phone.league)))
    expect(page.get_by_role("timer")).not_to_have_text(page.get_by_role("timer").inner_text())
    phone.host.bust(NAMES[0])
    phone.sees("4 of 5")
    phone.sees("3,750")
    assert_sound(page)


def test_a_lone_survivor_is_credited_with_the_hand_without_being_ticked(page):
    phone = Phone(page, "wins-league")
    phone.host.start(5).bust("Ed", "Di").tap("wear", player="Cy", bounty="team")
    page.reload()
    phone.out_together("Bob", "Cy")
    for box in page.get_by_label("Stack").all():
        box.fill("4000")
    phone.press("Record the hand", "(tied) out to Ann")
    phone.confirm()
    assert figures(phone.league, "wins")["Ann"] == 2 + 1


def test_a_knockout_and_a_place_are_corrected_on_the_players_screen(page):
    phone = Phone(page, "pub-league")
    phone.host.start(5).bust("Ed", "Di", by="Ann")
    page.reload()
    phone.go("Ed")
    page.get_by_role("checkbox", name="Ann").uncheck()
    page.get_by_role("checkbox", name="Bob").check()
    phone.press("Correct the knockout", "Corrected: Ed out to Bob")
    phone.press("Ahead of Di", "Out, 4th")
    assert_sound(page)
    phone.press("Tie with Di", "Ed tied with Di")
    phone.press("Split the tie: behind Di", "Out, 5th")
    page.get_by_text("It was someone else").click()
    phone.press("Cy", "it was Cy who went out")
    phone.go(re.compile("^Game$"))
    phone.go("Di")
    phone.press("Still in", "Di is still in")
    assert phone.host.places == {"Ann": 1, "Bob": 1, "Di": 1, "Ed": 1, "Cy": 5}


def test_the_screen_is_kept_awake_by_a_browser_that_allows_it_only_after_a_tap(page):
    page.add_init_script("""
      window.locks = 0;
      navigator.wakeLock.request = async () => {
        if (window.event?.type !== "click") throw new DOMException("No tap", "NotAllowedError");
        locks += 1;
        return { released: false };
      };""")
    phone = Phone(page, "pub-league")
    for url in (page.url, tv_link(venue(phone.league))):
        page.goto(url)
        page.locator("h1").click()
        assert page.evaluate("locks") == 1
