"""The product as it is installed: from a wheel, away from the checkout."""

import os
import re
import signal
import socket
import subprocess
import sys
from functools import partial

import pytest

from tests.support.servers import ROOT, Install, Process, fetch, free_port, wait_until

pytestmark = pytest.mark.processes


@pytest.fixture
def installed(tmp_path):
    """The words and options that run `chipleader`. CI sets SMOKE_PYTHON to try other versions."""
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    target = tmp_path / "installed"
    install = ["-m", "pip", "install", "-q", "--no-deps", "--no-index", "--target", target, *tmp_path.glob("*.whl")]
    subprocess.run([sys.executable, *install], check=True)
    env = Install(tmp_path / "home").env | {"PYTHONPATH": str(target)}
    return [os.environ.get("SMOKE_PYTHON", sys.executable), target / "bin" / "chipleader"], {
        "cwd": tmp_path,
        "env": env,
    }


def test_a_wheel_serves_the_demo_and_prints_the_password_once(installed, tmp_path):
    program, options = installed
    port = free_port()
    url = f"http://127.0.0.1:{port}"

    def serve():
        words = [*program, "serve", "--demo", "--port", port, "--workers", 1]
        return Process(words, tmp_path, ready=lambda _: fetch(f"{url}/healthz"), **options)

    with serve() as first:
        assert "<table" in fetch(f"{url}/demo/rankings/")
        assert "Last Call Poker" in fetch(f"{url}/demo-wins/finals/championship/")
        assert "Password" in fetch(f"{url}/admin/")
        assert '"rank"' in fetch(f"{url}/api/v1/leagues/demo/standings")
        assert "openapi" in fetch(f"{url}/api/v1/openapi.json")
        assert "font" in fetch(f"{url}/static/league/admin.css")
    assert re.search(r"Password: \S{16}", first.output)
    with serve() as second:
        wait_until(lambda: "Serving" in second.output, "the server to say that it is serving")
    assert not re.search("Password|Loaded", second.output)

    def run(*words):
        return subprocess.run([*program, *words], check=True, stdout=subprocess.PIPE, text=True, **options).stdout

    assert "no issues" in run("check")
    run("load_rules", "mine", "points-league")
    (tmp_path / "night.csv").write_text("Date;Venue;Player;Place\n2026-03-03;The Anchor;Zoë;1\n", encoding="utf-16")
    run("import_results", "mine", "night.csv")
    run("export", "mine", "results", "--format", "xlsx", "--output", "results.xlsx")
    run("load_rules", "copy", "points-league")
    run("import_results", "copy", "results.xlsx")
    assert "Zoë" in run("standings", "copy")
    run("backup")
    run("verify")


def is_free(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGHUP], ids=["killed", "terminal closed"])
def test_the_workers_end_with_their_parent(tmp_path, ending, request):
    # Under nohup the server would inherit the order to ignore a closed terminal.
    request.addfinalizer(partial(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_DFL)))
    with Install(tmp_path).serve("--workers", 1) as server:
        wait_until((tmp_path / "heartbeat").exists, "the schedule to start")
        port = int(server.url.rpartition(":")[2])
        assert not is_free(port)
        server.popen.send_signal(ending)
        wait_until(lambda: is_free(port) and not server.running, "the server and its workers to end", 60)
    assert (tmp_path / "address").read_text() == server.url


def test_a_port_in_use_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = Install(tmp_path).manage("serve", "--port", taken.getsockname()[1], check=False)
    assert (done.returncode, "Choose another with --port" in done.stderr) == (1, True)


def test_a_command_before_migrate_says_what_to_do(tmp_path):
    assert "Run the migrate command" in Install(tmp_path).manage("standings", "demo", check=False).stderr
