"""What a backup says about itself."""

import json
import zipfile
from dataclasses import asdict, dataclass, field

from league.core.errors import Refused

FORMAT = "chipleader-backup"
# Rises only when the archive's layout changes. A change of models is recorded in `migrations`.
VERSION = 1
NAME = "manifest.json"
UPLOADS = "uploads/"


@dataclass
class Table:
    columns: list[str]
    rows: int
    # The highest id ever given out. The change log names deleted records by id, so none may be given out again.
    last_id: int


@dataclass
class Manifest:
    taken_at: str
    database: str
    # Each applied migration, as "app.name".
    migrations: list[str]
    tables: dict[str, Table] = field(default_factory=dict)
    uploads: list[str] = field(default_factory=list)
    # The slug of the one league that it holds. Blank for a whole install.
    league: str = ""

    @property
    def contents(self) -> str:
        return f"{sum(table.rows for table in self.tables.values()):,} rows and {len(self.uploads):,} uploaded files"

    def write(self, archive: zipfile.ZipFile) -> None:
        archive.writestr(NAME, json.dumps({"format": FORMAT, "version": VERSION, **asdict(self)}, indent=1))


def table_member(table: str) -> str:
    return f"tables/{table}.jsonl"


def read_manifest(archive: zipfile.ZipFile) -> Manifest:
    found = json.loads(archive.read(NAME)) if NAME in archive.namelist() else None
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise Refused(f"{archive.filename} is not a Chip Leader backup.")
    if found["version"] > VERSION:
        raise Refused(
            f"{archive.filename} is in backup format {found['version']}, and this release reads up to {VERSION}. "
            "Upgrade Chip Leader, then restore it."
        )
    tables = {name: Table(**table) for name, table in found["tables"].items()}
    return Manifest(
        found["taken_at"], found["database"], found["migrations"], tables, found["uploads"], found.get("league", "")
    )
