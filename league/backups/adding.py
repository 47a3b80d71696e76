"""Restoring the backup of one league beside what an install already holds.

Rows keep their ids, because links, game-night steps and the change log name them. An install never gives an id out
twice, so a league always fits back into the one that it came from. Only logins can be given new ids.
"""

import json
import uuid
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import count

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, connection, transaction
from django.db.models import Case, F, Q, When
from django.db.models.fields import BigIntegerField

from league.backups import tables
from league.backups.league_rows import _current_models, _LeagueRows
from league.backups.manifest import UPLOADS, Manifest, table_member
from league.backups.schema import applied_migrations
from league.changes.writing import writing
from league.core.errors import Refused
from league.models import League, User


def _add_league(archive: zipfile.ZipFile, manifest: Manifest, replace: bool, warn: Callable[[str], None]) -> None:
    """With `replace`, it takes the place of the league that has its address. The others are left alone either way."""
    if manifest.migrations != applied_migrations():
        raise Refused(
            f"{archive.filename} is from another release than this database. Restore it into an empty CHIPLEADER_HOME, "
            f"which brings it up to date, run backup --league {manifest.league} there, and restore that file here."
        )
    present = League.objects.filter(slug=manifest.league).first()
    if present and not replace:
        raise Refused(f"There is already a league at /{present.slug}/. Add --replace to discard it for the backup's.")
    with ExitStack() as undo:
        try:
            with transaction.atomic():
                if present:
                    with writing(present):
                        pass
                    _LeagueRows(present.pk).delete()
                rows = _load(archive, manifest, warn)
                for holders, column, name in list(rows.files()):
                    if name in manifest.uploads:
                        # Another league may have taken the name since.
                        with archive.open(UPLOADS + name) as member:
                            stored = default_storage.save(name, File(member))
                        undo.callback(default_storage.delete, stored)
                        holders.update(**{column: stored})
                connection.check_constraints([model._meta.db_table for model in rows.own])
        except IntegrityError:
            raise Refused(
                "Nothing was restored, because records here have the same ids as the backup's. A league goes back into "
                "the install that it came from, or into one that has no leagues."
            ) from None
        undo.pop_all()


def _load(archive: zipfile.ZipFile, manifest: Manifest, warn: Callable[[str], None]) -> _LeagueRows:
    for model in _current_models():
        table = manifest.tables[model._meta.db_table]
        if table.last_id > tables.last_id(model):
            tables.set_last_id(model, table.last_id)
        if model is not User:
            with archive.open(table_member(model._meta.db_table)) as file:
                tables.load_rows(model, table.columns, file)
    league = League.objects.get(slug=manifest.league)
    rows, moved = _LeagueRows(league.pk), dict(_add_logins(archive, manifest, warn))
    for holders, key in rows.login_keys() if moved else ():
        new = Case(
            *(When(**{key: old}, then=pk) for old, pk in moved.items()), default=F(key), output_field=BigIntegerField()
        )
        holders.filter(**{f"{key}__in": moved}).update(**{key: new})
    # A running server may have cached other figures under the same stamp and revision.
    League.objects.filter(pk=league.pk).update(rules_stamp=uuid.uuid4())
    return rows


def _add_logins(archive: zipfile.ZipFile, manifest: Manifest, warn: Callable[[str], None]) -> Iterator[tuple[int, int]]:
    """Yields the old and new id of each that has moved. A login that is still here stays as it is."""
    table = User._meta.db_table
    for line in archive.read(table_member(table)).splitlines():
        login = User(**dict(zip(manifest.tables[table].columns, json.loads(line), strict=True)))
        old, name = login.pk, login.username
        # A name alone may be somebody else's by now.
        same = User.objects.filter(Q(pk=old) | Q(username__startswith=name), date_joined=login.date_joined).first()
        if same is None:
            names = (f"{name}-{number}" if number > 1 else name for number in count(1))
            login.username = next(one for one in names if not User.objects.filter(username__iexact=one).exists())
            login.pk = None if User.objects.filter(pk=old).exists() else old
            login.is_superuser = False
            login.save(force_insert=True)
            if login.username != name:
                warn(f"the name {name} is taken, so that login is now {login.username}")
        if (new := (same or login).pk) != old:
            yield old, new
