"""Restoring a backup, all or nothing.

One transaction drops the install's tables, migrates to where the backup was taken, loads its rows and migrates on to
this release. Both databases can roll back a change of schema, so a failure anywhere leaves what was there.
"""

import shutil
import tempfile
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from league.backups import tables
from league.backups.manifest import UPLOADS, Manifest, read_manifest, table_member
from league.core.bulk import refresh_statistics
from league.core.errors import Refused
from league.models import League, User

_WORTH_ANALYSING = 1000
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(AttributeError, LookupError, TypeError, ValueError, ValidationError),
)


def restore(path: Path, *, replace: bool = False, dry_run: bool = False) -> Manifest:
    """With `dry_run`, the file is read through and checked, and the install is left alone."""
    try:
        with ExitStack() as stack:
            with _reading(path):
                archive = stack.enter_context(zipfile.ZipFile(path))
                manifest = read_manifest(archive)
                models = _check(archive, manifest)
            if dry_run:
                return manifest
            if not replace and _in_use():
                raise Refused(
                    "This install already has leagues or logins. Add --replace to discard them for the backup's."
                )
            uploads = Path(settings.MEDIA_ROOT).resolve()
            staging = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".restore-", dir=uploads.parent)))
            _unpack_uploads(archive, manifest, staging / "new")
            with ExitStack() as undo:
                with connection.constraint_checks_disabled(), transaction.atomic():
                    _replace_database(path, archive, manifest, models)
                    _move(uploads, staging / "old", undo)
                    _move(staging / "new", uploads, undo)
                undo.pop_all()
    except OSError as error:
        raise Refused(f"Nothing was restored: {error.filename or path}: {error.strerror or error}.") from None
    refresh_statistics(*(model for model in apps.get_models() if model._base_manager.count() > _WORTH_ANALYSING))
    return manifest


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Refused(f"{path} is damaged or is not a backup ({error}). Nothing was restored.") from None


def _check(archive: zipfile.ZipFile, manifest: Manifest) -> dict[str, tables.Model]:
    """Whatever can be found wrong without the database. Returns the model of each of the backup's tables."""
    loader = MigrationLoader(None)
    if unknown := tables.unknown_migrations(loader, manifest.migrations):
        raise Refused(
            f"{archive.filename} was taken by a newer release ({', '.join(unknown)}). "
            "Upgrade Chip Leader, then restore it."
        )
    models = tables.models_after(loader, manifest.migrations)
    expected = {name: sorted(tables.fields_of(model)) for name, model in models.items()}
    found = {name: sorted(table.columns) for name, table in manifest.tables.items()}
    if odd := sorted(name for name in expected | found if expected.get(name) != found.get(name)):
        raise ValueError(f"these tables don't match its migrations: {', '.join(odd)}")
    for name in manifest.uploads:
        if Path(name).anchor or ".." in Path(name).parts:
            raise ValueError(f"the upload {name} lies outside the uploads folder")
        _count_lines(archive, UPLOADS + name)
    for name, table in manifest.tables.items():
        if (rows := _count_lines(archive, table_member(name))) != table.rows:
            raise ValueError(f"{name} has {rows:,} rows instead of {table.rows:,}")
    return models


def _count_lines(archive: zipfile.ZipFile, member: str) -> int:
    """Reading a member to its end also tests its checksum."""
    with archive.open(member) as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))


def _in_use() -> bool:
    present = connection.introspection.table_names()
    return any(model._meta.db_table in present and model.objects.exists() for model in (League, User))


def _unpack_uploads(archive: zipfile.ZipFile, manifest: Manifest, folder: Path) -> None:
    folder.mkdir()
    for name in manifest.uploads:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with archive.open(UPLOADS + name) as member, (folder / name).open("wb") as file:
            shutil.copyfileobj(member, file)


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    if source.exists():
        source.rename(target)
        undo.callback(target.rename, source)


def _replace_database(
    path: Path, archive: zipfile.ZipFile, manifest: Manifest, models: dict[str, tables.Model]
) -> None:
    _drop_tables()
    executor = MigrationExecutor(connection)
    wanted = tables.nodes(executor.loader, manifest.migrations)
    # Left to plan by itself, the executor would take an earlier migration in the list for an order to go back.
    steps = dict.fromkeys(step for node in wanted for step in executor.loader.graph.forwards_plan(node))
    executor.migrate(wanted, plan=[(executor.loader.graph.nodes[step], False) for step in steps])
    # On PostgreSQL this also defers the foreign keys again, some of which a migration leaves immediate.
    connection.check_constraints()
    name = "a table"
    try:
        for name, table in manifest.tables.items():
            with connection.cursor() as cursor:
                # Whatever a migration put there is in the backup too.
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")
            with _reading(path), archive.open(table_member(name)) as file:
                tables.load_rows(models[name], table.columns, file)
            if table.last_id:
                tables.set_last_id(models[name], table.last_id)
        name = "a table"
        connection.check_constraints()
    except (DataError, IntegrityError) as error:
        raise Refused(f"The database refused a row of {name}, so nothing was restored: {error}") from None
    ContentType.objects.clear_cache()
    call_command("migrate", verbosity=0, interactive=False)
    for league in League.objects.only("pk"):
        # A running server may have cached other figures under the same stamp and revision.
        League.objects.filter(pk=league.pk).update(rules_stamp=uuid.uuid4())


def _drop_tables() -> None:
    """By prefix, which also takes those of a newer release, and leaves other programs' tables alone."""
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs() if app.models))
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for name in connection.introspection.table_names(cursor):
            if name.startswith(prefixes):
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(name)}{cascade}")
