"""A program written against release 1. It reads all that make.py stored, carries on with it, and prints JSON."""

import csv
import datetime
import io
import json
import tomllib

from django.contrib.auth import authenticate
from django.core.management import call_command
from django.test import RequestFactory
from points.rules.store import dump_rules, rulebook
from tournaments.night.log import Run

from league.models import AuditEntry, League
from league.roster import find_player
from points.finals.history import past_finals
from points.finals.lists import qualifiers
from tournaments.models import Game, Import
from tournaments.night import runs

CLOSED = {"river": ("main-event", ["2026-01-15", "2026-02-15"]), "wins": ("championship", ["2026-02-01", "2026-06-01"])}
NOW = datetime.datetime(2026, 3, 3, 21, tzinfo=datetime.UTC)
found = {}


def run(*words):
    call_command(*map(str, words), stdout=(out := io.StringIO()), stderr=io.StringIO())
    return out.getvalue()


def table(when, *words):
    found[f"{when}: {' '.join(words)}"] = list(csv.DictReader(io.StringIO(run(*words, "--format", "csv"))))


def read(when):
    for league in League.objects.all():
        book = rulebook(league)
        for board in book.on().boards:
            table(when, "standings", league.slug, "--board", board)
        for player in league.player_set.filter(merged_into=None):
            table(when, "ledger", league.slug, player.number)
        for start, _ in book.versions:
            found[f"{when}: rules of {league.slug} from {start}"] = tomllib.loads(
                dump_rules(league, start), parse_float=str
            )
        final, days = CLOSED.get(league.slug, ("", []))
        for day in days:
            table(when, "qualifiers", league.slug, final, "--date", day)
            listing = qualifiers(league, final, datetime.date.fromisoformat(day))
            found[f"{when}: reasons in {league.slug} on {day}"] = [
                [seat.name, seat.route, seat.where, seat.reason, seat.working]
                for seat in (*listing.seats, *listing.alternates)
            ]
    found[f"{when}: verify"] = run("verify").count("match")


read("upgraded")
river, game = League.objects.get(slug="river"), Game.objects.get(status="running")
found["changes"] = AuditEntry.objects.count()
found["logo"] = river.logo.size
found["champions"] = [str(past.champions) for past in past_finals(river)]
found["logins"] = {
    name: [str(role) for role in user.roles.all()]
    for name in ("owner", "manager", "host")
    if (user := authenticate(RequestFactory().post("/"), username=name, password="a-long-test-password"))
}
state = Run(game, NOW).live
found["running game"] = {state.name(pk): [entry.status, entry.rebuys] for pk, entry in state.entries.items()}

for loser in ("Di", "Bob"):
    players = {"player": [str(find_player(game.league, loser).pk)], "by": [str(find_player(game.league, "Ann").pk)]}
    NOW += datetime.timedelta(minutes=1)
    runs.record(game, None, "bust", players, None, NOW)
runs.record(game, None, "confirm", {}, None, NOW)
for number in Import.objects.order_by("-pk").values_list("pk", flat=True):
    run("undo_import", "river", number)
run("unmerge_players", "river", "Anne")
read("carried on")
print(json.dumps(found, default=str, ensure_ascii=False, indent=0))
