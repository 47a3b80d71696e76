"""A league with a small final, and short ways to invite its seats and to reply."""

import csv
import datetime
import io

from django.test import Client

from tests.support.leagues import make_league, play, player, run, table

CUP = """
[games.regular]
tiers = [{{ formula = "50 - 10 * place" }}]
[finals.cup]
name = "The Cup"
months = 1
stack = "1000 + 100 * points"
routes = [{{ name = "Top two", board = "points", top = 2 }}]
{}
"""
NAMES = ("Ann", "Bob", "Cy", "Di")


def last_month(league):
    return league.today().replace(day=1) - datetime.timedelta(1)


def cup_league(keys="", **details):
    league = make_league(CUP.format(keys), **{"time_zone": "Asia/Tokyo", **details})
    for name in NAMES:
        player(league, name, email=f"{name.lower()}@example.org")
    play(league, last_month(league), *NAMES)
    return league


def invited(league, *flags):
    """The rows that `invite` prints, by name."""
    out, _ = run("invite", league.slug, "cup", "--date", last_month(league), *flags)
    return {row["player"]: row for row in csv.DictReader(io.StringIO(out))}


def links(league, *flags):
    return {name: row["link"].removeprefix("https://league.example") for name, row in invited(league, *flags).items()}


def answer(path, word):
    """As a browser with no cookies would."""
    return Client(enforce_csrf_checks=True).post(path, {"answer": word})


def seats(league):
    return {
        row["player"]: row["reply"] for row in table("qualifiers", league.slug, "cup", "--date", last_month(league))
    }


def told(mail_server):
    """Who has been emailed an invitation since the last look."""
    invitations = (one for one in mail_server.received() if any("/reply/" in path for path in one.paths))
    return sorted(one.recipients[0].partition("@")[0] for one in invitations)
