"""Which migrations a database has had, and making its tables without going through them one by one."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from league.backups.tables import Model


def applied_migrations() -> list[str]:
    """Each as "app.name"."""
    return sorted(map(".".join, MigrationRecorder(connection).applied_migrations()))


def every_migration(loader: MigrationLoader) -> list[str]:
    return sorted(map(".".join, loader.graph.nodes))


@contextmanager
def _keeping_last_ids() -> Iterator[None]:
    """To alter a table, SQLite copies it, and would then give out the ids of its latest deleted rows again."""
    if connection.vendor != "sqlite" or not applied_migrations():
        yield
        return
    with connection.cursor() as cursor:
        given = cursor.execute("SELECT seq, name, seq FROM sqlite_sequence").fetchall()
    yield
    with connection.cursor() as cursor:
        cursor.executemany("UPDATE sqlite_sequence SET seq = %s WHERE name = %s AND seq < %s", given)


def create_tables(models: Collection[Model], migrations: Collection[str]) -> None:
    """Give an empty database the tables that these migrations lead to, and record that it has had them.

    Running them takes ten times as long. The result is the same as long as no migration puts rows into an empty
    database or changes the tables with SQL of its own, which tests/releases/test_upgrade.py checks.
    """
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in models:
            # The table of a many-to-many field is made with the field's model.
            if not model._meta.auto_created:
                editor.create_model(model)
        for name in migrations:
            recorder.record_applied(*name.split("."))
