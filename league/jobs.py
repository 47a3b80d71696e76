"""Long work as Celery tasks, each run recorded in a `Job`."""

from collections.abc import Callable
from typing import Any

from celery import Task, shared_task
from django.db import transaction

from league.models import Job, League, User
from league.refusal import Refused


def job_task(name: str) -> Callable[[Callable[..., None]], Task]:
    """Make `work(job, **arguments)` a Celery task. It must be safe to run twice."""

    def decorate(work: Callable[..., None]) -> Task:
        @shared_task(name=name)
        def task(job_id: int) -> None:
            job = Job.objects.get(pk=job_id)
            try:
                work(job, **job.arguments)
            except Refused as refusal:
                job.state, job.error = Job.State.FAILED, str(refusal)
            else:
                job.state = Job.State.DONE
            job.save(update_fields=["state", "error"])

        return task

    return decorate


def enqueue(task: Task, league: League, title: str, user: User | None = None, **arguments: Any) -> Job:
    """Record a job, and send it once the current transaction commits. `arguments` must be plain JSON."""
    job = Job.objects.create(league=league, user=user, task=task.name, title=title, arguments=arguments)
    transaction.on_commit(lambda: task.delay(job.pk))
    return job
