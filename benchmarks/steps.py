"""What is measured inside a process of the product's. `run` is called through `manage.py shell`, and prints JSON."""

import datetime
import json
import multiprocessing
import random
import secrets
import statistics
import time

from django.conf import settings
from django.db import connection
from django.test import RequestFactory
from django.utils.module_loading import import_string

from benchmarks import baselines, stage_steps
from benchmarks.leagues import FINAL, FIRST_DAY, SLUG
from league.changes.writing import writing
from league.core.date_ranges import month_of
from league.models import DailyRun, League, Player, Staff, User
from points.finals.closing import close_through, reopen
from points.finals.live.storing import store_lists
from points.models import FinalPeriod, StoredBoard
from points.standings.boards import find_board_filter, rules_for, standings
from points.standings.storing import store_boards

_REPEATS = 5
_LAST_MONTH = month_of(FIRST_DAY - datetime.timedelta(days=1))


def run(step, *arguments):
    print(json.dumps((vars(stage_steps) | globals())[step](League.objects.get(slug=SLUG), *arguments)))


def stock_import(league, sheet):
    return baselines.stock_import(league, sheet)


def bare_rescore(league):
    return {"read": baselines.bare_read(league), "insert": baselines.bare_insert(league)}


def prepare(league):
    """Leave the league as one in use is, with its past months closed and today's work done. Returns what to ask for."""
    if not FinalPeriod.objects.filter(league=league).exists():
        list(close_through(league, FINAL, _LAST_MONTH.end))
    DailyRun.objects.update_or_create(league=league, defaults={"day": league.today() + datetime.timedelta(days=1)})
    login = f"bench{User.objects.count()}", secrets.token_urlsafe()
    user = User.objects.create_user(login[0], password=login[1])
    Staff.objects.create(league=league, user=user, role="manager")
    active = sorted(standings(league, find_board_filter(league, "", month_of(FIRST_DAY))).contenders)
    chosen = Player.objects.filter(pk__in=random.Random(7).sample(active, min(len(active), 300))).order_by("pk")
    players = [(player.pk, player.name) for player in chosen]
    games = league.games.filter(event__date__gte=FIRST_DAY).values_list("pk", flat=True)
    return {
        "login": login,
        "venue": league.venue_set.first().pk,
        "players": players,
        "games": list(games),
        "boards": list(rules_for(league).boards),
        "months": [f"{day:%Y-%m}" for day in league.events.dates("date", "month")],
        "everyone": list(Player.objects.filter(league=league).values_list("pk", flat=True)),
    }


def store(league):
    """What the server's background tasks do by themselves after an import. Timed pages must not compete with them."""
    started = time.perf_counter()
    assert store_boards(league)
    seconds = time.perf_counter() - started
    store_lists(league)
    return {"seconds": seconds, "boards": StoredBoard.objects.count()}


def first_views(league, *paths):
    """Each page's seconds as the first request of a web process. Each is a fork of one that has just started."""
    application = import_string(settings.WSGI_APPLICATION)
    connection.close()
    if connection.vendor == "postgresql":
        connection.close_pool()

    def view(path, seconds):
        request, statuses, started = RequestFactory(HTTP_HOST="localhost").get(path), [], time.perf_counter()
        b"".join(application(request.environ, lambda status, headers: statuses.append(status)))
        assert statuses == ["200 OK"], (path, statuses)
        seconds.value = time.perf_counter() - started

    def in_a_new_process(path):
        forking = multiprocessing.get_context("fork")
        process = forking.Process(target=view, args=(path, seconds := forking.Value("d")))
        process.start()
        process.join()
        assert process.exitcode == 0, path
        return seconds.value

    return [min(in_a_new_process(path) for _ in range(2)) for path in paths]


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
