from typing import Any

from django.core.management.base import CommandParser

from league.core.errors import Refused
from league.management.base import LeagueCommand, iso_date
from league.roster.finding import find_league
from points.finals.corrections import differences
from points.finals.lists import COLUMNS, qualifiers

_MOST_NAMED = 20


class Command(LeagueCommand):
    help = "Print who has a seat in a final, and with what stack."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("final")
        parser.add_argument("--date", type=iso_date, help="any day of the period (default: today)")
        parser.add_argument("--alternates", action="store_true", help="print the alternates, in order, instead")
        self.add_format_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        league = find_league(options["league"])
        listing = qualifiers(league, options["final"], options["date"])
        if listing.problems:
            raise Refused(*listing.problems)
        if found := differences(league, listing.key, listing.period.end):
            self.warn(
                f"{listing.title} is closed and no longer matches the results ({len(found):,} would change). "
                "Reopen it with reopen_period, or credit the difference in the admin.",
                *(f"{one.name}: {one.text}" for one in found[:_MOST_NAMED]),
            )
        if away := [seat.name for seat in listing.seats if seat.player in listing.suspended]:
            self.warn(f"Suspended, and not to be seated: {', '.join(away)}.")
        seats = listing.alternates if options["alternates"] else listing.seats
        self.print_table(COLUMNS, [seat.cells() for seat in seats], options["format"])
