from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin, attempt
from league.changes.writing import Write, writing
from league.models import Suspension
from league.roster.suspensions import (
    Length,
    _tell_player,
    last_day,
    lengths_for,
    lift,
    longer_lengths,
    may_alter,
    may_review,
    review,
    suspend,
)


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("review", "To review"), ("now", "In force"), ("bans", "Bans"), ("over", "Over")]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        today = require_scope(request).league.today()
        states = {
            "review": queryset.filter(awaits_review=True),
            "now": queryset.covering(today),
            "bans": queryset.filter(end=None),
            "over": queryset.filter(end__lt=today),
        }
        return states.get(self.value() or "", queryset)


class _ReviewForm(forms.Form):
    decision = forms.ChoiceField(widget=forms.RadioSelect)
    message = forms.CharField(
        label="Message to the player",
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
        help_text="Optional. Their email gives the dates and this message, but not the host's reason.",
    )

    def __init__(self, suspension: Suspension, data: Any) -> None:
        super().__init__(data, initial={"decision": "confirm"})
        choices = [("confirm", "Confirm it as it is")] if suspension.awaits_review else []
        for length in longer_lengths(suspension):
            end = last_day(suspension.start, length)
            through = f", through {end.day} {end:%b %Y}" if end else ""
            choices.append((length.value, f"Extend it to {length.label.lower()}{through}"))
        self.fields["decision"].choices = [*choices, ("lift", "Lift it")]  # type: ignore[attr-defined]


@admin.register(Suspension)
class SuspensionAdmin(ScopedAdmin):
    """Every host sees who is suspended, so as to stop them at the door. Reasons are for managers and the giver."""

    league_path = "player__league"
    hosts_may = ("view", "add")
    regional_may = ("review",)
    managers_may = (*ScopedAdmin.managers_may, "review")
    list_filter = [StateFilter]
    list_select_related = ["player", "given_by", "reviewed_by"]
    search_fields = ["player__name", "player__number__exact"]
    search_help_text = "By name or number."
    autocomplete_fields = ["player"]

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("<int:pk>/lift/", self.lift_view, "lift", needs="add"),
            self.page("<int:pk>/review/", self._review_view, "review", needs="review"),
            *super().get_urls(),
        ]

    def get_list_display(self, request: HttpRequest) -> Any:
        scope = require_scope(request)

        @admin.display(description="Action")
        def action(suspension: Suspension) -> str:
            current = suspension.end is None or suspension.end >= scope.league.today()
            pages = [("lift", "Lift")] if current and may_alter(scope, suspension) else []
            if (suspension.awaits_review or (current and suspension.end)) and may_review(scope, suspension):
                pages.insert(0, ("review", "Review" if suspension.awaits_review else "Extend"))
            links = ((reverse(f"admin:league_suspension_{page}", args=[suspension.pk]), title) for page, title in pages)
            return format_html_join(" ", '<a class="btn small" href="{}">{}</a>', links)

        return ["player", "state", "start", "until", *(["reason"] if scope.is_manager else []), "given_by", action]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        scope = require_scope(request)
        if obj is None:
            return ["player", "length", "start", *["venue"] * (len(scope.venue_ids or ()) > 1), "reason"]
        inside = may_alter(scope, obj) or obj.given_by_id == scope.user.pk
        return ["player", "start", "end", *["venue", "reason"] * inside, "given_by", "reviewed_by"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["player", "venue", "given_by", "reviewed_by"] if obj else []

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
                help_text="The first day counts." if scope.manages_venues else "A manager then confirms or extends it.",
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

    def store(self, write: Write, obj: Suspension, old: Suspension) -> None:
        """New dates are a manager's decision, like those of a review."""
        redated = (obj.start, obj.end) != (old.start, old.end)
        if redated:
            obj.awaits_review, obj.reviewed_by = False, write.user
        super().store(write, obj, old)
        if redated:
            _tell_player(write, obj)

    @admin.display(description="State")
    def state(self, suspension: Suspension) -> str:
        today = timezone.localdate()
        if suspension.awaits_review:
            tone, words = "warn", "To review"
        elif suspension.start > today:
            tone, words = "warn", "To come"
        elif suspension.end and suspension.end < today:
            tone, words = "", "Over"
        else:
            tone, words = "bad", "Suspended" if suspension.end else "Banned"
        return format_html('<span class="badge {}">{}</span>', tone, words)

    @admin.display(description="Last day", ordering="end", empty_value="For good")
    def until(self, suspension: Suspension) -> Any:
        return suspension.end

    def _review_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        scope, suspension = require_scope(request), self.get_object(request, str(pk))
        if suspension is None:
            # The link is in other managers' email too, and one of them may have lifted it.
            messages.info(request, "That suspension is no longer there. Perhaps it was deleted?")
            return redirect("admin:index")
        if not may_review(scope, suspension):
            raise PermissionDenied
        form = _ReviewForm(suspension, request.POST or None)

        def decide(write: Write) -> str:
            decision, message = form.cleaned_data["decision"], form.cleaned_data["message"]
            if decision == "lift":
                lift(write, suspension, message)
                return f"{suspension.player}'s suspension is lifted."
            review(write, scope, suspension, None if decision == "confirm" else Length(decision), message)
            return f"{suspension}."

        if form.is_valid() and attempt(request, decide, str):
            return redirect("admin:league_suspension_changelist")
        earlier = suspension.player.suspensions.exclude(pk=pk)[:10]
        context = {"suspension": suspension, "form": form, "earlier": earlier}
        return self.render(
            request, "admin/league/suspension/review.html", f"{suspension.player}'s suspension", **context
        )

    def lift_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        suspension = self.object_or_404(request, pk)
        if not may_alter(require_scope(request), suspension):
            raise PermissionDenied
        if request.method != "POST":
            return self.render(request, "admin/league/suspension/lift.html", "Lift a suspension", suspension=suspension)
        attempt(request, lambda write: lift(write, suspension), f"{suspension.player}'s suspension is lifted.")
        return redirect("admin:league_suspension_changelist")
