"""Files that take long to make. Each is named after what it was made from, and made once however many ask."""

import hashlib
import shutil
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from celery import Task
from django.conf import settings
from django.http import HttpRequest
from filelock import FileLock

from league.core.database import waiting
from league.core.errors import Refused
from league.jobs import runner
from league.models import Job, League, User

_Writer = Callable[[IO[bytes]], object]
_SECONDS_KEPT = 3600
# Of one kind in one league.
_MOST_KEPT, _MOST_UNFINISHED = 100, 5
_SECONDS_FOR_A_WORKER = 5


class _Crowded(waiting.Busy):
    def __init__(self) -> None:
        super().__init__("Too many files are being made at the moment.")


def _root() -> Path:
    return Path(settings.HOME) / "downloads"


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:32]


def _is_browser(request: HttpRequest) -> bool:
    """A browser can be shown progress. A program that asked for a file expects the file."""
    return "text/html" in request.headers.get("Accept", "")


@dataclass(frozen=True)
class _BuiltFile:
    """Its task takes the name as `file`."""

    league: League
    task_name: str
    name: str

    @classmethod
    def of(cls, job: Job) -> "_BuiltFile":
        return cls(job.league, job.task, job.arguments["file"])

    @property
    def path(self) -> Path:
        return _root() / str(self.league.pk) / self.task_name / self.name

    def build(self, write: _Writer) -> Path:
        """Here and now, unless it is there or another process is at it."""
        if self.path.exists():
            return self.path
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_suffix(".lock")):
            if not self.path.exists():
                _thin(self.path.parent)
                draft = self.path.with_suffix(f".{uuid.uuid4().hex}")
                try:
                    with draft.open("wb") as file:
                        write(file)
                    draft.replace(self.path)
                finally:
                    draft.unlink(missing_ok=True)
        return self.path

    def start(self, task: Task, title: str, user: User | None = None, **arguments: Any) -> Job:
        """Its job, which may be someone else's. A short one is over by the time that this returns."""
        unfinished = Job.objects.filter(league=self.league, task=task.name, finished_at=None)
        if unfinished.exclude(arguments__file=self.name).count() >= _MOST_UNFINISHED:
            raise _Crowded
        job = runner.enqueue_once(task, self.league, title, user, file=self.name, **arguments)
        return runner.wait_briefly(job) if waiting.step_aside() else job

    def to_follow(self, start: Callable[[], Job], write: _Writer, shows_progress: bool) -> Job | None:
        """The job whose progress to show, or None once the file is there."""
        if self.path.exists():
            return None
        try:
            if shows_progress:
                job = start()
                return None if job.state == Job.State.DONE else job
        except _Crowded:
            raise
        except waiting.Busy:
            # SQLite stores no job during an import, which is no reason to hold up a download.
            pass
        self.wait(start, write)
        return None

    def wait(self, start: Callable[[], Job], write: _Writer) -> Path:
        """If no job can be stored or nobody takes it up, the file is made here."""
        if not waiting.step_aside():
            raise _Crowded
        job, deadline = None, time.monotonic() + _SECONDS_FOR_A_WORKER
        with waiting.unless_busy():
            job = start()
        while job and job.state == Job.State.QUEUED and time.monotonic() < deadline:
            time.sleep(0.2)
            job.refresh_from_db()
        if job and job.state == Job.State.FAILED:
            raise Refused(job.error)
        if job and job.state == Job.State.RUNNING:
            # Time for it to take the file's lock, which is what this then waits for.
            time.sleep(0.2)
        return self.build(write)


def _thin(folder: Path) -> None:
    """Visitors can ask for any number of different files."""
    ages = {}
    for path in folder.iterdir():
        with suppress(FileNotFoundError):
            ages[path] = time.time() - path.stat().st_mtime
    finished = sorted((path for path in ages if not path.suffix), key=ages.__getitem__)
    for path in finished[_MOST_KEPT:]:
        path.unlink(missing_ok=True)
        path.with_suffix(".lock").unlink(missing_ok=True)
    for path in (path for path, age in ages.items() if age > _SECONDS_KEPT):
        path.unlink(missing_ok=True)


def _prune() -> None:
    for folder in _root().glob("*/*"):
        _thin(folder)


def _forget_built_files(league_id: int) -> None:
    """They hold names."""
    shutil.rmtree(_root() / str(league_id), ignore_errors=True)
