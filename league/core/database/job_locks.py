"""Locks on jobs that end with the process that holds them, and progress that shows through an open transaction.

PostgreSQL has advisory locks and lets a second connection write. SQLite has neither, but all its processes share
one machine, so there both are small files in the install's home.
"""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, Error, connection, connections
from filelock import FileLock, Timeout

# The first half of each advisory lock's key, to keep clear of other programs on the same database.
_JOBS = 0x43686970
_KEYS = 2**31


@contextmanager
def claim(job_id: int) -> Iterator[bool]:
    """Whether this thread got the job. It never waits."""
    with (_advisory_lock if connection.vendor == "postgresql" else _file_lock)(job_id) as got:
        yield got


@contextmanager
def _advisory_lock(job_id: int) -> Iterator[bool]:
    # On the connection that does the work, so that the lock and any open transaction are lost together.
    key = [_JOBS, job_id % _KEYS]
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s, %s)", key)
        got = cursor.fetchone()[0]
    try:
        yield got
    finally:
        if got:
            with suppress(Error), connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s, %s)", key)


def _lock_queue(league_id: int) -> None:
    """Until the transaction ends. On SQLite the transaction is the lock."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s, %s)", [_JOBS + 1, league_id % _KEYS])


@contextmanager
def _file_lock(job_id: int) -> Iterator[bool]:
    lock = FileLock(_file(job_id, "lock"), blocking=False)
    with ExitStack() as held:
        with suppress(Timeout):
            held.enter_context(lock)
        yield lock.is_locked


def publish_progress(job_id: int, done: int, total: int) -> None:
    if connection.vendor != "postgresql":
        draft = _file(job_id, "draft")
        draft.write_text(json.dumps([done, total]))
        os.replace(draft, _file(job_id, "progress"))
        return
    # Skipping a locked row, as the lock may be the job's own.
    row = "SELECT id FROM league_job WHERE id = %s FOR NO KEY UPDATE SKIP LOCKED"
    with suppress(Error), closing(connections.create_connection(DEFAULT_DB_ALIAS)) as beside, beside.cursor() as cursor:
        cursor.execute(f"UPDATE league_job SET done = %s, total = %s WHERE id IN ({row})", [done, total, job_id])


def published_progress(job_id: int) -> tuple[int, int] | None:
    """None where the job's row has the latest."""
    try:
        done, total = json.loads(_file(job_id, "progress").read_text())
    except (OSError, ValueError):
        return None
    return done, total


def clear_progress(job_id: int) -> None:
    _file(job_id, "progress").unlink(missing_ok=True)


def remove_files(job_id: int) -> None:
    """Only for a job that no longer exists: a lock file that is replaced while in use locks nothing."""
    for kind in ("lock", "progress", "draft"):
        _file(job_id, kind).unlink(missing_ok=True)


def _file(job_id: int, kind: str) -> Path:
    folder = Path(settings.HOME) / "jobs"
    folder.mkdir(exist_ok=True)
    return folder / f"{job_id}.{kind}"
