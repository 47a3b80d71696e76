from typing import Any

from django.core.management.base import CommandParser

from league.management.base import LeagueCommand
from league.roster.finding import find_league
from points.finals.history import past_finals


class Command(LeagueCommand):
    help = "Print the winner of each final, or heat, that has a result."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        self.add_format_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        finals = sorted(past_finals(find_league(options["league"])), key=lambda final: final.period.end)
        rows = [
            (final.final_key, *final.period, final.heat, player.name, player.number)
            for final in finals
            for player in final.champions
        ]
        self.print_table(("final", "from", "to", "heat", "player", "number"), rows, options["format"])
