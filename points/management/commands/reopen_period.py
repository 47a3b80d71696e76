from typing import Any

from django.core.management.base import CommandParser

from league.changes.writing import writing
from league.management.base import LeagueCommand, iso_date
from league.roster.finding import find_league
from points.finals.closing import reopen


class Command(LeagueCommand):
    help = "Reopen a period and all later ones. They stay open until close_period closes them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("final")
        parser.add_argument("--date", type=iso_date, required=True, help="any day of the period")
        parser.add_argument("--reason", default="", help="for the change log")

    def handle(self, *args: Any, **options: Any) -> None:
        with writing(find_league(options["league"])) as write:
            rows = reopen(write, options["final"], options["date"], options["reason"])
        self.stdout.write("\n".join(f"Reopened {row}." for row in rows) or "That period is not closed.")
