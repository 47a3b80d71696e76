from typing import Any

from django.core.management.base import CommandParser

from league.management.base import LeagueCommand, iso_date
from league.roster.finding import find_league
from points.finals.pools.sheets import POOL_COLUMNS, every_account_on, pool_rows


class Command(LeagueCommand):
    help = "Print each pool's money: where it came from, what goes in prizes, and what is carried out."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("--date", type=iso_date, help="any day of the period (default: today)")
        self.add_format_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        league = find_league(options["league"])
        accounts = every_account_on(league, options["date"] or league.today())
        self.print_table(POOL_COLUMNS, list(pool_rows(accounts)), options["format"])
