import datetime
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.utils import timezone

from league.core.phrases import counted
from league.mail.outbox import in_trouble
from league.mail.sending import send_soon, wait_for_sending
from league.management.base import LeagueCommand, iso_date
from league.models import Email, League
from league.roster.finding import find_league
from points.finals.lists import read_list
from points.finals.series import Series
from points.invitations.inviting import INVITATION_COLUMNS, _lines, _next_to_be_played, invite
from points.invitations.records import invitations_of


class Command(LeagueCommand):
    help = "Invite the seats of a final that have not been invited yet, and print every seat's private link as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("final")
        parser.add_argument("--date", type=iso_date, help="any day of the period (default: the next to be played)")
        parser.add_argument("--heat", help="a region, a venue or a venue night (default: every heat)")
        parser.add_argument("--reply-by", type=iso_date, help="the last day to reply (default: from the rules)")
        parser.add_argument("--format", choices=["table", "csv"], default="csv")

    def handle(self, *args: Any, **options: Any) -> None:
        league, started = find_league(options["league"]), timezone.now()
        series = Series(league, options["final"])
        period = series.holding(options["date"]) if options["date"] else _next_to_be_played(series)
        key = series.heat_named(period, options["heat"]).key if options["heat"] else series.key
        invited = invite(league, key, period.end, reply_by=options["reply_by"])

        series = Series(league, key)
        lists = [read_list(heat, period) for heat in ([series] if series.is_heat else series.heats(period))]
        lines = ((listing, line) for listing in lists for line in _lines(listing, invitations_of(league, listing)))
        rows = [line.cells(listing.heat) for listing, line in lines if line.invitation]
        self.print_table(INVITATION_COLUMNS, rows, options["format"])
        self.stderr.write(f"{series.name}, {period.title}: {invited}", str)
        if period not in series.closed_periods:
            self.warn("The period is not closed, so its list can still change.")
        if away := [seat.name for listing in lists for seat in listing.seats if seat.player in listing.suspended]:
            self.warn(f"Suspended, and not invited: {', '.join(away)}.")
        if not settings.SITE_URL_IS_SET:
            self.warn(f"CHIPLEADER_URL is not set, so links start with {settings.SITE_URL}.")
        self._send(league, started)

    def _send(self, league: League, started: datetime.datetime) -> None:
        """With whatever an earlier run could not send, since no server may be running to try it again."""
        wait_for_sending()
        waiting = league.emails.filter(state=Email.State.WAITING)
        if in_trouble(waiting).filter(queued_at__lt=started).update(next_try_at=timezone.now()):
            send_soon()
            wait_for_sending()
        if unsent := list(in_trouble(league.emails.all()).values_list("error", flat=True)):
            self.warn(f"{counted(len(unsent), 'email')} in the outbox could not be sent. {unsent[0]}")
