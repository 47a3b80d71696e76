from typing import Any

from django.core.management.base import CommandParser

from league.management.base import LeagueCommand, iso_date
from league.roster.finding import find_league
from league.rules.versions import dump_rules


class Command(LeagueCommand):
    help = "Print a league's newest rules as a complete rules file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("--on", type=iso_date, metavar="DATE", help="the version in force on this day instead")

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(dump_rules(find_league(options["league"]), options["on"]), ending="")
