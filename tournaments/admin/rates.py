"""The admin's venue fees and host rates."""

from decimal import Decimal
from typing import Any

from django.contrib import admin
from django.db.models import F
from django.http import HttpRequest
from django.utils.html import format_html

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin
from league.changes.writing import Write
from league.core.fixed_point import money
from tournaments.models import HostRate, VenueRate
from tournaments.statements.rates import remove_rate, save_rate


class _RateAdmin(ScopedAdmin):
    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        advice = "Changing this also changes past nights. For a new rate from now on, go back and add one instead."
        return [(None, {"fields": self.fields, "description": obj and format_html('<p class="notice">{}</p>', advice)})]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """A first rate holds from the start, and a later one from today."""
        asked, rates = super().get_changeform_initial_data(request), self.get_queryset(request)
        earlier = rates.filter(venue=asked["venue"]) if "venue" in asked and self.venue_path else rates
        return ({"start": require_scope(request).league.today()} if earlier.exists() else {}) | asked

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if "_per_" in db_field.name:
            kwargs |= {"decimal_places": 2, "min_value": Decimal(0)}
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def store(self, write: Write, obj: Any, old: Any) -> None:
        save_rate(write, obj)

    def remove(self, write: Write, obj: Any) -> None:
        remove_rate(write, obj)

    @admin.display(description="From", ordering="start", empty_value="The start")
    def first_day(self, rate: Any) -> Any:
        return rate.start


@admin.register(VenueRate)
class VenueRateAdmin(_RateAdmin):
    venue_path = "venue"
    regional_may = ScopedAdmin.managers_may
    fields = ("venue", "start", "fee_per_night", "fee_per_player")
    list_display = ("venue", "first_day", "per_night", "per_player")
    list_select_related = ("venue", "league")
    ordering = ("venue__key", F("start").desc(nulls_last=True))
    search_fields = ("venue__name",)
    search_help_text = "By venue."

    def per_night(self, rate: VenueRate) -> str:
        return money(rate.fee_per_night, rate.league.currency)

    def per_player(self, rate: VenueRate) -> str:
        return money(rate.fee_per_player, rate.league.currency)


@admin.register(HostRate)
class HostRateAdmin(_RateAdmin):
    fields = ("host", "start", "pay_per_night")
    list_display = ("whose", "first_day", "per_night")
    list_select_related = ("host__login", "league")
    ordering = (F("host").asc(nulls_first=True), F("start").desc(nulls_last=True))

    @admin.display(description="Host")
    def whose(self, rate: HostRate) -> str:
        return str(rate.host or "Every host")

    def per_night(self, rate: HostRate) -> str:
        return money(rate.pay_per_night, rate.league.currency)
