"""Reading a backup back, to find out whether it is whole."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.exceptions import ValidationError

from league.backups.manifest import UPLOADS, Manifest, table_member
from league.core.errors import Refused

_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(AttributeError, LookupError, TypeError, ValueError, ValidationError),
)


@contextmanager
def refusing_damage(path: Path, consequence: str = "Nothing was restored.") -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Refused(f"{path} is damaged or is not a backup ({error}). {consequence}") from None


def read_through(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    """Every upload and table must be there in full. Reading a member to its end also tests its checksum."""
    for name in manifest.uploads:
        if Path(name).anchor or ".." in Path(name).parts:
            raise ValueError(f"the upload {name} lies outside the uploads folder")
        _count_lines(archive, UPLOADS + name)
    for name, table in manifest.tables.items():
        if (rows := _count_lines(archive, table_member(name))) != table.rows:
            raise ValueError(f"{name} has {rows:,} rows instead of {table.rows:,}")


def _count_lines(archive: zipfile.ZipFile, member: str) -> int:
    with archive.open(member) as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))
