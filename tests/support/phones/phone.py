"""A host who taps through a game in the browser."""

import datetime
import re

from django.db.models import F
from playwright.sync_api import expect

from tests.support.browser import log_in
from tests.support.leagues import make_league, staff, venue
from tests.support.night import Host
from tournaments.models import Game, NightStep


class Phone:
    def __init__(self, page, preset, server="", **league):
        self.page, self.league = page, make_league(preset, **league)
        self.user = staff(self.league, "host", [venue(self.league)])
        log_in(page, self.user)
        page.goto(f"{server}/night/")
        page.get_by_role("button", name="Open check-in").click()
        page.wait_for_url(re.compile(r"/night/\d+/"))

    @property
    def host(self):
        """A second host of the same game."""
        host = Host(self.league, game=Game.objects.filter(steps__number=1).latest("pk"))
        host.now = datetime.datetime.now(datetime.UTC)
        return host

    def press(self, name, then=None):
        """`then` is text that the screen shows once the tap is stored."""
        self.page.get_by_role("button", name=name, exact=isinstance(name, str)).click()
        if then:
            self.sees(then)

    def sees(self, text):
        expect(self.page.locator("body")).to_contain_text(text, use_inner_text=True)

    def go(self, name):
        with self.page.expect_navigation():
            self.page.get_by_role("link", name=name).first.click()

    def walk_in(self, name, referred_by=""):
        self.page.get_by_role("searchbox").fill(name)
        self.sees(f"New player: {name}")
        self.page.get_by_label("Referred by").fill(referred_by)
        self.press(f"Check in new player {name}", f"{name} checked in")

    def others_arrive(self, *names):
        self.host.check_in(*names)
        self.page.reload()

    def bust(self, loser, by, bounty=False):
        self.page.get_by_role("radio", name=loser).check()
        if bounty:
            self.page.get_by_label("earns a bounty").check()
        self.press(by, f"{loser} out to {by}")

    def out_together(self, *names):
        self.go("Several out")
        for name in names:
            self.page.get_by_role("checkbox", name=name).check()
        self.press("Continue", "Who won the hand?")

    def later(self, minutes):
        NightStep.objects.update(at=F("at") - datetime.timedelta(minutes=minutes))
        self.page.reload()

    def confirm(self):
        self.press("Confirm the result", "The standings are up to date")

    def assert_ranked_first(self, name, figure):
        self.go("Standings")
        expect(self.page.locator("tbody tr").first).to_contain_text(re.compile(rf"{name}.*{figure}", re.S))
