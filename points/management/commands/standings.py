from typing import Any

from django.core.management.base import CommandParser

from league.core.tabular import Cell
from league.management.base import LeagueCommand
from league.roster.finding import find_league, find_venue
from league.rules.engine.rules import MEASURES
from points.management.ranges import add_range_arguments, chosen_range
from points.standings.boards import find_board_filter, standings


class Command(LeagueCommand):
    help = "Print a board."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("--board", default="", help="default: the rules' default_board")
        parser.add_argument("--venue")
        add_range_arguments(parser)
        self.add_format_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        league = find_league(options["league"])
        venues = None if options["venue"] is None else [find_venue(league, options["venue"]).pk]
        ranking = standings(league, find_board_filter(league, options["board"], chosen_range(league, options), venues))
        rows: list[tuple[Cell, ...]] = [
            (row.rank, row.name, row.number, *row.totals.values().values()) for row in ranking
        ]
        self.print_table(("rank", "player", "number", *MEASURES), rows, options["format"])
