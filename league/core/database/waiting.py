"""How long a web request waits for a lock, and on which thread. Outside a request, a write waits as long as it takes.

A web process has threads for working and further threads for waiting. A request that is about to wait steps aside,
which lets another request work in its place. If there is no room to wait, it gives up almost at once.
"""

import re
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from django.conf import settings
from django.db import Error, OperationalError, connection

from league.core.database.full_disk import _is_full_disk

_A_MOMENT = 0.02
_STUCK_AFTER_SECONDS = 10
_MAY_WAIT = re.compile(r"\s*(INSERT|UPDATE|DELETE|BEGIN IMMEDIATE)", re.IGNORECASE)
_LOCKS_A_LEAGUE = 'UPDATE "league_league" '
# SQLITE_BUSY, and PostgreSQL's lock_not_available and query_canceled.
_SQLITE_BUSY, _TIMED_OUT = 5, ("55P03", "57014")


class Busy(Exception):
    """The request gave up waiting before it had changed anything, so it may be sent again."""

    def __init__(self, reason: str = "Another change, such as a large import, is still being stored.") -> None:
        super().__init__(reason)


class _Threads:
    def __init__(self) -> None:
        self.working = threading.Semaphore(settings.WORKING_THREADS) if settings.WORKING_THREADS else None
        self.waiting, self.lock = 0, threading.Lock()
        self.last_started = time.monotonic()

    def start_work(self) -> None:
        """On a frozen database no work ever ends. Queueing behind it would leave no thread for /healthz."""
        while self.working and not self.working.acquire(timeout=0.5):
            if time.monotonic() - self.last_started > _STUCK_AFTER_SECONDS:
                raise Busy("The server is still working on earlier requests.")
        self.last_started = time.monotonic()


@dataclass
class _Request:
    is_aside: bool = False
    # Once part of its work is stored it could not be sent again, and so it has to see the rest through.
    has_stored: bool = False
    in_a_hurry: bool = False
    has_set_timeout: bool = False
    to_undo: list[Callable[[], object]] = field(default_factory=list)

    def note_stored(self) -> None:
        self.has_stored = True

    def patience(self) -> float | None:
        """In seconds. None is the database's own long wait."""
        if self.in_a_hurry:
            return _A_MOMENT
        has_room = step_aside(to_write=True)
        return None if self.has_stored else settings.LOCK_WAIT_SECONDS if has_room else _A_MOMENT


_threads = _Threads()
_request: ContextVar[_Request | None] = ContextVar("waiting_request", default=None)
_turns: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()


@contextmanager
def _as_request() -> Iterator[None]:
    _threads.start_work()
    request = _Request()
    token = _request.set(request)
    try:
        with connection.execute_wrapper(_with_deadline):
            yield
    finally:
        _request.reset(token)
        if request.is_aside:
            with _threads.lock:
                _threads.waiting -= 1
        elif _threads.working:
            _threads.working.release()
        if request.has_set_timeout:
            # The connection goes back to a pool. If it is broken, the pool drops it.
            with suppress(Error), connection.cursor() as cursor:
                cursor.execute("RESET lock_timeout")


def step_aside(to_write: bool = False) -> bool:
    """Call it before a wait. False if too many are waiting already. Readers always leave some room for writers."""
    request = _request.get()
    if request is None or request.is_aside:
        return True
    with _threads.lock:
        if _threads.waiting >= settings.WAITING_THREADS * (1 if to_write else 0.6):
            return False
        _threads.waiting += 1
    request.is_aside = True
    if _threads.working:
        _threads.working.release()
    return True


def _with_deadline(execute: Callable[..., Any], sql: Any, *rest: Any) -> Any:
    request = _request.get()
    if request is None or not (isinstance(sql, str) and _MAY_WAIT.match(sql)):
        return execute(sql, *rest)
    on_sqlite, locks_a_league = connection.vendor == "sqlite", sql.startswith(_LOCKS_A_LEAGUE)
    seconds = request.patience()
    try:
        with _sqlite_waiting(seconds) if on_sqlite else _postgresql_waiting(request, seconds, locks_a_league):
            result = execute(sql, *rest)
    except OperationalError as error:
        cause = error.__cause__
        is_locked = getattr(cause, "sqlite_errorcode", 0) & 0xFF == _SQLITE_BUSY
        if seconds and (is_locked or getattr(cause, "sqlstate", "") in _TIMED_OUT):
            raise Busy from error
        raise
    # On PostgreSQL a login or a draft can be stored while a league is locked, and says nothing about the wait ahead.
    if not request.in_a_hurry and (locks_a_league or (on_sqlite and not sql.startswith("BEGIN"))):
        connection.on_commit(request.note_stored)
    return result


@contextmanager
def _sqlite_waiting(seconds: float | None) -> Iterator[None]:
    sqlite, usual = connection.connection, connection.settings_dict["OPTIONS"]["timeout"]
    sqlite.execute(f"PRAGMA busy_timeout = {round(1000 * (seconds or usual))}")
    try:
        yield
    finally:
        sqlite.execute(f"PRAGMA busy_timeout = {round(1000 * usual)}")


@contextmanager
def _postgresql_waiting(request: _Request, seconds: float | None, locks_a_league: bool) -> Iterator[None]:
    # Set each time, as a rollback takes it back. Second in line for a row, a request would wait twice as long as the
    # lock_timeout, so the league's own lock has a limit on the whole statement.
    limit, in_line = round(1000 * (seconds or 0)), locks_a_league and seconds and seconds > _A_MOMENT
    request.has_set_timeout = True
    with connection.cursor() as cursor:
        cursor.execute(f"SET lock_timeout = {limit}")
        if in_line and connection.in_atomic_block:
            cursor.execute(f"SET LOCAL statement_timeout = {limit}")
        yield
        if in_line and connection.in_atomic_block:
            cursor.execute("SET LOCAL statement_timeout TO DEFAULT")


@contextmanager
def unless_busy() -> Iterator[None]:
    """For a write that a page can do without. If the lock is taken or the disk is full, the rest is skipped."""
    request = _request.get() or _Request()
    before, request.in_a_hurry = request.in_a_hurry, True
    try:
        yield
    except Exception as error:
        if not (isinstance(error, Busy) or _is_full_disk(error)):
            raise
    finally:
        request.in_a_hurry = before


def undo_if_busy(undo: Callable[[], object]) -> None:
    """For what a request stores ahead of its change, and would store again when it is sent again."""
    if request := _request.get():
        request.to_undo.append(undo)


def _undo() -> None:
    request = _request.get()
    while request and request.to_undo:
        with unless_busy():
            request.to_undo.pop()()


def _has_stored() -> bool:
    request = _request.get()
    return bool(request and request.has_stored)


def _wait_long() -> None:
    """For a job that has to run inside the request that started it."""
    if request := _request.get():
        request.note_stored()


@contextmanager
def in_turn(key: Hashable) -> Iterator[None]:
    """One thread of this process at a time for each key, so that the first can build what the others then find."""
    with _threads.lock:
        turn = _turns.setdefault(key, threading.RLock())
    if not turn.acquire(blocking=False):
        step_aside()
        turn.acquire()
    try:
        yield
    finally:
        turn.release()


class Pauses:
    """For work that is many short writes in a row. Call it between them."""

    # SQLite has no queue: a waiting writer looks again every tenth of a second.
    _WORK, _PAUSE = 0.5, 0.12

    def __init__(self) -> None:
        self._since = time.monotonic()

    def __call__(self) -> None:
        if time.monotonic() - self._since >= self._WORK and not connection.in_atomic_block:
            time.sleep(self._PAUSE)
            self._since = time.monotonic()
