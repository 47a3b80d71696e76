"""What the commands for statements and host pay share."""

from typing import Any

from django.core.management.base import CommandParser

from league.changes.writing import writing
from league.core.date_ranges import month_range
from league.core.errors import Refused
from league.core.phrases import counted
from league.core.tabular import Cell
from league.mail.outbox import sends_email
from league.management.base import LeagueCommand
from league.roster.finding import find_league
from tournaments.statements.issuing import Bill, MonthEnd, issue_statements
from tournaments.statements.showing import email_statement, recipient


class MonthEndCommand(LeagueCommand):
    hosts = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league")
        parser.add_argument("--month", required=True, help="Such as 2026-03.")
        parser.add_argument("--issue", action="store_true", help="Issue the month's statements, and list those.")
        parser.add_argument("--email", action="store_true", help="With --issue: email those not yet sent.")
        self.add_format_argument(parser)

    def handle(self, *args: Any, **given: Any) -> None:
        league, month = find_league(given["league"]), month_range(given["month"]).start
        if given["email"] and not (given["issue"] and sends_email()):
            raise Refused("--email needs --issue, and a mail server in EMAIL_URL.")
        assert month is not None
        month_end = MonthEnd(league, month, self.hosts)
        issued = self._issue(month_end, given["email"]) if given["issue"] else None
        header, rows = month_end.table()
        if issued is not None:
            header, rows = [*header, "corrections", "total", "statement", "paid_on"], issued
        self.warn(*month_end.warnings())
        self.print_table(header, rows, given["format"])

    def _issue(self, month_end: MonthEnd, email: bool) -> list[list[Cell]]:
        rows = []
        with writing(month_end.league) as write:
            issue_statements(write, month_end.month, self.hosts)
            for statement in (statement for account in month_end.accounts for statement in account.issued):
                bill = Bill.of(statement)
                rest: list[Cell] = [bill.corrected, statement.amount, statement.number, statement.paid_on]
                rows.append(month_end.row(statement.name, bill.own) + rest)
                if email and not email_statement(write, statement) and not recipient(statement):
                    self.warn(f"{statement.name} has no email address.")
        if left := sum(not account.issued and not account.has_rate for account in month_end.accounts):
            self.warn(f"No rate is set for {counted(left, 'host' if self.hosts else 'venue')}, so they got none.")
        return rows
