"""Any model's rows as JSON lines that mean the same on both databases.

The models are those that the migrations describe, not today's classes, so a release reads what an earlier one wrote.
"""

import base64
import datetime
import json
import threading
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from typing import IO, Any
from uuid import UUID

from cachetools import LRUCache, cached
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.utils.duration import duration_iso_string

from league.core.database.bulk import insert_rows

Model = type[models.Model]
_BYTES_PER_BATCH = 1_000_000
_STORED_AS_WRITTEN = (models.IntegerField, models.CharField, models.TextField, models.BooleanField)


def unknown_migrations(loader: MigrationLoader, names: Collection[str]) -> list[str]:
    known = {*loader.disk_migrations, *(key for squashed in loader.replacements.values() for key in squashed.replaces)}
    return sorted(set(names) - set(map(".".join, known)))


def nodes(loader: MigrationLoader, names: Collection[str]) -> list[tuple[str, str]]:
    return sorted(key for key in loader.graph.nodes if ".".join(key) in names)


@cached(LRUCache(2), key=lambda loader, names: frozenset(names), lock=threading.Lock())
def models_after(loader: MigrationLoader, names: Collection[str]) -> dict[str, Model]:
    """Each table's model as it is once these migrations have run."""
    state = loader.graph.make_state(nodes(loader, names), real_apps=loader.unmigrated_apps)
    found = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in found if model._meta.managed and not model._meta.proxy}


def fields_of(model: Model) -> dict[str, Any]:
    """By column."""
    return {str(field.column): field for field in model._meta.local_concrete_fields if not field.generated}


def dump_rows(model: Model, file: IO[bytes], only: Iterable[models.Model] | None = None) -> int:
    fields, chosen = fields_of(model).values(), model._base_manager.all() if only is None else only
    names, bulky = [field.attname for field in fields], any(isinstance(field, models.BinaryField) for field in fields)
    rows: Iterable[Any]
    if isinstance(chosen, models.QuerySet):
        rows = chosen.order_by("pk").values_list(*names).iterator(chunk_size=1 if bulky else 1000)
    else:
        rows = ([getattr(record, name) for name in names] for record in chosen)
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    count = 0
    for row in rows:
        file.write(f"{encode(row)}\n".encode())
        count += 1
    return count


def load_rows(model: Model, columns: list[str], file: IO[bytes]) -> int:
    fields = fields_of(model)
    readers = [(at, read) for at, column in enumerate(columns) if (read := _reader(fields[column]))]
    count = 0
    while lines := file.readlines(_BYTES_PER_BATCH):
        rows = json.loads(b"[" + b",".join(lines) + b"]")
        for row in rows:
            for at, read in readers:
                row[at] = read(row[at])
        insert_rows(model, columns, rows)
        count += len(rows)
    return count


def last_id(model: Model) -> int:
    if not isinstance(model._meta.pk, models.AutoField):
        return 0
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", _sequence(model))
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        given = cursor.fetchone()[0]
    return max(given or 0, model._base_manager.aggregate(last=models.Max("pk"))["last"] or 0)


def set_last_id(model: Model, value: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*_sequence(model), value])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [model._meta.db_table, value])


def _sequence(model: Model) -> list[str]:
    return [connection.ops.quote_name(model._meta.db_table), str(model._meta.pk.column)]


def _as_text(value: object) -> str:
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return duration_iso_string(value)
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, Decimal | UUID):
        return str(value)
    raise TypeError(f"A backup can't hold a {type(value).__name__}.")


def _reader(field: Any) -> Callable[[Any], Any] | None:
    """From a JSON value to what the database takes, or None where they are the same."""
    while field.is_relation:
        field = field.target_field
    if isinstance(field, _STORED_AS_WRITTEN):
        return None
    if isinstance(field, models.JSONField) and not field.null:
        # Here None is JSON's null, which saving would turn into SQL's.
        return lambda value: field.get_db_prep_value(value, connection)
    return lambda value: None if value is None else field.get_db_prep_save(field.to_python(value), connection)
