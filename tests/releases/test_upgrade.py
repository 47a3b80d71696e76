"""What a release stored opens whole. Each release's report.json.gz is what its report.py printed on that release."""

import gzip
import json
import tempfile
import zipfile
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest

from tests.support.servers import Install, new_install, postgres_server

pytestmark = pytest.mark.processes

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/report.py"))
# A new database is made without running the migrations, and must come out the same. Names of indexes may differ.
DESCRIBE_TABLES = """
import json
from django.db import connection
look, cursor, found = connection.introspection, connection.cursor(), {}
for table in look.table_names():
    columns = [f"{c.name} {c.type_code} {c.null_ok}" for c in look.get_table_description(cursor, table)]
    kinds = ("columns", "primary_key", "unique", "foreign_key", "check", "index")
    rules = [str([one[kind] for kind in kinds]) for one in look.get_constraints(cursor, table).values()]
    found[table] = sorted(columns + rules)
print(json.dumps(found))
"""


def unpacked(path):
    return gzip.decompress(path.read_bytes())


def migrations_in(backup):
    return json.loads(backup.read("manifest.json"))["migrations"]


def new_beside(install, stack):
    if url := install.env["DATABASE_URL"]:
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("CREATE DATABASE postgres_new")
    return stack.enter_context(new_install(url and f"{url}_new"))


def tables_of(install):
    return json.loads(install.manage("shell", "--no-imports", "-c", DESCRIBE_TABLES).stdout)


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
            assert "Backed up" in install.manage("migrate").stdout
            (backup,) = (install.home / "backups").iterdir()
            with zipfile.ZipFile(backup) as ours, zipfile.ZipFile(release / "backup.zip") as theirs:
                assert migrations_in(ours) == migrations_in(theirs)
        if source == "database":
            assert tables_of(install) == tables_of(new_beside(install, stack))
        program = f"import runpy; runpy.run_path({str(release / 'report.py')!r})"
        now = json.loads(install.manage("shell", "--no-imports", "-c", program).stdout)

    then = json.loads(unpacked(release / "report.json.gz"))
    assert now.keys() == then.keys()
    for subject, expected in then.items():
        assert in_old_columns(now[subject], expected) == expected, subject
