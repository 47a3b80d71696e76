"""Real servers for tests marked `processes`, each on loopback with a free port and a folder of its own.

    with redis_server() as redis, new_install(database_url, redis.url) as install:
        install.manage("load_rules", "pub", "pub-league")
        with install.worker() as worker, install.serve() as web:
            ...

A test that needs a server which is not installed skips, and says so.
"""

import glob
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
import redis
from django.db import connection

ROOT = Path(__file__).resolve().parents[2]
# Generous, for a loaded machine. Nothing waits this long unless it is broken.
PATIENCE = 180


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what, seconds=PATIENCE):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"gave up waiting for {what}")
        time.sleep(0.1)
    return value


def fetch(url):
    """A page of one of these servers, whatever proxy the environment names."""
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=PATIENCE) as response:
        return response.read().decode()


class Process:
    """A program and its children. As a context manager it starts, waits until ready, and is stopped at the end."""

    stop_signal = signal.SIGTERM

    def __init__(self, words, folder, *, ready=None, **options):
        self.words, self.options = [str(word) for word in words], options
        self.log = Path(folder) / f"{uuid.uuid4().hex[:8]}.log"
        self.ready = ready or (lambda process: True)
        self.popen = None

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    @property
    def running(self):
        return self.popen is not None and self.popen.poll() is None

    def launch(self):
        """Start without waiting, so that several can start at once."""
        if not self.running:
            with self.log.open("w") as log:
                streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
                self.popen = subprocess.Popen(self.words, start_new_session=True, **streams, **self.options)
        return self

    def start(self):
        self.launch()
        try:
            wait_until(self._is_ready, f"{self.words} to start")
        except BaseException:
            self.kill()
            raise
        return self

    def _is_ready(self):
        with suppress(OSError, redis.RedisError, psycopg.OperationalError):
            if self.ready(self):
                return True
        assert self.running, f"{self.words} ended:\n{self.output}"
        return False

    def signal(self, number):
        """To the whole group: SIGSTOP freezes it and SIGCONT thaws it."""
        if self.running:
            with suppress(ProcessLookupError):
                os.killpg(self.popen.pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        if self.popen:
            self.popen.wait()

    def stop(self):
        if self.running:
            self.signal(signal.SIGCONT)
            self.popen.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self.popen.wait(30)
        self.kill()

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()


@contextmanager
def redis_server():
    """A `Process` with a `url`. It keeps nothing, so a `stop()` and a `start()` lose whatever was queued."""
    program = shutil.which("redis-server") or pytest.skip("needs Redis: redis-server is not on the PATH")
    port = free_port()
    url = f"redis://127.0.0.1:{port}/0"

    def answers(process):
        with redis.Redis.from_url(url, socket_timeout=5) as client:
            return client.ping()

    with tempfile.TemporaryDirectory(prefix="chipleader-redis-") as folder:
        words = [program, "--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", ""]
        with Process(words, folder, ready=answers) as server:
            server.url = url
            yield server


def _postgres_programs():
    on_path = [Path(found).resolve().parent] if (found := shutil.which("initdb")) else []
    installed = sorted(glob.glob("/usr/lib/postgresql/*/bin"), key=lambda path: -float(Path(path).parent.name))
    for folder in (*on_path, *map(Path, installed)):
        if (folder / "initdb").exists() and (folder / "postgres").exists():
            return folder
    return pytest.skip("needs PostgreSQL: initdb is neither on the PATH nor in /usr/lib/postgresql/*/bin")


@contextmanager
def postgres_server(durable=False):
    """A `Process` with the `url` of an empty database. `stop()` and `start()` restart it with its data."""
    programs, port, account = _postgres_programs(), free_port(), {}
    url = f"postgres://postgres@127.0.0.1:{port}/postgres"

    def answers(process):
        psycopg.connect(url, connect_timeout=5).close()
        return True

    with tempfile.TemporaryDirectory(prefix="chipleader-postgres-") as folder:
        if os.geteuid() == 0:
            try:
                owner = pwd.getpwnam("postgres")
            except KeyError:
                pytest.skip("needs a user named postgres, as PostgreSQL will not run as root")
            os.chown(folder, owner.pw_uid, owner.pw_gid)
            account = {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []}
        data = Path(folder) / "data"
        set_up = [programs / "initdb", "-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        done = subprocess.run(set_up, cwd=folder, capture_output=True, text=True, **account)
        assert done.returncode == 0, done.stderr
        words = [
            programs / "postgres",
            "-D",
            data,
            "-h",
            "127.0.0.1",
            "-p",
            port,
            "-k",
            folder,
            *["-F"] * (not durable),
        ]
        server = Process(words, folder, ready=answers, cwd=folder, **account)
        # A fast shutdown: the default waits for every client to leave.
        server.stop_signal, server.url = signal.SIGINT, url
        with server:
            yield server


class Install:
    """The product as an operator runs it: its commands and servers, on one home, database and broker."""

    def __init__(self, home, database_url="", broker_url="", **environment):
        self.home = Path(home)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("CHIPLEADER_")}
        self.env = inherited | {
            "DJANGO_SETTINGS_MODULE": "league.config.settings",
            "CHIPLEADER_HOME": str(home),
            "DATABASE_URL": database_url,
            "CELERY_BROKER_URL": broker_url,
            "CHIPLEADER_DAILY_BACKUP": "0",
            "PYTHONUNBUFFERED": "1",
            **environment,
        }

    def manage(self, *words, check=True):
        """Run a command to its end."""
        command = [sys.executable, "manage.py", *map(str, words)]
        done = subprocess.run(command, cwd=ROOT, env=self.env, capture_output=True, text=True, timeout=PATIENCE * 3)
        assert not check or done.returncode == 0, done.stderr
        return done

    def process(self, *words, ready=None):
        """Python with these arguments, not yet started."""
        return Process([sys.executable, *words], self.home, ready=ready, cwd=ROOT, env=self.env)

    def worker(self, *words):
        name = f"{uuid.uuid4().hex[:8]}@test"
        options = ["-n", name, "-c", 1, "-l", "info", "--without-gossip", "--without-mingle", *words]
        return self._celery("worker", *options, ready=lambda process: f"{name} ready" in process.output)

    def beat(self):
        return self._celery("beat", "-l", "info", ready=lambda process: "beat: Starting" in process.output)

    def _celery(self, *words, ready):
        return self.process("-m", "celery", "-A", "league.config", *words, ready=ready)

    def serve(self, *words):
        """`manage.py serve`, as a `Process` with a `url`."""
        port = free_port()
        url = f"http://127.0.0.1:{port}"
        server = self.process("manage.py", "serve", "--port", port, *words, ready=lambda _: fetch(f"{url}/healthz"))
        server.url = url
        return server


@contextmanager
def new_install(database_url="", broker_url="", **environment):
    """A migrated `Install` in a temporary home, on SQLite unless it is given a database."""
    with tempfile.TemporaryDirectory(prefix="chipleader-install-") as home:
        install = Install(home, database_url, broker_url, **environment)
        install.manage("migrate")
        yield install


def shared_install(home, broker_url="", **environment):
    """An `Install` on the running test's own database, for a test marked `django_db(transaction=True)`.

    `home` is `settings.HOME`. The test sets up and checks through the models, while real processes do the work.
    """
    name, url = connection.settings_dict["NAME"], ""
    if connection.vendor == "postgresql":
        url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    elif not (link := Path(home) / "chipleader.sqlite3").is_symlink():
        link.unlink(missing_ok=True)
        link.symlink_to(name)
    return Install(home, url, broker_url, **environment)
