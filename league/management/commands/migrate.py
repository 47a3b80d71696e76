from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.core.management.commands import migrate
from django.db.migrations.loader import MigrationLoader

from league.backups import tables
from league.backups.automatic import back_up_before_upgrade
from league.backups.schema import _keeping_last_ids, applied_migrations, create_tables, every_migration
from league.core.errors import Refused


class Command(migrate.Command):
    help = "Bring the database up to date, after taking a backup of it."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--no-backup", action="store_true", help="upgrade without taking a backup first")

    def handle(self, *args: Any, **options: Any) -> None:
        if not any(options[name] for name in ("plan", "check_unapplied", "prune", "fake", "fake_initial")):
            loader = MigrationLoader(None, ignore_no_migrations=True)
            applied, every = applied_migrations(), every_migration(loader)
            if every and not applied and not options["app_label"]:
                create_tables(tables.models_after(loader, every).values(), every)
                if options["verbosity"]:
                    self.stdout.write("Made the tables of a new database.")
            elif applied and set(every) - set(applied) and not options["no_backup"]:
                self._back_up()
        with _keeping_last_ids():
            super().handle(*args, **options)

    def _back_up(self) -> None:
        try:
            self.stdout.write(f"Backed up the database before upgrading it, to {back_up_before_upgrade()}")
        except Refused as refusal:
            raise CommandError(str(refusal)) from None
