"""Closing with a real Redis, real workers, beat and `serve`, all on the test's own database."""

import datetime
import signal
import zoneinfo
from contextlib import contextmanager

import pytest
from celery import current_app
from django.conf import settings as product
from django.db import connection, connections

from league.core.database import job_locks
from league.jobs import runner
from league.models import AuditEntry, DailyRun, Job
from points.finals.closing import close_through
from points.finals.lists import qualifiers
from points.models import FinalPeriod, FrozenPlace, FrozenWins
from points.tasks import close_period, start_daily_work
from tests.support.leagues import adjust, day, make_league, play
from tests.support.servers import redis_server, shared_install, wait_until

pytestmark = pytest.mark.django_db(transaction=True)
KEY = "championship"
RULES = 'extends = "wins-league"\n[finals.championship]\nwin_cap = 2'
ONE_CORRECT_LIST = {"periods": 1, "logged": 1, "seats": [("Ann", 15_500), ("Bob", 15_000)], "carried": [0, 1]}
# Stops a worker at the worst moment: its seats are written, and neither its rollovers nor its commit.
STALLING_WORKER = """
import sys, time, django
from league.config.celery import app
django.setup()
from points.finals import closing

def stall(parts, freeze=closing._freeze):
    freeze(parts)
    print("half written", file=sys.__stdout__, flush=True)
    time.sleep(600)

closing._freeze = stall
app.worker_main(["worker", "--pool", "solo", "--without-gossip", "--without-mingle"])
"""


@pytest.fixture
def league():
    league = make_league(RULES)
    play(league, "2024-04-07", "Ann", "Bob", "Cy", players=9)
    adjust(league, "2024-04-08", "Ann", wins=2)
    return league


@pytest.fixture
def redis(settings, monkeypatch):
    """A broker, to which this process sends its jobs."""
    with redis_server() as server:
        monkeypatch.setenv("CELERY_BROKER_URL", server.url)
        settings.CELERY_TASK_ALWAYS_EAGER = False
        assert current_app.conf.broker_url == server.url
        yield server


@contextmanager
def workers(redis, count):
    started = [shared_install(product.HOME, redis.url).worker().launch() for _ in range(count)]
    try:
        yield [worker.start() for worker in started]
    finally:
        for worker in started:
            worker.kill()


def closing_job(league):
    return Job.objects.create(league=league, task=close_period.name, arguments={"key": KEY, "day": "2024-04-30"})


def wait_for(*queued):
    unfinished = Job.objects.filter(pk__in=[job.pk for job in queued], state__in=["queued", "running"])
    wait_until(lambda: not unfinished.exists(), "the jobs to end")
    for job in queued:
        job.refresh_from_db()
        assert (job.state, job.error) == ("done", "")


def stored():
    first = FinalPeriod.objects.filter(end="2024-04-30", state="closed")
    seats = FrozenPlace.objects.filter(period__in=first).values_list("player__name", "stack")
    return {
        "periods": first.count(),
        "logged": AuditEntry.objects.filter(action="closed", subject__contains="April 2024").count(),
        "seats": sorted(seats),
        "carried": sorted(FrozenWins.objects.filter(period__in=first).values_list("carried_out", flat=True)),
    }


def is_claimed(job):
    with job_locks.claim(job.pk) as free:
        return not free


@pytest.mark.processes
def test_a_task_delivered_twice_ends_in_one_list(league, redis):
    job = closing_job(league)
    with workers(redis, 2) as both:
        for _ in range(2):
            wait_until(lambda: runner.send(job), "the broker to take the job")
        wait_until(lambda: sum(one.output.count("succeeded in") for one in both) >= 2, "both deliveries to end")
    wait_for(job)
    assert (stored(), job.attempts) == (ONE_CORRECT_LIST, 1)


@pytest.mark.processes
def test_two_workers_closing_the_same_period_end_in_one_list(league, redis):
    first, second = closing_job(league), closing_job(league)
    with workers(redis, 2) as both:
        # Holding the league's lock keeps both at work until each has its job, so that they truly overlap.
        holder = connections.create_connection("default")
        with holder.cursor() as cursor:
            cursor.execute("BEGIN")
            cursor.execute("UPDATE league_league SET revision = revision")
            for job in (first, second):
                wait_until(lambda job=job: runner.send(job), "the broker to take the job")
            wait_until(lambda: all("received" in one.output for one in both), "each worker to take one")
            if connection.vendor == "postgresql":
                wait_until(lambda: Job.objects.filter(state="running").count() == 2, "both to start")
            cursor.execute("COMMIT")
        holder.close()
        wait_for(first, second)
    assert stored() == ONE_CORRECT_LIST
    assert sorted([first.outcome, second.outcome]) == [
        "Closed Championship, January to April 2024.",
        "It was closed already.",
    ]


@pytest.mark.processes
def test_a_worker_killed_mid_task_leaves_nothing_and_its_successor_one_list(league, redis):
    job = closing_job(league)
    wait_until(lambda: runner.send(job), "the broker to take the job")
    install = shared_install(product.HOME, redis.url)
    with install.process("-c", STALLING_WORKER, ready=lambda worker: "half written" in worker.output) as doomed:
        assert is_claimed(job)
        doomed.kill()
    assert stored() == {"periods": 0, "logged": 0, "seats": [], "carried": []}
    wait_until(runner.unclaimed, "the claim to end with its worker")
    with workers(redis, 1):
        runner.sweep()
        wait_for(job)
    assert (stored(), job.attempts) == (ONE_CORRECT_LIST, 2)


@pytest.mark.processes
def test_with_the_broker_frozen_or_down_a_result_is_saved_and_its_job_runs_later(league, redis):
    list(close_through(league, KEY, day("2024-04-30")))
    with shared_install(product.HOME, redis.url).beat(), workers(redis, 1):
        redis.signal(signal.SIGSTOP)
        play(league, "2024-04-14", "Di", players=9)
        redis.kill()
        play(league, "2024-04-21", "Ed", players=9)
        queued = list(Job.objects.filter(state="queued", task="points.review_lists"))
        assert len(queued) >= 2
        redis.start()
        wait_for(*queued)
    assert FinalPeriod.objects.get(end="2024-04-30").differences == 2


@pytest.mark.processes
def test_with_no_broker_serve_catches_up_on_due_periods_by_itself(league):
    with shared_install(product.HOME).serve("--workers", 1):
        wait_for(wait_until(Job.objects.filter(task="points.close_due").first, "the daily closing"))
    assert stored() == ONE_CORRECT_LIST
    assert qualifiers(league, KEY, league.today() - datetime.timedelta(days=130)).closed
    assert not qualifiers(league, KEY).closed


def test_the_daily_work_runs_once_on_each_leagues_own_date(league):
    # These two zones are never on the same date.
    behind, ahead = (make_league(RULES, time_zone=zone) for zone in ("Pacific/Pago_Pago", "Pacific/Kiritimati"))
    for one in (behind, ahead):
        play(one, "2024-04-07", "Ann", players=9)
        DailyRun.objects.create(league=one, day=datetime.datetime.now(zoneinfo.ZoneInfo(behind.time_zone)).date())
    for _ in range(2):
        start_daily_work.delay()
    closings = Job.objects.filter(task="points.close_due", state="done").order_by("league")
    assert [(job.league, job.arguments["today"]) for job in closings] == [
        (one, str(one.today())) for one in (league, ahead)
    ]
    assert not behind.final_periods.exists()
