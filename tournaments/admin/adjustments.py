"""Adjustments in the admin."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin
from league.changes.writing import Write
from league.core.fixed_point import grouped
from tournaments.models import Adjustment
from tournaments.results.adjustments import remove_adjustment, save_adjustment


@admin.register(Adjustment)
class AdjustmentAdmin(ScopedAdmin):
    regional_may = ScopedAdmin.managers_may
    venue_path = "venue"
    fields = ("date", "player", "venue", "points", "games", "wins", "cards", "final_chips", "note")
    autocomplete_fields = ("player",)
    list_display = ("date", "player", "change", "note")
    list_select_related = ("player",)
    search_fields = ("player__name", "note")
    ordering = ("-date", "-pk")

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        # One with no venue is the whole league's.
        form.base_fields["venue"].required = require_scope(request).is_regional
        return form

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"date": require_scope(request).league.today()}

    def change(self, adjustment: Adjustment) -> str:
        amounts = ((name, getattr(adjustment, name)) for name in ("points", "games", "wins", "cards", "final_chips"))
        return ", ".join(f"{'+' * (n > 0)}{grouped(n)} {name.replace('_', ' ')}" for name, n in amounts if n)

    def store(self, write: Write, obj: Adjustment, old: Adjustment | None) -> None:
        save_adjustment(write, obj)

    def remove(self, write: Write, obj: Adjustment) -> None:
        remove_adjustment(write, obj)
