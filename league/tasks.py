"""Housekeeping and the outbox, which run as often as `CELERY_BEAT_SCHEDULE` says, and a league's backup."""

from celery import shared_task
from django.core.management import call_command
from django.urls import reverse

from league.backups.automatic import back_up_daily
from league.backups.backup import _write_backup
from league.jobs import built_files, runner
from league.mail import outbox, sending
from league.models import Job
from league.web import health, kept_uploads

sweep_jobs = shared_task(name="league.sweep_jobs")(runner.sweep)
send_email = shared_task(name="league.send_email")(sending._on_schedule)
prune_email = shared_task(name="league.prune_email")(outbox._prune)
back_up = shared_task(name="league.back_up")(back_up_daily)


@shared_task(name="league.heartbeat")
def heartbeat() -> None:
    health._heartbeat().touch()


@shared_task(name="league.clear_logins")
def clear_logins() -> None:
    call_command("clearsessions")


@shared_task(name="league.prune_jobs")
def prune_jobs() -> None:
    built_files._prune()
    kept_uploads._forget_old()
    runner.prune()


@runner.job_task("league.back_up_league", reads_only=True)
def back_up_league(job: Job, file: str) -> None:
    built_files._BuiltFile.of(job).build(lambda out: _write_backup(out, job.league))
    job.link = f"{reverse('admin:league_league_leave')}?job={job.pk}"
    job.outcome = "The backup is ready. It is kept for an hour."
