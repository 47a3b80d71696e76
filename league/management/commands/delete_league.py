from typing import Any

from django.core.management.base import CommandParser

from league.core.errors import Refused
from league.leaving import delete_league
from league.management.base import LeagueCommand
from league.roster.finding import find_league


class Command(LeagueCommand):
    help = "Delete a league and everything in it, after putting a backup of it in the backups folder."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("--yes", action="store_true", help="really delete it")
        parser.add_argument("--no-backup", action="store_true", help="keep no backup of it")

    def handle(self, *args: Any, **options: Any) -> None:
        league = find_league(options["league"])
        if not options["yes"]:
            raise Refused(f"This would delete {league}, with all its players and results. Add --yes to do so.")
        path = delete_league(league, keep_backup=not options["no_backup"])
        self.stdout.write(f"Deleted {league}. " + (f"Its backup is {path}" if path else "No backup was kept."))
