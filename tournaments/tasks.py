"""Celery tasks for large imports and reminders. Each takes ids and is safe to run twice."""

from celery import shared_task
from django.urls import reverse

from league.access.scope import Scope, scope_in
from league.core.errors import Refused
from league.jobs.runner import _for_each_league, job_task
from league.mail.outbox import sends_email
from league.models import Job
from tournaments.calendar.rota import remind_hosts
from tournaments.imports.apply import staging
from tournaments.imports.apply.undoing import undo_import
from tournaments.models import Import


def _open(job: Job, import_id: int) -> tuple[Import, Scope]:
    record = Import.objects.filter(league=job.league, pk=import_id).first()
    scope = scope_in(job.user, job.league) if job.user else None
    if record is None or scope is None:
        raise Refused("The import was discarded, or whoever started it no longer works in this league.")
    job.link = reverse("admin:tournaments_import_change", args=[record.pk])
    return record, scope


@job_task("tournaments.preview_import")
def preview_import(job: Job, import_id: int) -> None:
    record, scope = _open(job, import_id)
    if record.state == Import.State.DRAFT:
        job.outcome = staging.preview(record, scope, job.report).summary()


@job_task("tournaments.apply_import")
def apply_import(job: Job, import_id: int, previewed: str) -> None:
    record, scope = _open(job, import_id)
    if record.state == Import.State.DRAFT:
        staging.apply(record, scope, previewed, job.report)
    job.outcome = record.summary


@job_task("tournaments.undo_import")
def take_back_import(job: Job, import_id: int) -> None:
    record, scope = _open(job, import_id)
    if record.state == Import.State.APPLIED:
        job.outcome = " ".join(undo_import(record, scope.user, scope.venue_ids, job.report))


@shared_task(name="tournaments.remind_hosts")
def remind_hosts_of_results() -> None:
    if sends_email():
        _for_each_league(remind_hosts, "The hosts of %s could not be reminded")
