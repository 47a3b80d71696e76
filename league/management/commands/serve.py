import io
import os
import secrets
import socket
import threading
import time
from contextlib import suppress
from typing import Any

import segno
from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandParser
from django.db import IntegrityError, connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.http.request import validate_host

from league.core.addresses import _in_url, _own_addresses
from league.core.errors import Refused
from league.jobs.scheduler import scheduling
from league.management.base import LeagueCommand
from league.models import User
from league.web.server import _serve

_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Command(LeagueCommand):
    help = "Bring the database up to date, make the first admin, and serve the site."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="load three invented leagues, if they are not there")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on; 0.0.0.0 lets phones in")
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
        here = _EVERYWHERE.get(host, host)
        address, for_phones = f"http://{_in_url(here)}:{port}", [f"http://{one}:{port}" for one in _for_phones(host)]
        if settings.ADDRESS_FILE:
            settings.SITE_URL = (*for_phones, address)[0]
            # A full disk is no reason not to show the rankings.
            with suppress(OSError):
                settings.ADDRESS_FILE.write_text(settings.SITE_URL)
        self._make_first_admin(address)
        connections.close_all()
        self.stdout.flush()
        threading.Thread(target=self._announce, args=(here, port, address, for_phones), daemon=True).start()
        with scheduling():
            _serve(host, port, options["workers"], options["threads"])

    def _announce(self, host: str, port: int, address: str, for_phones: list[str]) -> None:
        """Each worker opens the port once it has started. Until then a click on the address would fail."""
        while True:
            with suppress(OSError), socket.create_connection((host, port), timeout=1):
                break
            time.sleep(0.1)
        if for_phones:
            code = io.StringIO()
            segno.make_qr(f"{for_phones[0]}/").terminal(code, compact=True)
            self.stdout.write(f"On a phone on the same Wi-Fi, open {for_phones[0]}/ or scan this:\n{code.getvalue()}")
        if for_phones[1:]:
            self.stdout.write(f"If that doesn't open, try {' or '.join(f'{other}/' for other in for_phones[1:])}")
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


def _for_phones(host: str) -> list[str]:
    """The machine's own addresses that the site both listens on and answers to."""
    own = [one for one in _own_addresses() if host in ("::", one.strip("[]")) or (host == "0.0.0.0" and "." in one)]
    return [] if settings.HTTPS else [one for one in own if validate_host(one, settings.ALLOWED_HOSTS)]


def _check_free(host: str, port: int) -> None:
    """The server shares a port among its workers, and so would not notice another server on it."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise Refused(f"Can't listen on {host}, port {port}: {error}. Choose another with --port.") from None
