"""Reading and writing many rows without building a model instance for each."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import connection, models

T = TypeVar("T")
# Well below the number of parameters that either database takes in one statement.
IDS_PER_QUERY = 500


def batches(items: Iterable[T], size: int = IDS_PER_QUERY) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def insert_rows(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert values as the database holds them (figures in units). Call it inside a transaction."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", list(rows))


def raw_rows(queryset: models.QuerySet[Any, Any], *columns: str) -> Iterator[tuple[Any, ...]]:
    """Like `values_list`, from one statement, without the fields' conversions (figures stay in units)."""
    try:
        sql, parameters = queryset.values_list(*columns).query.sql_with_params()
    except EmptyResultSet:
        return
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        while rows := cursor.fetchmany(5000):
            yield from rows


def refresh_statistics(*model_classes: type[models.Model]) -> None:
    """After a bulk load, have the query planner look again: it still takes the tables for what they were."""
    # Skipping a table that another transaction has analysed keeps two large imports from waiting for each other.
    command = "ANALYZE (SKIP_LOCKED)" if connection.vendor == "postgresql" else "ANALYZE"
    with connection.cursor() as cursor:
        for model in model_classes:
            cursor.execute(f"{command} {connection.ops.quote_name(model._meta.db_table)}")
