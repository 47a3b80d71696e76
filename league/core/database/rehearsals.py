"""Trying a long change on a copy of the database, so that nobody waits for what will only be rolled back."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction


@contextmanager
def _on_a_copy() -> Iterator[None]:
    """This thread's queries go to a copy, which is thrown away afterward, or when the process dies.

    Inside a transaction there is no copy, so the block must still roll back what it writes.
    """
    if connection.in_atomic_block:
        yield
        return
    with _temporary_tables() if connection.vendor == "postgresql" else _temporary_database():
        yield


@contextmanager
def _temporary_database() -> Iterator[None]:
    real = connections[DEFAULT_DB_ALIAS]
    with closing(real.copy()) as copy:
        # With no name, SQLite keeps it in a file that has no name either.
        copy.settings_dict["NAME"] = "file:"
        real.ensure_connection()
        copy.ensure_connection()
        real.connection.backup(copy.connection)
        connections[DEFAULT_DB_ALIAS] = copy
        try:
            yield
        finally:
            connections[DEFAULT_DB_ALIAS] = real


@contextmanager
def _temporary_tables() -> Iterator[None]:
    """A temporary table hides the real one of the same name."""
    models = [model._meta for model in apps.get_models(include_auto_created=True)]
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        cursor.execute("SELECT quote_ident(current_schema())")
        schema, stored = cursor.fetchone()[0], connection.introspection.table_names(cursor)
        for name, key in {model.db_table: model.auto_field for model in models if model.db_table in stored}.items():
            table = connection.ops.quote_name(name)
            cursor.execute(f"CREATE TEMPORARY TABLE {table} (LIKE {schema}.{table} INCLUDING ALL)")
            cursor.execute(f"INSERT INTO pg_temp.{table} SELECT * FROM {schema}.{table}")
            if key:
                sequence = f"pg_get_serial_sequence('pg_temp.{table}', '{key.column}')"
                cursor.execute(f"SELECT setval({sequence}, max({key.column})) FROM pg_temp.{table}")
            cursor.execute(f"ANALYZE pg_temp.{table}")
        yield
        transaction.set_rollback(True)
