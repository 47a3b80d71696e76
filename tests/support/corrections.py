"""A small league with a host and a manager who work in its admin."""

import datetime

from django.test import Client

from league.changes.writing import writing
from points.finals.closing import close_through
from tests.support.forms import form_data
from tests.support.leagues import figures, make_league, play, staff, venue
from tournaments.models import Game

GAMES = "/admin/tournaments/game/"
APPROVALS = "/admin/tournaments/changerequest/"
RULES = """
[games.regular]
tiers = [{ places = [100, 60, 30] }]
[awards.quads]
points = 25
[finals.cup]
name = "Cup"
months = 1
stack = "1000"
routes = [{ name = "Leader", board = "points", top = 1 }]
"""
AS_PLAYED, SWAPPED = {"Ann": 100, "Bob": 60}, {"Bob": 100, "Ann": 60}


class Club:
    def __init__(self, rules=RULES, **details):
        self.league = make_league(rules, "club", **details)
        self.venue, self.today = venue(self.league), self.league.today()
        self.hosts_login, self.managers_login = staff(self.league, "host", [self.venue]), staff(self.league)
        self.host, self.manager = self.log_in(self.hosts_login), self.log_in(self.managers_login)

    @staticmethod
    def log_in(user):
        client = Client()
        client.force_login(user)
        return client

    def ago(self, days):
        return self.today - datetime.timedelta(days)

    def play(self, days_ago, **more):
        return play(self.league, self.ago(days_ago), "Ann", "Bob", **more)

    def close(self, days_ago):
        list(close_through(self.league, "cup", self.ago(days_ago)))

    def set(self, **settings):
        with writing(self.league):
            vars(self.league).update(settings)
            self.league.save(update_fields=settings)

    def let_days_pass(self, game, days):
        """As if the host had entered it so many days ago."""
        Game.objects.filter(pk=game.pk).update(host_entered_on=self.ago(days))

    @property
    def points(self):
        return figures(self.league)

    def enter(self, client, days_ago, **typed):
        typed = {"date": self.ago(days_ago), "row__0__player": "Ann", "row__1__player": "Bob", **typed}
        return client.post(f"{GAMES}add/", form_data(client.get(f"{GAMES}add/"), **typed), follow=True)

    def edit(self, client, game, query="", **typed):
        address = f"{GAMES}{game.pk}/change/{query}"
        return client.post(address, form_data(client.get(address), **typed), follow=True)

    def swap(self, client, game, query="", **typed):
        return self.edit(client, game, query, row__0__place=2, row__1__place=1, **typed)

    def decide(self, button="approve", client=None, **typed):
        """On the newest request."""
        client, address = client or self.manager, f"{APPROVALS}{self.league.change_requests.first().pk}/change/"
        return client.post(address, form_data(client.get(address), **{button: ""}, **typed), follow=True)

    def public_page(self, game):
        return Client().get(f"/club/games/{game.pk}/").text
