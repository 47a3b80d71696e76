"""The Celery app: `celery -A league.config worker`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "league.config.settings")

app = Celery("chipleader")
# Without this, any thread but the first would get an app with no settings.
app.set_default()
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
