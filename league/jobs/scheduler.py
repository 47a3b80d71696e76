"""What a worker and beat do, inside `serve`, so that a small league needs neither."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from celery import current_app
from django.db import connections
from django.db.models import Q
from django.utils.module_loading import autodiscover_modules

from league.jobs import runner

_SWEEP, _HEARTBEAT, _BACK_UP = "league.sweep_jobs", "league.heartbeat", "league.back_up"
_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_AFTER_TROUBLE = 5
log = logging.getLogger("chipleader.jobs")


@contextmanager
def scheduling() -> Iterator[None]:
    """Run the scheduler beside the block. Web processes started inside it leave their jobs to it."""
    os.environ[runner.SCHEDULER_FLAG] = "1"
    stop = threading.Event()
    thread = threading.Thread(target=run_forever, args=[stop], name="scheduler", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        # A long job is cut off instead, and starts again with the next server.
        thread.join(_SECONDS_AFTER_TROUBLE)


def run_forever(stop: threading.Event) -> None:
    """Run each entry of beat's schedule at once and then on time, and queued jobs on further threads.

    With a broker, workers and beat do that, and this only sends again what the broker missed.
    """
    os.environ[runner.SCHEDULER_FLAG] = "1"
    autodiscover_modules("tasks")
    schedule = {entry["task"]: entry["schedule"] for entry in current_app.conf.beat_schedule.values()}
    # With no broker there is nothing to sweep: every look finds all that is unfinished.
    own = {name: seconds for name, seconds in schedule.items() if (name == _SWEEP) == runner.has_broker()}
    loops: list[Callable[[], None]] = []
    if not runner.has_broker():
        # Changes are made one at a time, in order. A download waits neither for them nor for one long export.
        reading = Q(task__in=runner._READING)
        loops += [partial(_work, stop, queue) for queue in (~reading, reading, reading)]
        # A backup can take minutes, and so can the others' wait for a large import.
        loops += [partial(_keep_time, stop, {name: own.pop(name)}) for name in (_BACK_UP, _HEARTBEAT)]
    threads = [threading.Thread(target=loop, name="scheduler", daemon=True) for loop in loops]
    for thread in threads:
        thread.start()
    try:
        _keep_time(stop, own)
        for thread in threads:
            thread.join()
    finally:
        os.environ.pop(runner.SCHEDULER_FLAG, None)


def _keep_time(stop: threading.Event, schedule: dict[str, float]) -> None:
    due = dict.fromkeys(schedule, 0.0)
    try:
        while not stop.is_set():
            sound = True
            for name, when in due.items():
                if when <= time.monotonic():
                    sound &= _survive(partial(_run_task, name))
                    due[name] = time.monotonic() + schedule[name]
            stop.wait(_SECONDS_BETWEEN_LOOKS if sound else _SECONDS_AFTER_TROUBLE)
    finally:
        connections.close_all()


def _run_task(name: str) -> None:
    current_app.tasks[name].apply(throw=True)


def _work(stop: threading.Event, queue: Q) -> None:
    try:
        while not stop.is_set():
            sound = _survive(partial(_run_jobs, stop, queue))
            stop.wait(_SECONDS_BETWEEN_LOOKS if sound else _SECONDS_AFTER_TROUBLE)
    finally:
        connections.close_all()


def _run_jobs(stop: threading.Event, queue: Q) -> None:
    for job in runner.unclaimed(queue):
        if not stop.is_set():
            runner.run_here(job)


def _survive(step: Callable[[], None]) -> bool:
    try:
        step()
    except Exception:
        log.exception("A scheduled task failed")
        # After a restart of the database, the next step needs a new connection.
        connections.close_all()
        return False
    return True
