"""What is measured inside a process of the product's. `run` is called through `manage.py shell`, and prints JSON."""

import datetime
import json
import random
import secrets
import statistics
import time

from benchmarks import baselines
from benchmarks.leagues import FINAL, FIRST_DAY, SLUG
from league.changes.writing import writing
from league.core.date_ranges import month_of
from league.models import DailyRun, League, Player, Staff, User
from points.finals.closing import close_through, reopen
from points.standings.boards import find_board_filter, standings

_REPEATS = 5
_LAST_MONTH = month_of(FIRST_DAY - datetime.timedelta(days=1))


def run(step, *arguments):
    print(json.dumps(globals()[step](League.objects.get(slug=SLUG), *arguments)))


def stock_import(league, sheet):
    return baselines.stock_import(league, sheet)


def bare_rescore(league):
    return {"read": baselines.bare_read(league), **baselines.bare_inserts(league)}


def prepare(league):
    """Leave the league as one in use is, with its past months closed and today's work done. Returns what to ask for."""
    list(close_through(league, FINAL, _LAST_MONTH.end))
    DailyRun.objects.create(league=league, day=league.today() + datetime.timedelta(days=1))
    password = secrets.token_urlsafe()
    Staff.objects.create(league=league, user=User.objects.create_user("bench", password=password), role="manager")
    active = sorted(standings(league, find_board_filter(league, "", month_of(FIRST_DAY))).contenders)
    chosen = Player.objects.filter(pk__in=random.Random(7).sample(active, min(len(active), 300))).order_by("pk")
    players = [(player.pk, player.name) for player in chosen]
    return {"login": ("bench", password), "venue": league.venue_set.first().pk, "players": players}


def close_month(league):
    """The median seconds of closing last month, and of ranking it live, taken in turn."""
    closing, ranking = [], []
    for _ in range(_REPEATS):
        with writing(league) as write:
            reopen(write, FINAL, _LAST_MONTH.end)
        started = time.perf_counter()
        (period,) = close_through(league, FINAL, _LAST_MONTH.end)
        closing.append(time.perf_counter() - started)
        started = time.perf_counter()
        players = len(baselines.live_ranking(league, _LAST_MONTH.start, _LAST_MONTH.end))
        ranking.append(time.perf_counter() - started)
    seats = period.places.filter(part="seats").count()
    return {"close": statistics.median(closing), "rank": statistics.median(ranking), "players": players, "seats": seats}
