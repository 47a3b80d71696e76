from typing import Any

from django.core.management.base import CommandParser

from league.core.tabular import Cell
from league.management.base import LeagueCommand
from league.roster.finding import find_league, find_player
from league.rules.engine.numbers import decimal
from league.rules.engine.rules import Board
from points.management.ranges import add_range_arguments, board_query
from points.standings.boards import BoardFilter
from points.standings.ledger import ledger, rounding

HEADER = ("date", "venue", "game", "reason", "points", "wins", "cards", "chips", "final_chips", "money")


class Command(LeagueCommand):
    help = "Print everything that a player earned or paid, with the reason for each."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("player", help="a name, an alias or a number")
        add_range_arguments(parser)
        self.add_format_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        league = find_league(options["league"])
        everything = BoardFilter(Board("", ""), board_query(options).dates(league))
        entries = ledger(league, find_player(league, options["player"]), everything)
        rows: list[tuple[Cell, ...]] = []
        for entry in entries:
            for line in entry.lines:
                earned = (decimal(line.points), line.wins, line.cards, line.chips, line.final_chips)
                rows.append((entry.date, entry.venue, entry.game, line.reason, *earned, decimal(line.money)))
        lines = [line for entry in entries for line in entry.lines]
        points, money = rounding(line.points for line in lines), rounding(line.money for line in lines)
        if points or money:
            rows.append((entries[-1].date, "", "", "Rounding", decimal(points), 0, 0, 0, 0, decimal(money)))
        self.print_table(HEADER, rows, options["format"])
