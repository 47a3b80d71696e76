"""Entries made by hand in pools, in the admin."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from league.access.scope import require_scope
from league.admin.base import Scoped, ScopedAdmin
from league.changes.writing import Write
from league.core.errors import Refused
from league.core.fixed_point import money
from league.models import League
from league.models.areas import area_name
from league.roster.areas import Areas
from league.rules.versions import rulebook
from tournaments.models import PoolEntry
from tournaments.results.pool_entries import find_pool_heat, pool_is_per, remove_pool_entry, save_pool_entry


class _EntryForm(forms.ModelForm):
    league: League
    pool = forms.ChoiceField()
    heat = forms.CharField(
        required=False,
        help_text="Only where each heat has a pool: a region, a venue, or a night such as The Anchor, Tuesday.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        pools = _pools(self.league)
        box: Any = self.fields["pool"]
        box.choices = ({self.instance.pool: self.instance.pool} if self.instance.pk else {}) | pools
        box.help_text = "" if pools else "The rules have no pool yet. Add one under Rules."
        self.initial["heat"] = _heat_name(self.instance)

    def clean_amount(self) -> Any:
        if not self.cleaned_data["amount"]:
            raise forms.ValidationError("Give an amount above or below 0.")
        return self.cleaned_data["amount"]

    def clean(self) -> None:
        given = self.cleaned_data
        if given.keys() >= {"date", "pool", "heat"}:
            try:
                per = pool_is_per(self.league, given["pool"], given["date"])
                self.instance.area = find_pool_heat(Areas(self.league), per, given["heat"])
            except Refused as refusal:
                raise forms.ValidationError([text[0].upper() + text[1:] for text in refusal.problems]) from None


def _heat_name(entry: PoolEntry) -> str:
    return area_name(str(entry.venue or entry.region or ""), entry.weekday)


class ShownWithPools(Scoped):
    """Keeps a page out of the menu of a league whose rules have never had a pool."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return super().has_module_permission(request) and bool(_pools(require_scope(request).league))


def _pools(league: League) -> dict[str, str]:
    try:
        return {key: pool.name for _, rules in rulebook(league).versions for key, pool in rules.pools.items()}
    except Refused:
        # A league that has no rules yet.
        return {}


@admin.register(PoolEntry)
class PoolEntryAdmin(ShownWithPools, ScopedAdmin):
    form = _EntryForm
    fields = ("date", "pool", "heat", "amount", "note")
    list_display = ("date", "pool", "heat_name", "money", "note")
    list_select_related = ("league", "region", "venue")
    search_fields = ("note",)
    ordering = ("-date", "-pk")

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, *args, **kwargs)
        form.league = require_scope(request).league
        return form

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"date": require_scope(request).league.today(), "pool": request.GET.get("pool")}

    @admin.display(description="Heat")
    def heat_name(self, entry: PoolEntry) -> str:
        return _heat_name(entry)

    @admin.display(description="Amount", ordering="amount")
    def money(self, entry: PoolEntry) -> str:
        return money(entry.amount, entry.league.currency)

    def store(self, write: Write, obj: PoolEntry, old: PoolEntry | None) -> None:
        save_pool_entry(write, obj)

    def remove(self, write: Write, obj: PoolEntry) -> None:
        remove_pool_entry(write, obj)
