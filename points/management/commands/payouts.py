from typing import Any

from django.core.management.base import CommandParser

from league.core.fixed_point import plain
from league.management.base import LeagueCommand, iso_date
from league.roster.finding import find_league
from points.finals.pools.payments import winnings
from points.finals.pools.sheets import PAYOUT_COLUMNS, payout_rows


class Command(LeagueCommand):
    help = "Print who wins what from a pool, and when each was paid."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("pool")
        parser.add_argument("--date", type=iso_date, help="any day of the period (default: today)")
        self.add_format_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        found = winnings(find_league(options["league"]), options["pool"], options["date"])
        for one in found:
            if one.payments and one.owed:
                self.warn(
                    f"{one.player} was paid {plain(one.paid)} for {one.payout}, and now wins {plain(one.amount)}."
                )
        self.print_table(PAYOUT_COLUMNS, list(payout_rows(found)), options["format"])
