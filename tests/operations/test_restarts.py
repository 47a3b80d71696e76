"""Whole installs with a database of their own: restarted under load, and moved from one kind to the other."""

import csv
import datetime
import http.client
import io
import json
import re
import signal
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest

from tests.support.leagues import PASSWORD
from tests.support.servers import Install, new_install, postgres_server, wait_until
from tests.support.visitor import Visitor, game_form

pytestmark = pytest.mark.processes

SET_UP = f"""
from tests.support.leagues import *
league = make_league(slug="river")
User.objects.create_superuser("mia", password={PASSWORD!r})
print(venue(league).pk)
"""
UUID = re.compile(r"[0-9a-f-]{36}")
AWAY = (OSError, http.client.HTTPException)


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_database_that_crashes_under_load_keeps_each_saved_game_once_and_the_site_recovers(database):
    """SQLite has no server of its own, so there it is the web server that holds it which is killed."""
    stop, saved, failures = threading.Event(), [], []

    def host(name):
        with Visitor(web.url) as visitor:
            visitor.cookies = login.cookies
            form = None
            for attempt in range(5000):
                # A host sends a failed form again, without knowing whether it was stored.
                form = form or game_form(venue, datetime.date.today(), f"{name}-{attempt}", ["Ann", "Bob"])
                with suppress(*AWAY):
                    if visitor.save_game(form):
                        saved.append(form["label"])
                        form = None
                    visitor.send("GET", "/river/rankings/")
                if form:
                    failures.append(name)
                if stop.wait(0.05) and form is None:
                    return

    with ExitStack() as stack:
        postgres = stack.enter_context(postgres_server()) if database == "postgresql" else None
        install = stack.enter_context(new_install(postgres.url if postgres else ""))
        venue = int(install.manage("shell", "--no-imports", "-c", SET_UP).stdout)
        web = stack.enter_context(install.serve("--workers", 1))
        login = stack.enter_context(Visitor(web.url)).log_in("mia", PASSWORD)
        pool = stack.enter_context(ThreadPoolExecutor(3))
        stack.callback(stop.set)
        hosts = [pool.submit(host, name) for name in "abc"]
        wait_until(lambda: len(saved) >= 10, "some games")

        if postgres:
            # An immediate shutdown: no checkpoint, and crash recovery on the way back.
            postgres.stop_signal = signal.SIGQUIT
            postgres.stop()
            assert login.send("GET", "/healthz").status == 503
        else:
            web.kill()
        wait_until(lambda: failures, "a save to fail")
        before = len(saved)
        (postgres or web).start()

        wait_until(lambda: len(saved) >= before + 10, "more games")
        stop.set()
        for finished in hosts:
            finished.result()
        with Visitor(web.url) as visitor:
            visitor.get("/healthz")
            assert visitor.get("/river/rankings/?period=all").rows()[0][1:3] == ["Ann", f"{140 * len(saved):,}"]
        ledger = csv.DictReader(io.StringIO(install.manage("ledger", "river", "Bob", "--format", "csv").stdout))
        assert sorted(row["game"] for row in ledger if row["reason"] == "Played") == sorted(saved)
        install.manage("verify")


def test_an_install_moves_from_sqlite_to_postgresql_and_back_unchanged(tmp_path):
    def contents(install, name):
        install.manage("backup", tmp_path / name)
        with zipfile.ZipFile(tmp_path / name) as archive:
            found = {name: archive.read(name) for name in archive.namelist() if name != "manifest.json"}
        tables = {name: [*map(json.loads, text.splitlines())] for name, text in found.items() if ".jsonl" in name}
        # The one thing that a restore changes.
        tables["tables/league_league.jsonl"] = [
            [value for value in row if not UUID.fullmatch(str(value))] for row in tables["tables/league_league.jsonl"]
        ]
        return found | tables

    with new_install() as first, postgres_server() as postgres:
        first.manage("load_demo")
        sheet = tmp_path / "night.csv"
        sheet.write_text(f"date,venue,player,place\n{datetime.date.today()},Zoë's Bar,Newcomer One,1\n")
        first.manage("import_results", "demo", sheet)
        (first.home / "uploads" / "logos").mkdir(parents=True, exist_ok=True)
        (first.home / "uploads" / "logos" / "logo.png").write_bytes(bytes(range(256)))
        original = contents(first, "first.zip")
        assert original["uploads/logos/logo.png"] == bytes(range(256))
        assert original["tables/tournaments_importfile.jsonl"]
        assert len(original["tables/league_auditentry.jsonl"]) > 100

        # Neither of these has been migrated.
        second, third = Install(tmp_path / "second", postgres.url), Install(tmp_path / "third")
        second.manage("restore", tmp_path / "first.zip")
        assert contents(second, "second.zip") == original
        third.manage("restore", tmp_path / "second.zip")
        assert contents(third, "third.zip") == original

        second.manage("verify")
        sheet.write_text(sheet.read_text().replace("Zoë's", "Another"))
        for install in (first, second):
            install.manage("import_results", "demo", sheet)
        assert second.manage("standings", "demo").stdout == first.manage("standings", "demo").stdout
