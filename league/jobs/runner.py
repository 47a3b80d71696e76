"""Long work as Celery tasks, each run recorded in a `Job`. docs/server/jobs.md describes it for operators.

A message may be lost or come twice, and a worker may die. So whoever runs a job first takes a claim on it that ends
with their process, and `sweep` sends again whatever is unfinished and unclaimed.
"""

import datetime
import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from celery import Task, current_app, shared_task
from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Q
from django.utils import timezone

from league.core.database import job_locks, waiting
from league.core.database.full_disk import _DISK_IS_FULL, _is_full_disk
from league.core.errors import Refused
from league.models import DailyRun, Job, League, User

# Set, in the environment that its web processes inherit, by a server that runs `league.jobs.scheduler`.
SCHEDULER_FLAG = "CHIPLEADER_SCHEDULER"
# A job that is cut off this often is probably what kills its worker.
MOST_ATTEMPTS = 3
KEPT_FOR = {Job.State.DONE: datetime.timedelta(days=30), Job.State.FAILED: datetime.timedelta(days=90)}
RESEND_EVERY = datetime.timedelta(minutes=1)
_BROKER_SECONDS = 1.0
_UNFINISHED = (Job.State.QUEUED, Job.State.RUNNING)
_READING: set[str] = set()
log = logging.getLogger("chipleader.jobs")


def job_task(name: str, *, reads_only: bool = False) -> Callable[[Callable[..., None]], Task]:
    """Make `work(job, **arguments)` a Celery task. It must be safe to run again after being cut off at any point.

    One that `reads_only` changes no league, and so needn't wait for the jobs before it.
    """
    if reads_only:
        _READING.add(name)

    def decorate(work: Callable[..., None]) -> Task:
        @shared_task(name=name)
        def task(job_id: int) -> None:
            with job_locks.claim(job_id) as got:
                # Read under the claim: an earlier delivery may have finished it by now.
                if got and (job := Job.objects.filter(pk=job_id, task=name, state__in=_UNFINISHED).first()):
                    _attempt(job, work)

        return task

    return decorate


def _attempt(job: Job, work: Callable[..., None]) -> None:
    if job.attempts >= MOST_ATTEMPTS:
        cause = job.error or "The process may be running out of memory."
        _finish(job, Job.State.FAILED, f"It was cut off {job.attempts} times. {cause}")
        return
    job_locks.clear_progress(job.pk)
    job.state, job.attempts, job.started_at, job.resent_at = Job.State.RUNNING, job.attempts + 1, timezone.now(), None
    job.save(update_fields=["state", "attempts", "started_at", "resent_at"])
    try:
        work(job, **job.arguments)
    except Refused as refusal:
        _finish(job, Job.State.FAILED, str(refusal))
    except Exception as error:
        if _is_full_disk(error):
            _finish(job, Job.State.FAILED, _DISK_IS_FULL)
        elif isinstance(error, OperationalError | InterfaceError):
            # The database is restarting or busy. The job stays unfinished, for the sweep to find.
            with suppress(OperationalError, InterfaceError):
                Job.objects.filter(pk=job.pk).update(error=f"The database could not be used: {error}")
        else:
            _finish(job, Job.State.FAILED, f"An unexpected error; the log has more. {type(error).__name__}: {error}")
        raise
    else:
        job.done = job.total
        _finish(job, Job.State.DONE)


def _finish(job: Job, state: str, error: str = "") -> None:
    job.state, job.error, job.finished_at = state, error.replace("\0", ""), timezone.now()
    job.save(update_fields=["state", "error", "finished_at", "done", "total", "outcome", "link"])
    job_locks.clear_progress(job.pk)


def enqueue(task: Task, league: League, title: str, user: User | None = None, **arguments: Any) -> Job:
    """Record a job, and send it once the current transaction commits. `arguments` must be plain JSON."""
    job = Job.objects.create(league=league, user=user, task=task.name, title=title[:200], arguments=arguments)
    transaction.on_commit(lambda: send(job))
    return job


def enqueue_once(task: Task, league: League, title: str, user: User | None = None, **arguments: Any) -> Job:
    """As `enqueue`, unless an unfinished job has the same task and arguments. Then that one is returned."""

    def twin() -> Job | None:
        jobs = Job.objects.filter(league=league, task=task.name, state__in=_UNFINISHED)
        return next((job for job in jobs if job.arguments == arguments), None)

    if job := twin():
        return job
    with transaction.atomic():
        job_locks._lock_queue(league.pk)
        return twin() or enqueue(task, league, title, user, **arguments)


def retry(job: Job) -> bool:
    """Queue a failed job again. False if it is not, or no longer, failed."""
    fresh = {"error": "", "attempts": 0, "done": 0, "finished_at": None, "resent_at": None}
    failed = Job.objects.filter(pk=job.pk, state=Job.State.FAILED)
    if not failed.update(state=Job.State.QUEUED, created_at=timezone.now(), **fresh):
        return False
    transaction.on_commit(lambda: send(job))
    return True


def wait_briefly(job: Job, seconds: float = 0.8) -> Job:
    """Give a short job time to end, so that a page can show its result instead of its progress."""
    deadline = time.monotonic() + seconds
    job.refresh_from_db()
    while not job.is_over and time.monotonic() < deadline:
        time.sleep(0.1)
        job.refresh_from_db()
    return job


def has_broker() -> bool:
    return not settings.CELERY_TASK_ALWAYS_EAGER


def send(job: Job) -> bool:
    """Hand a job to whoever runs it: a worker, the scheduler, or else this thread. False if the broker is away."""
    if has_broker():
        return _publish(job)
    if not os.environ.get(SCHEDULER_FLAG):
        run_here(job)
    return True


def run_here(job: Job) -> None:
    waiting._wait_long()
    if job.task in current_app.tasks:
        current_app.tasks[job.task].apply([job.pk], throw=True)
    else:
        _finish(job, Job.State.FAILED, f"This version has no task named {job.task}.")


def _publish(job: Job) -> bool:
    sent = threading.Event()

    def publish() -> None:
        limits = {"socket_timeout": _BROKER_SECONDS, "socket_connect_timeout": _BROKER_SECONDS, "max_retries": 0}
        try:
            with current_app.connection_for_write(transport_options=limits) as broker:
                current_app.send_task(job.task, [job.pk], connection=broker, retry=False, ignore_result=True)
        except Exception as error:
            log.warning("Job %s stays queued, as the broker could not be reached: %s", job.pk, error)
        else:
            sent.set()

    # Socket timeouts cover neither a hanging name lookup nor several slow steps in a row.
    sender = threading.Thread(target=publish, name="job-sender", daemon=True)
    sender.start()
    sender.join(_BROKER_SECONDS)
    return sent.is_set()


def unclaimed(condition: Q | None = None) -> list[Job]:
    """The unfinished jobs that nobody is working on, oldest first: queued, or cut off."""
    found = []
    for job in Job.objects.filter(condition or Q(), state__in=_UNFINISHED).order_by("pk").defer("arguments"):
        if job.state == Job.State.RUNNING:
            with job_locks.claim(job.pk) as free:
                if not free:
                    continue
        found.append(job)
    return found


def sweep() -> None:
    """Send again the jobs whose message never left, was lost, or went to a worker that died."""
    now = timezone.now()
    for job in unclaimed(Q(resent_at=None) | Q(resent_at__lt=now - RESEND_EVERY)):
        if not send(job):
            return
        Job.objects.filter(pk=job.pk, attempts=job.attempts).update(resent_at=now)


def prune() -> None:
    """Forget old jobs. What they changed stays in the change log."""
    now = timezone.now()
    for state, age in KEPT_FOR.items():
        old = Q(finished_at__lt=now - age) | Q(task__in=_READING, finished_at__lt=now - datetime.timedelta(days=1))
        for pk in Job.objects.filter(old, state=state).values_list("pk", flat=True):
            if Job.objects.filter(pk=pk, state=state).delete()[0]:
                job_locks.remove_files(pk)


def once_a_day(league: League, start: Callable[[League], None]) -> None:
    """Call `start` unless it was called already on the league's own date. It and the record of it commit together."""
    today = league.today()
    if DailyRun.objects.filter(league=league, day__gte=today).exists():
        return
    with transaction.atomic():
        _, first = DailyRun.objects.get_or_create(league=league, defaults={"day": today})
        if first or DailyRun.objects.filter(league=league, day__lt=today).update(day=today):
            start(league)


def _for_each_league(work: Callable[[League], object], failure: str) -> None:
    """One league's fault is logged, with its slug in place of `failure`'s %s, and the others still get their turn.

    `work` may return False to end the round.
    """
    for league in League.objects.all():
        try:
            if work(league) is False:
                return
        except Exception:
            log.exception(failure, league.slug)
