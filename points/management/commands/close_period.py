from typing import Any

from django.core.management.base import CommandParser

from league.changes.writing import writing
from league.management.base import LeagueCommand, iso_date
from league.roster.finding import find_league
from points.finals.closing import close_through


class Command(LeagueCommand):
    help = "Close a period and all earlier ones, now."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("final")
        parser.add_argument("--date", type=iso_date, required=True, help="any day of the period")

    def handle(self, *args: Any, **options: Any) -> None:
        league = find_league(options["league"])
        with writing(league):
            closed = list(close_through(league, options["final"], options["date"]))
        self.stdout.write("\n".join(f"Closed {row}." for row in closed) or "That period is closed already.")
