from typing import Any

from django.core.management.base import CommandParser

from league.core.errors import Refused
from league.management.base import LeagueCommand, iso_date
from league.models import League
from league.roster.finding import find_league
from points.finals.corrections import differences
from points.finals.lists import COLUMNS, Qualifiers, read_list
from points.finals.series import Series
from points.invitations.records import replies_of

_MOST_NAMED = 20


class Command(LeagueCommand):
    help = "Print who has a seat in a final, and with what stack."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("final")
        parser.add_argument("--date", type=iso_date, help="any day of the period (default: today)")
        parser.add_argument("--alternates", action="store_true", help="print the alternates, in order, instead")
        parser.add_argument("--heat", help="a region, a venue or a venue night (default: every heat)")
        self.add_format_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        league = find_league(options["league"])
        series = Series(league, options["final"])
        period = series.holding(options["date"] or league.today())
        heats = [series.heat_named(period, options["heat"])] if options["heat"] else series.heats(period)
        lists = [read_list(heat, period) for heat in heats]
        if problems := [problem for listing in lists for problem in listing.problems]:
            raise Refused(*problems)
        for listing in lists:
            self._warn_of_changes(league, listing)
        if late := series.late_heats(period):
            self.warn(f"These had their first game after the closing, and have no list until it is reopened: {late}.")
        replies = {listing.key: replies_of(league, listing) for listing in lists}
        rows = [
            (*seat.cells(), listing.heat, *period, replies[listing.key].get(seat.player, ""))
            for listing in lists
            for seat in (listing.alternates if options["alternates"] else listing.seats)
        ]
        self.print_table((*COLUMNS, "heat", "from", "to", "reply"), rows, options["format"])

    def _warn_of_changes(self, league: League, listing: Qualifiers) -> None:
        if found := differences(league, listing.key, listing.period.end):
            self.warn(
                f"{listing.title} is closed and no longer matches the results ({len(found):,} would change). "
                "Reopen it with reopen_period, or credit the difference in the admin.",
                *(f"{one.name}: {one.text}" for one in found[:_MOST_NAMED]),
            )
        if away := [seat.name for seat in listing.seats if seat.player in listing.suspended]:
            self.warn(f"Suspended, and not to be seated: {', '.join(away)}.")
