"""Wires the apps together. Loading the Celery app here binds every shared task to it."""

import gc

from league.config.celery import app as celery_app

# Imports, rescores and rankings make millions of small objects with no cycles. At the default of 700, the collector
# walks them over and over.
gc.set_threshold(50_000, 20)

__all__ = ["celery_app"]
