"""Each pool's payouts in the admin: marking them paid, and receipts to print."""

import datetime
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from django import forms
from django.contrib import admin
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from league.access.scope import require_scope
from league.admin.base import DATE_INPUT, ScopedAdmin, attempt
from league.core.date_ranges import DateRange
from league.core.errors import Refused
from league.core.fixed_point import from_units
from league.core.names import _as_id
from league.core.phrases import counted
from league.rules.engine.keys import title
from points.finals.pools.accounts import accounts_on
from points.finals.pools.payments import Winning, mark_paid, take_back, winnings, winnings_by_period
from points.finals.pools.periods import PoolCalendar, PoolPeriod, pool_names
from points.finals.pools.sheets import FIGURES
from points.models import Payment
from tournaments.admin.pool_entries import ShownWithPools

_PER_PAGE = 200


class _PaidForm(forms.Form):
    paid_on = forms.DateField(label="Paid on", widget=DATE_INPUT)
    paid_by = forms.CharField(label="Paid by", max_length=150)


@admin.register(Payment)
class PayoutAdmin(ShownWithPools, ScopedAdmin):
    managers_may = ("view", "change")

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("", self.overview, "changelist", needs="view"),
            self._period_page("", self.period_view, "period"),
            self._period_page("receipts/", self.receipts_view, "receipts"),
        ]

    def _period_page(self, route: str, view: Callable[..., HttpResponse], name: str) -> URLPattern:
        def with_period(request: HttpRequest, pool: str, day: str) -> HttpResponse:
            try:
                within = PoolCalendar(require_scope(request).league, pool).holding(datetime.date.fromisoformat(day))
            except (ValueError, Refused):
                raise Http404 from None
            return view(request, within)

        return self.page(f"<str:pool>/<str:day>/{route}", with_period, name)

    def overview(self, request: HttpRequest) -> HttpResponse:
        league = require_scope(request).league
        names = pool_names(league) if league.rule_sets.exists() else {}
        pools = []
        for key, name in names.items():
            lines = [
                {"within": accounts[0].within, "money": from_units(sum(one.balance.money for one in accounts))}
                | _summary(found)
                for accounts, found in winnings_by_period(league, key, DateRange())
            ]
            pools.append((key, name, lines[::-1]))
        return self.render(request, "points/pools/overview.html", "Payouts", pools=pools, opts=None)

    def period_view(self, request: HttpRequest, within: PoolPeriod) -> HttpResponse:
        scope, key, day = require_scope(request), within.pool.key, within.period.end
        undone = request.POST.get("take_back", "")
        typed = request.POST if request.method == "POST" and not undone else None
        usual = {"paid_on": scope.league.today(), "paid_by": scope.user.get_full_name() or scope.user.get_username()}
        form = _PaidForm(typed, initial=usual)
        if undone:
            attempt(request, lambda write: take_back(write, _as_id(undone)), "The payment was taken back.")
            return redirect(request.get_full_path())
        ticked = request.POST.getlist("payout")
        if form.is_valid() and attempt(
            request,
            lambda write: mark_paid(write, key, day, ticked, **form.cleaned_data),
            lambda payments: f"{counted(len(payments), 'payout')} marked paid.",
        ):
            return redirect(request.get_full_path())
        found = winnings(scope.league, key, day)
        balances = [
            (one.heat, [(title(name), from_units(getattr(one.balance, name))) for name in FIGURES])
            for one in accounts_on(scope.league, key, day)
        ]
        context = {"within": within, "form": form, "ticked": ticked, "balances": balances, **_summary(found)}
        page = Paginator(found, _PER_PAGE).get_page(request.GET.get("page"))
        heading, labels = f"{within.pool.name}, {within.period.title}", list(map(title, FIGURES))
        return self.render(request, "points/pools/period.html", heading, page=page, labels=labels, **context)

    def receipts_view(self, request: HttpRequest, within: PoolPeriod) -> HttpResponse:
        """One for each payment of the period or, with `payment`, for that one."""
        found, wanted = winnings(require_scope(request).league, within.pool.key, within.period.end), request.GET
        receipts = [
            (one, payment)
            for one in found
            for payment in one.payments
            if wanted.get("payment") in (None, str(payment.pk))
        ]
        return self.render(request, "points/pools/receipts.html", "Receipts", within=within, receipts=receipts)


def _summary(found: list[Winning]) -> dict[str, Any]:
    owed = [one for one in found if one.settled and not one.paid_on]
    return {
        "prizes": sum((one.amount for one in found), Decimal(0)),
        "unpaid": len(owed),
        "owed": sum((one.owed for one in owed), Decimal(0)),
        "any_paid": any(one.payments for one in found),
    }
