from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from league.backups.restore import restore
from league.management.base import LeagueCommand


class Command(LeagueCommand):
    help = "Restore a backup into this install's database, whichever kind it came from. All or nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace",
            action="store_true",
            help="discard the leagues and logins that are here; for a backup of one league, only that league",
        )
        parser.add_argument("--dry-run", action="store_true", help="check the file, and change nothing")

    def handle(self, *args: Any, **options: Any) -> None:
        manifest = restore(options["file"], replace=options["replace"], dry_run=options["dry_run"], warn=self.warn)
        verb = "Would restore" if options["dry_run"] else "Restored"
        whose = f" of the league {manifest.league}" if manifest.league else ""
        self.stdout.write(f"{verb} {manifest.contents}{whose}, as they were at {manifest.taken_at}.")
