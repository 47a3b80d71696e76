"""The jobs' own housekeeping. `CELERY_BEAT_SCHEDULE` says how often each runs."""

from celery import shared_task

from league.jobs import runner

sweep_jobs = shared_task(name="league.sweep_jobs")(runner.sweep)
prune_jobs = shared_task(name="league.prune_jobs")(runner.prune)
