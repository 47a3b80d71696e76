"""What every command shares: refusals without a traceback, warnings and table output."""

import argparse
import datetime
from collections.abc import Iterable, Sequence
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError, ProgrammingError, connection

from league.core.database.full_disk import _is_full_disk
from league.core.errors import Refused
from league.core.tabular import Cell, as_csv, as_text
from league.models import League

_FULL = "The disk is full. Make room, and run the command again."


def iso_date(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"“{text}” is not a date such as 2026-03-31") from None


class LeagueCommand(BaseCommand):
    # The checks import every page and admin module, which would double the time a command takes to start.
    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(str(refusal)) from None
        except (OperationalError, ProgrammingError) as error:
            raise CommandError(_database_trouble(error)) from None
        except OSError as error:
            if not _is_full_disk(error):
                raise
            raise CommandError(_FULL) from None

    def warn(self, *warnings: str) -> None:
        for warning in warnings:
            self.stderr.write(f"warning: {warning}", self.style.WARNING)

    def add_format_argument(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=["table", "csv"], default="table")

    def print_table(self, header: Sequence[str], rows: Iterable[Sequence[Cell]], format: str) -> None:
        self.stdout.write((as_csv if format == "csv" else as_text)(header, rows), ending="")


def _database_trouble(error: Exception) -> str:
    if _is_full_disk(error):
        return _FULL
    try:
        if League._meta.db_table not in connection.introspection.table_names():
            return "The database is not set up yet. Run the migrate command first."
    except OperationalError:
        pass
    return f"The database could not be used: {error}"
