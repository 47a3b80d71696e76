import time

from django.conf import settings
from django.db import models

from league.core.database import job_locks
from league.models.leagues import League

_SECONDS_BETWEEN_REPORTS = 0.5


class Job(models.Model):
    """A piece of long work. The row is the truth; the broker only carries its id. `league.jobs.runner` runs it."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    league = models.ForeignKey(League, models.CASCADE, related_name="jobs")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    task = models.CharField(max_length=100)
    title = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State.choices, default=State.QUEUED, db_index=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    error = models.TextField(blank=True)
    # The work may set these two, for the job's page: what it did, and the admin page that shows the result.
    outcome = models.TextField(blank=True)
    link = models.TextField(blank=True)
    attempts = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField("queued", auto_now_add=True)
    resent_at = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    _reported_at = float("-inf")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    @property
    def is_over(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED)

    def report(self, done: int, total: int) -> None:
        """Show progress to other processes, even from inside a write. It is cheap to call often."""
        self.done, self.total = done, total
        if time.monotonic() - self._reported_at >= _SECONDS_BETWEEN_REPORTS:
            job_locks.publish_progress(self.pk, done, total)
            self._reported_at = time.monotonic()

    def progress(self) -> tuple[int, int]:
        """How much is done, and of what total (0 if unknown). While the job runs, `done` alone may lag."""
        published = job_locks.published_progress(self.pk) if self.state == self.State.RUNNING else None
        return published or (self.done, self.total)


class DailyRun(models.Model):
    """The last day, in the league's time zone, on which its daily work was started."""

    league = models.OneToOneField(League, models.CASCADE, related_name="+")
    day = models.DateField()

    def __str__(self) -> str:
        return f"{self.league} on {self.day}"
