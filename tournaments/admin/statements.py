"""The month's statements and host pay, and each statement."""

import datetime
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin, attempt
from league.changes.writing import Write
from league.core.downloads import download
from league.core.errors import Refused
from league.core.phrases import counted, listed
from league.mail.outbox import sends_email
from tournaments.calendar.attendance import DAY
from tournaments.calendar.reports import month_asked
from tournaments.models import Statement
from tournaments.statements.issuing import Bill, MonthEnd, issue_statements, set_paid, unpaid
from tournaments.statements.lines import total
from tournaments.statements.showing import email_of, email_statement, recipient, statement_context


@admin.register(Statement)
class StatementAdmin(ScopedAdmin):
    # A host's statement has no venue, and so is for a manager of the league.
    venue_path = "venue"
    managers_may = regional_may = ("view", "change")

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("", self.month_end, "changelist"),
            self.page("hosts/", lambda request: self.month_end(request, hosts=True), "hosts"),
            self.page("unpaid/", self.unpaid, "unpaid"),
            self.page("print/", self.print_all, "print"),
            self.page("<int:pk>/change/", self.statement, "change"),
        ]

    def month_end(self, request: HttpRequest, hosts: bool = False) -> HttpResponse:
        scope = require_scope(request)
        month_end = MonthEnd(scope.league, _month(request), hosts, scope.venue_ids)
        if request.method == "POST":
            self._act_on_month(request, month_end)
            return redirect(f"{request.path}?month={month_end.month:%Y-%m}")
        if request.GET.get("format") == "csv":
            name = f"{scope.league.slug}-{'host-pay' if hosts else 'statements'}-{month_end.month:%Y-%m}"
            return download(name, *month_end.table(), "csv")
        rows = [
            (account, statement, Bill.of(statement) if statement else account.unissued)
            for account in month_end.accounts
            for statement in account.issued or [None]  # type: ignore[list-item]
        ]
        return self.render(
            request,
            "tournaments/statements/month_end.html",
            "Host pay" if hosts else "Statements",
            opts=None,
            month_end=month_end,
            rows=rows,
            own=total(bill.own for *_, bill in rows),
            amount=sum(bill.amount for *_, bill in rows),
            corrected=any(bill.corrections for *_, bill in rows),
            due=month_end.can_issue and sum(account.is_due for account in month_end.accounts),
            any_issued=any(account.issued for account in month_end.accounts),
            unfinished=month_end.month >= scope.league.today().replace(day=1),
            sends_email=sends_email(),
        )

    def _act_on_month(self, request: HttpRequest, month_end: MonthEnd) -> None:
        if "issue" in request.POST:
            attempt(
                request,
                lambda write: len(issue_statements(write, month_end.month, month_end.hosts, month_end.venue_ids)),
                lambda count: f"Issued {counted(count, 'statement')}." if count else "There was nothing more to issue.",
            )
        elif "email" in request.POST:
            _email(request, [statement for account in month_end.accounts for statement in account.issued])

    def statement(self, request: HttpRequest, pk: int) -> HttpResponse:
        statement = self.object_or_404(request, pk)
        if request.method != "POST":
            context = {"to": recipient(statement), "email": email_of(statement), "sends_email": sends_email()}
            context |= statement_context(statement) | {"league": statement.league, "opts": None}
            return self.render(request, "tournaments/statements/statement.html", statement.title, **context)
        if "email" in request.POST:
            _email(request, [statement])
        elif "paid" in request.POST or "unpaid" in request.POST:
            day = statement.league.today() if "paid" in request.POST else None
            announcement = f"{statement.title} is marked {'paid' if day else 'unpaid'}."
            attempt(request, lambda write: set_paid(write, statement, day), announcement)
        back = {"desk": "admin:index", "unpaid": "admin:tournaments_statement_unpaid"}
        return redirect(back.get(request.POST.get("from", ""), request.path))

    def unpaid(self, request: HttpRequest) -> HttpResponse:
        owed = unpaid(self.get_queryset(request)).defer("lines", "attendance").order_by("month", "pk")
        page = Paginator(owed, self.list_per_page).get_page(request.GET.get("page"))
        return self.render(request, "tournaments/statements/unpaid.html", "Unpaid statements", page=page)

    def print_all(self, request: HttpRequest) -> HttpResponse:
        scope, month, hosts = require_scope(request), _month(request), "hosts" in request.GET
        if hosts and not scope.is_manager:
            raise PermissionDenied
        statements = self.get_queryset(request).filter(month=month, host__isnull=not hosts).order_by("number")
        context: dict[str, Any] = {"papers": list(map(statement_context, statements)), "league": scope.league}
        return self.render(request, "tournaments/statements/print.html", f"Statements for {month:%B %Y}", **context)


def _month(request: HttpRequest) -> datetime.date:
    """The last whole one, unless another is asked for."""
    return month_asked(request) or (require_scope(request).league.today().replace(day=1) - DAY).replace(day=1)


def _email(request: HttpRequest, statements: list[Statement]) -> None:
    def send(write: Write) -> int:
        if not sends_email():
            raise Refused("No mail server is set up. Print the statement, or send the owner their link.")
        return sum(email_statement(write, statement) for statement in statements)

    reachable = any(map(recipient, statements))
    if reachable or not sends_email():
        attempt(request, send, lambda count: f"Emailing {counted(count, 'statement')}." if count else "Sent already.")
    if missing := [statement.name for statement in statements if not recipient(statement)]:
        messages.warning(request, f"There is no email address for {listed(missing)}.")
