import multiprocessing
import os
import secrets
import socket
import threading
import time
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandParser
from django.db import IntegrityError, connection, connections
from django.db.migrations.executor import MigrationExecutor
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from league.core.errors import Refused
from league.jobs.scheduler import scheduling
from league.management.base import LeagueCommand
from league.models import User


class Command(LeagueCommand):
    help = "Bring the database up to date, make the first admin, and serve the site."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="load three invented leagues, if they are not there")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--workers", type=int, default=min(4, os.cpu_count() or 1), help="web processes")
        parser.add_argument("--threads", type=int, default=4, help="requests that each process works on at once")

    def handle(self, *args: Any, **options: Any) -> None:
        host, port = options["host"], options["port"]
        if min(options["workers"], options["threads"]) < 1:
            raise Refused("--workers and --threads must be at least 1.")
        _check_free(host, port)
        self._migrate()
        if options["demo"]:
            call_command("load_demo", stdout=self.stdout)
        address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        self._make_first_admin(address)
        connections.close_all()
        self.stdout.flush()
        threading.Thread(target=self._announce, args=(host, port, address), daemon=True).start()

        os.environ["CHIPLEADER_WORKING_THREADS"] = str(options["threads"])
        # A forked worker would share this process's database connections and threads.
        multiprocessing.set_start_method("spawn", force=True)
        module, _, name = str(settings.WSGI_APPLICATION).rpartition(".")
        server = Granian(
            f"{module}:{name}",
            address=host,
            port=port,
            interface=Interfaces.WSGI,
            workers=options["workers"],
            blocking_threads=options["threads"] + settings.WAITING_THREADS,
            websockets=False,
            respawn_failed_workers=True,
            workers_kill_timeout=5,
            log_level=LogLevels.warning,
        )
        with scheduling():
            server.serve()

    def _announce(self, host: str, port: int, address: str) -> None:
        """Each worker opens the port once it has started. Until then a click on the address would fail."""
        while True:
            with suppress(OSError), socket.create_connection((host, port), timeout=1):
                break
            time.sleep(0.1)
        self.stdout.write(f"Serving {address}/ with its files in {settings.HOME}. Ctrl+C stops it.")
        self.stdout.flush()

    def _migrate(self) -> None:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            self.stdout.write("Bringing the database up to date.")
            call_command("migrate", verbosity=0, interactive=False)

    def _make_first_admin(self, address: str) -> None:
        if User.objects.filter(is_superuser=True).exists():
            return
        password = secrets.token_urlsafe(12)
        try:
            User.objects.create_superuser("admin", password=password)
        except IntegrityError:
            self.warn("the name admin is taken, so no admin was made. The createsuperuser command makes one.")
            return
        self.stdout.write(f"\n  Admin:    {address}/admin/\n  Username: admin\n  Password: {password}\n\n")
        self.stdout.write("The password is shown only this once. The changepassword command sets another.")


def _check_free(host: str, port: int) -> None:
    """The server shares a port among its workers, and so would not notice another server on it."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise Refused(f"Can't listen on {host}, port {port}: {error}. Choose another with --port.") from None
