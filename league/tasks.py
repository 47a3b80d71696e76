"""The jobs' own housekeeping, and the outbox. `CELERY_BEAT_SCHEDULE` says how often each runs."""

from celery import shared_task

from league.jobs import built_files, runner
from league.mail import outbox, sending
from league.web import kept_uploads

sweep_jobs = shared_task(name="league.sweep_jobs")(runner.sweep)
send_email = shared_task(name="league.send_email")(sending._on_schedule)
prune_email = shared_task(name="league.prune_email")(outbox._prune)


@shared_task(name="league.prune_jobs")
def prune_jobs() -> None:
    built_files._prune()
    kept_uploads._forget_old()
    runner.prune()
