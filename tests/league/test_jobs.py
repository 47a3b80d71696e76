import datetime
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections, transaction
from django.urls import reverse
from django.utils import timezone

from league.changes.writing import writing
from league.core.errors import Refused
from league.jobs import runner
from league.jobs.runner import enqueue, job_task
from league.jobs.scheduler import scheduling
from league.models import DailyRun, Job
from tests.support.leagues import make_league, staff
from tests.support.servers import PATIENCE, wait_until

pytestmark = pytest.mark.django_db(transaction=True)
runs = []
halfway, carry_on = threading.Event(), threading.Event()


@job_task("tests.work")
def work(job, how="well"):
    runs.append(threading.current_thread().name)
    if how == "refuse once" and len(runs) == 1:
        raise Refused("Not <b>today</b>.")
    if how == "crash":
        raise KeyError("seat")
    if how == "slowly":
        with writing(job.league):
            job.report(40, 100)
            halfway.set()
            assert carry_on.wait(PATIENCE)


@pytest.fixture
def league():
    runs.clear()
    halfway.clear()
    carry_on.clear()
    yield make_league()
    carry_on.set()


def stored(league, **details):
    return Job.objects.create(**{"league": league, "task": work.name, "title": "Work", **details})


def state(job):
    job.refresh_from_db()
    return job.state


def test_with_no_broker_and_no_server_a_job_runs_when_its_transaction_commits(league):
    with transaction.atomic():
        job = enqueue(work, league, "Work")
        assert runs == []
    assert (state(job), len(runs)) == ("done", 1)


def test_a_job_of_a_write_that_is_refused_never_runs(league):
    with transaction.atomic():
        enqueue(work, league, "Work")
        transaction.set_rollback(True)
    assert (runs, Job.objects.count()) == ([], 0)


def test_a_running_job_shows_progress_from_inside_its_write_and_is_not_run_again(league):
    job = stored(league, arguments={"how": "slowly"})

    def run():
        work.delay(job.pk)
        connections.close_all()

    with ThreadPoolExecutor() as pool:
        first = pool.submit(run)
        assert halfway.wait(PATIENCE)
        try:
            work.delay(job.pk)
            assert runner.unclaimed() == []
            assert (state(job), job.progress()) == ("running", (40, 100))
        finally:
            carry_on.set()
        first.result()
    work.delay(job.pk)
    assert (state(job), job.progress(), len(runs)) == ("done", (100, 100), 1)


def test_an_unexpected_error_fails_the_job_and_is_not_swallowed(league):
    with pytest.raises(KeyError):
        enqueue(work, league, "Work", how="crash")
    assert (Job.objects.get().state, "KeyError: 'seat'" in Job.objects.get().error) == ("failed", True)


def test_the_sweep_runs_what_was_cut_off_but_gives_up_after_three_attempts(league):
    twice, thrice = stored(league, state="running", attempts=2), stored(league, state="running", attempts=3)
    unknown = stored(league, task="tests.gone")
    runner.sweep()
    assert (state(twice), state(thrice), state(unknown), len(runs)) == ("done", "failed", "failed", 1)
    assert "cut off 3 times" in thrice.error


def test_under_the_scheduler_a_request_does_not_wait_for_its_job(league):
    DailyRun.objects.create(league=league, day=datetime.date.max)
    with scheduling():
        job = enqueue(work, league, "Work", how="slowly")
        assert halfway.wait(PATIENCE)
        assert state(job) == "running"
        carry_on.set()
        wait_until(lambda: state(job) == "done", "the job")
    assert runs == ["scheduler"]


def test_only_old_finished_jobs_are_pruned(league):
    def ago(days):
        return timezone.now() - datetime.timedelta(days)

    for title, ended, days in (("a", "done", 31), ("b", "done", 29), ("c", "failed", 91), ("d", "failed", 31)):
        stored(league, title=title, state=ended, finished_at=ago(days))
    stored(league, title="e")
    runner.prune()
    assert sorted(job.title for job in Job.objects.all()) == ["b", "d", "e"]


def test_a_failed_job_shows_its_error_and_can_be_retried_once(league, client):
    client.force_login(staff(league))
    job = enqueue(work, league, "Work", how="refuse once")
    retry = reverse("admin:league_job_retry", args=[job.pk])
    for page in (reverse("admin:league_job_changelist"), reverse("admin:league_job_change", args=[job.pk])):
        text = client.get(page).text
        assert "Not &lt;b&gt;today&lt;/b&gt;." in text
        assert retry in text
    client.post(retry)
    assert "Only a job that has failed" in client.post(retry, follow=True).text
    assert (state(job), job.error, len(runs)) == ("done", "", 2)


def test_the_page_of_a_job_refreshes_itself_until_the_job_is_over(league, client):
    client.force_login(staff(league))
    pages = [reverse("admin:league_job_change", args=[stored(league, state=s).pk]) for s in ("queued", "done")]
    assert [client.get(page).get("Refresh") for page in pages] == ["2", None]


def test_a_host_sees_only_their_own_jobs_and_nobody_those_of_another_league(league, client):
    host = staff(league, "host")
    own, other = stored(league, user=host, state="failed"), stored(league, state="failed")
    for user, job, status in ((host, own, 200), (host, other, 404), (staff(make_league()), own, 404)):
        client.force_login(user)
        assert client.get(reverse("admin:league_job_change", args=[job.pk])).status_code == status
        if status == 404:
            assert client.post(reverse("admin:league_job_retry", args=[job.pk])).status_code == 404
    assert runs == []
