"""The jobs' own housekeeping. `CELERY_BEAT_SCHEDULE` says how often each runs."""

from celery import shared_task

from league import jobs

sweep_jobs = shared_task(name="league.sweep_jobs")(jobs.sweep)
prune_jobs = shared_task(name="league.prune_jobs")(jobs.prune)
