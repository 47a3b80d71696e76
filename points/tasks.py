"""Celery tasks. Each is thin, takes ids and plain values, and is safe to run twice."""

import datetime

from league.jobs import job_task
from league.models import Job
from points.rules.change import change_rules
from points.rules.files import read_text
from points.scoring.rebuild import rebuild


@job_task("points.rescore")
def rescore(job: Job) -> None:
    rebuild(job.league, job.user, progress=job.report)


@job_task("points.apply_rules")
def apply_rules(job: Job, text: str, start: str | None) -> None:
    first_day = datetime.date.fromisoformat(start) if start else None
    change_rules(job.league, read_text(text), first_day, job.user, job.report)
