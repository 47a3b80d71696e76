"""Restoring a backup, all or nothing.

One transaction drops the install's tables, makes them as they were when the backup was taken, loads its rows and
migrates on to this release. Both databases can roll back a change of schema, so a failure leaves what was there.
"""

import shutil
import tempfile
import uuid
import warnings
import zipfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.loader import MigrationLoader

from league.backups import tables
from league.backups.adding import _add_league
from league.backups.checking import read_through, refusing_damage
from league.backups.manifest import UPLOADS, Manifest, read_manifest, table_member
from league.backups.schema import create_tables
from league.core.database.bulk import refresh_statistics
from league.core.errors import Refused
from league.models import League, User

_WORTH_ANALYSING = 1000


def restore(
    path: Path, *, replace: bool = False, dry_run: bool = False, warn: Callable[[str], None] = warnings.warn
) -> Manifest:
    """With `dry_run`, the file is read through and checked, and the install is left alone.

    The backup of one league joins the leagues that are here, and `replace` discards only the one at its address.
    """
    try:
        with ExitStack() as stack:
            with refusing_damage(path):
                archive = stack.enter_context(zipfile.ZipFile(path))
                manifest = read_manifest(archive)
                models = _check(archive, manifest)
            if dry_run:
                return manifest
            if manifest.league and _in_use():
                with refusing_damage(path):
                    _add_league(archive, manifest, replace, warn)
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
    read_through(archive, manifest)
    return models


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
    create_tables(models.values(), manifest.migrations)
    name = "a table"
    try:
        for name, table in manifest.tables.items():
            with refusing_damage(path), archive.open(table_member(name)) as file:
                tables.load_rows(models[name], table.columns, file)
            if table.last_id:
                tables.set_last_id(models[name], table.last_id)
        name = "a table"
        connection.check_constraints()
    except (DataError, IntegrityError) as error:
        raise Refused(f"The database refused a row of {name}, so nothing was restored: {error}") from None
    ContentType.objects.clear_cache()
    call_command("migrate", verbosity=0, interactive=False, no_backup=True)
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
