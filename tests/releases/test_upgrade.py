"""What a release stored opens whole. Each release's report.json.gz is what its report.py printed on that release."""

import gzip
import json
import tempfile
import zipfile
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest

from tests.support.servers import Install, postgres_server

pytestmark = pytest.mark.processes

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/report.py"))


def unpacked(path):
    return gzip.decompress(path.read_bytes())


def in_old_columns(now, then):
    """A later release may add columns to a table."""
    if then and isinstance(then, list) and isinstance(then[0], dict):
        return [{column: row.get(column) for column in then[0]} for row in now]
    return now


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
@pytest.mark.parametrize("source", ["database", "backup"])
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_standings_ledgers_rules_and_frozen_lists_are_the_same_after_an_upgrade(release, source, database):
    with ExitStack() as stack:
        url = stack.enter_context(postgres_server()).url if database == "postgresql" else ""
        install = Install(stack.enter_context(tempfile.TemporaryDirectory()), url)
        if source == "backup":
            install.manage("restore", release / "backup.zip")
        else:
            with zipfile.ZipFile(release / "backup.zip") as backup:
                backup.extract("uploads/logos/logo.png", install.home)
            if url:
                with psycopg.connect(url) as connection:
                    connection.execute(unpacked(release / "database.postgresql.sql.gz"))
            else:
                (install.home / "chipleader.sqlite3").write_bytes(unpacked(release / "database.sqlite3.gz"))
            install.manage("migrate")
        program = f"import runpy; runpy.run_path({str(release / 'report.py')!r})"
        now = json.loads(install.manage("shell", "--no-imports", "-c", program).stdout)

    then = json.loads(unpacked(release / "report.json.gz"))
    assert now.keys() == then.keys()
    for subject, expected in then.items():
        assert in_old_columns(now[subject], expected) == expected, subject
