"""An install for each league that is measured, and copies of the built ones for later runs."""

import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.leagues import FIRST_DAY
from tests.support.servers import ROOT, Install, postgres_server

KEPT = ROOT / ".bench"
_ENVIRONMENT = {"DJANGO_SETTINGS_MODULE": "benchmarks.settings", "CHIPLEADER_DAILY_BACKUP": "0"}


def kept_at(database, size):
    """A league's results run to the end of the month that it was made in, so a copy is good for that month."""
    return KEPT / f"{FIRST_DAY:%Y-%m}-{database}-{size}"


@contextmanager
def installed(database, copy_of=None):
    """A migrated `Install`. It is empty, or a copy of a kept one, as measuring saves games and changes the rules."""
    with ExitStack() as stack:
        home = stack.enter_context(TemporaryDirectory(prefix="chipleader-bench-"))
        server = stack.enter_context(postgres_server(durable=True)) if database == "postgresql" else None
        install = Install(home, server.url if server else "", **_ENVIRONMENT)
        install.database_server = server
        if copy_of:
            with _files_of(install) as folder:
                shutil.rmtree(folder)
                _copy(copy_of, folder)
        install.manage("migrate")
        yield install


def keep(install, path):
    unfinished = path.with_suffix(".part")
    for old in (path, unfinished):
        shutil.rmtree(old, ignore_errors=True)
    KEPT.mkdir(exist_ok=True)
    with _files_of(install) as folder:
        _copy(folder, unfinished)
    unfinished.rename(path)


@contextmanager
def _files_of(install):
    """The folder that holds its database, which nothing is using meanwhile."""
    if server := install.database_server:
        server.stop()
        yield Path(server.words[server.words.index("-D") + 1])
        server.start()
    else:
        yield install.home


def _copy(source, target):
    """With their owner, which PostgreSQL checks. Syncing keeps the disk's work out of what is timed next."""
    subprocess.run(["cp", "-Rp", source, target], check=True)
    subprocess.run(["sync"], check=True)
