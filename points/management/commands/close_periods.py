from typing import Any

from django.core.management.base import CommandParser

from league.core.errors import Refused
from league.management.base import LeagueCommand, iso_date
from league.models import League
from league.roster.finding import find_league
from points.finals.closing import close_due, due_finals
from points.finals.series import periods_to_close
from points.invitations.replying import withdraw_unanswered


class Command(LeagueCommand):
    help = "Close every period that is past its days of grace, and withdraw the seats that are past their deadline."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league", nargs="?", help="default: all")
        parser.add_argument("--today", type=iso_date, help="default: today in each league's time zone")

    def handle(self, *args: Any, **options: Any) -> None:
        closed, problems = 0, []
        for league in League.objects.all() if options["league"] is None else [find_league(options["league"])]:
            today = options["today"] or league.today()
            for key in due_finals(league, today):
                # One final's broken formula must not hold up the others.
                try:
                    for row in close_due(league, key, today):
                        closed += 1
                        self.stdout.write(f"{league}: closed {row}.")
                except Refused as refusal:
                    problems += [f"{league}: {problem}" for problem in refusal.problems]
            for done in withdraw_unanswered(league, today):
                self.stdout.write(f"{league}: {done}")
            for one in periods_to_close(league, today):
                if one.closes_on is None:
                    self.stdout.write(f"{league}: {one.name}, {one.period.title} waits for close_period.")
                elif one.waiting_for and one.closes_on <= today:
                    heats = "; ".join(one.waiting_for)
                    self.stdout.write(
                        f"{league}: {one.name}, {one.period.title} stays open for the results of: {heats}."
                    )
        if problems:
            raise Refused(*problems)
        if not closed:
            self.stdout.write("No period is due.")
