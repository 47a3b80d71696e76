"""The jobs' own housekeeping, and the outbox. `CELERY_BEAT_SCHEDULE` says how often each runs."""

from celery import shared_task

from league.jobs import runner
from league.mail import outbox, sending

sweep_jobs = shared_task(name="league.sweep_jobs")(runner.sweep)
prune_jobs = shared_task(name="league.prune_jobs")(runner.prune)
send_email = shared_task(name="league.send_email")(sending._on_schedule)
prune_email = shared_task(name="league.prune_email")(outbox._prune)
