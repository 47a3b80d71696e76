"""Wires the apps together. Loading the Celery app here binds every shared task to it."""

from league.config.celery import app as celery_app

__all__ = ["celery_app"]
