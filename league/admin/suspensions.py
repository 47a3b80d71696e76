from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse
from django.utils import timezone
from django.utils.html import format_html

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin, attempt
from league.changes.writing import writing
from league.models import Suspension
from league.roster.suspensions import Length, last_day, lengths_for, lift, may_alter, suspend


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("now", "In force"), ("bans", "Bans"), ("over", "Over")]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        today = require_scope(request).league.today()
        states = {
            "now": queryset.covering(today),
            "bans": queryset.filter(end=None),
            "over": queryset.filter(end__lt=today),
        }
        return states.get(self.value() or "", queryset)


@admin.register(Suspension)
class SuspensionAdmin(ScopedAdmin):
    """Every host sees who is suspended, so as to stop them at the door. Reasons are for managers and the giver."""

    league_path = "player__league"
    hosts_may = ("view", "add")
    list_filter = [StateFilter]
    list_select_related = ["player", "given_by"]
    search_fields = ["player__name", "player__number__exact"]
    search_help_text = "By name or number."
    autocomplete_fields = ["player"]

    def get_urls(self) -> list[URLPattern]:
        return [self.page("<int:pk>/lift/", self.lift_view, "lift", needs="add"), *super().get_urls()]

    def get_list_display(self, request: HttpRequest) -> Any:
        scope = require_scope(request)

        @admin.display(description="Action")
        def action(suspension: Suspension) -> str:
            if not may_alter(scope, suspension) or (suspension.end and suspension.end < scope.league.today()):
                return ""
            url = reverse("admin:league_suspension_lift", args=[suspension.pk])
            return format_html('<a class="btn small" href="{}">Lift</a>', url)

        return ["player", "state", "start", "until", *(["reason"] if scope.is_manager else []), "given_by", action]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj is None:
            return ["player", "length", "start", "reason"]
        return ["player", "start", "end", *(["reason"] if may_alter(require_scope(request), obj) else []), "given_by"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["player", "given_by"] if obj else []

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """A filter on the reason would let a host spell it out."""
        return lookup in ("state", "player__id__exact")

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"start": require_scope(request).league.today(), **super().get_changeform_initial_data(request)}

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        if obj is None:
            scope = require_scope(request)
            length = forms.ChoiceField(
                choices=[(length.value, length.label) for length in lengths_for(scope)],
                initial=Length.NIGHT,
                widget=forms.RadioSelect,
                help_text="The first day counts." if scope.is_manager else "Longer suspensions are for a manager.",
                error_messages={"invalid_choice": "That length is not one that you may give."},
            )
            kwargs["form"] = type("SuspensionForm", (forms.ModelForm,), {"length": length})
        form = super().get_form(request, obj, change, **kwargs)
        if obj is None:
            form.base_fields["player"].widget.can_add_related = False
        return form

    def save_model(self, request: HttpRequest, obj: Suspension, form: Any, change: bool) -> None:
        if change:
            return super().save_model(request, obj, form, change)
        scope = require_scope(request)
        obj.end = last_day(obj.start, Length(form.cleaned_data["length"]))
        with writing(scope.league, scope.user) as write:
            suspend(write, scope, obj)

    @admin.display(description="State")
    def state(self, suspension: Suspension) -> str:
        today = timezone.localdate()
        if suspension.start > today:
            tone, words = "warn", "To come"
        elif suspension.end and suspension.end < today:
            tone, words = "", "Over"
        else:
            tone, words = "bad", "Suspended" if suspension.end else "Banned"
        return format_html('<span class="badge {}">{}</span>', tone, words)

    @admin.display(description="Last day", ordering="end", empty_value="For good")
    def until(self, suspension: Suspension) -> Any:
        return suspension.end

    def lift_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        suspension = self.object_or_404(request, pk)
        if not may_alter(require_scope(request), suspension):
            raise PermissionDenied
        if request.method != "POST":
            return self.render(request, "admin/league/suspension/lift.html", "Lift a suspension", suspension=suspension)
        attempt(request, lambda write: lift(write, suspension), f"{suspension.player}'s suspension is lifted.")
        return redirect("admin:league_suspension_changelist")
