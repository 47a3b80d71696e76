"""Taking a backup while the site runs."""

import io
import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from league.backups import tables
from league.backups.checking import read_through, refusing_damage
from league.backups.league_rows import _LeagueRows
from league.backups.manifest import UPLOADS, Manifest, Table, read_manifest, table_member
from league.backups.schema import applied_migrations
from league.core.database.snapshots import one_moment
from league.core.errors import Refused
from league.models import League

# Whoever read a session from a backup would be logged in as its owner. Boards and open lists are stored again.
_LEFT_EMPTY = {"django_session", "points_storedboard", "points_storedlist"}


def back_up(path: Path, league: League | None = None) -> tuple[Manifest, list[str]]:
    """Write the install, or one league, to `path`, which appears once it has been read back. Returns warnings too."""
    if path.resolve().is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
        raise Refused(f"{path} is inside the uploads folder, which is itself backed up. Choose another place.")
    try:
        with tempfile.TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as folder:
            draft = Path(folder, path.name)
            # It holds contact details and password hashes.
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                outcome = _write_backup(file, league)
                file.flush()
                os.fsync(file.fileno())
            with refusing_damage(path, "It was not kept."), zipfile.ZipFile(draft) as written:
                read_through(written, read_manifest(written))
            draft.replace(path)
    except OSError as error:
        raise Refused(f"The backup could not be written to {path}: {error.strerror or error}.") from None
    return outcome


def _write_backup(file: IO[bytes], league: League | None) -> tuple[Manifest, list[str]]:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive, one_moment():
        return _fill(archive, league)


def missing_uploads(model_classes: Iterable[tables.Model], present: Iterable[str]) -> list[str]:
    """A warning for each file that a record names and that is not among those present."""
    named: set[str] = set()
    for model in model_classes:
        for field in model._meta.local_concrete_fields:
            if isinstance(field, models.FileField):
                named.update(filter(None, model._base_manager.values_list(field.attname, flat=True)))
    return _missing(named, present)


def _missing(named: Iterable[str], present: Iterable[str]) -> list[str]:
    return [f"the uploaded file {name} is missing from {settings.MEDIA_ROOT}" for name in sorted({*named} - {*present})]


def upload_names() -> list[str]:
    root = Path(settings.MEDIA_ROOT)
    return sorted(
        Path(folder, name).relative_to(root).as_posix() for folder, _, names in os.walk(root) for name in names
    )


def _fill(archive: zipfile.ZipFile, league: League | None) -> tuple[Manifest, list[str]]:
    applied = applied_migrations()
    if not applied:
        raise Refused("The database is not set up yet, so there is nothing to back up.")
    loader = MigrationLoader(None)
    if unknown := tables.unknown_migrations(loader, applied):
        raise Refused(f"The database belongs to a newer release ({', '.join(unknown)}). Back it up with that one.")
    manifest = Manifest(timezone.now().isoformat(timespec="seconds"), connection.vendor, applied)
    every, chosen = tables.models_after(loader, applied), None
    # A file is stored before its record, so those that the snapshot names are all there by now.
    uploads = upload_names()
    if league:
        own = _LeagueRows(league.pk, every.values())
        manifest.league, chosen = League.objects.values_list("slug", flat=True).get(pk=league.pk), own.backed_up()
        uploads = sorted({name for _, _, name in own.files()})
    manifest.uploads = [name for name in uploads if _add_upload(archive, name)]
    for name, model in sorted(every.items()):
        member: Any = archive.open(table_member(name), "w", force_zip64=True)
        with io.BufferedWriter(member, 1 << 18) as file:
            rows = 0 if name in _LEFT_EMPTY else tables.dump_rows(model, file, chosen[model] if chosen else None)
        manifest.tables[name] = Table(list(tables.fields_of(model)), rows, tables.last_id(model))
    manifest.write(archive)
    missing = _missing(uploads, manifest.uploads) if league else missing_uploads(every.values(), manifest.uploads)
    return manifest, missing


def _add_upload(archive: zipfile.ZipFile, name: str) -> bool:
    try:
        source = Path(settings.MEDIA_ROOT, name).open("rb")  # noqa: SIM115
    except FileNotFoundError:
        return False
    with source, archive.open(UPLOADS + name, "w", force_zip64=True) as member:
        shutil.copyfileobj(source, member)
    return True
