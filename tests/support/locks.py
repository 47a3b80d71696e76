"""Someone else's long write, for tests marked `django_db(transaction=True)`."""

import threading
from contextlib import contextmanager

from django.db import connections

from league.changes.writing import writing
from league.models import League


def locked(league):
    """Another connection holds the league's lock, as an import does."""
    return held_elsewhere(lambda: writing(League.objects.get(pk=league.pk)))


@contextmanager
def held_elsewhere(lock):
    holding, done = threading.Event(), threading.Event()

    def hold():
        try:
            with lock():
                holding.set()
                done.wait(180)
        finally:
            connections.close_all()

    holder = threading.Thread(target=hold)
    holder.start()
    try:
        assert holding.wait(180)
        yield
    finally:
        done.set()
        holder.join()
