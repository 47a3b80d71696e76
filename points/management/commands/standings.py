from typing import Any

from django.core.management.base import CommandParser

from league.management.base import LeagueCommand
from league.roster.finding import find_league
from points.management.ranges import add_range_arguments, board_query
from points.standings.boards import as_sheet, standings


class Command(LeagueCommand):
    help = "Print a board."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("--board", default="", help="default: the rules' default_board")
        parser.add_argument("--venue")
        parser.add_argument("--weekday", help="with --venue: one of its nights, such as tue")
        parser.add_argument("--region")
        add_range_arguments(parser)
        self.add_format_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        league = find_league(options["league"])
        ranking = standings(league, board_query(options).board_filter(league))
        self.print_table(*as_sheet(ranking), options["format"])
