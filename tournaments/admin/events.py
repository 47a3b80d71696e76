"""Events and the weekly schedules that lead us to expect them."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin, attempt
from league.changes.writing import Write, snapshot
from league.core.phrases import counted
from league.rules.vocabulary import vocabulary
from tournaments.admin.attendance import AttendancePages
from tournaments.admin.rota import HostedAdmin, RotaPages
from tournaments.calendar.rota import may_set_rota, set_rota
from tournaments.calendar.schedules import overdue_events, remove_schedule, save_schedule, set_cancelled
from tournaments.models import Award, Event, Game, Schedule

_WIDGETS: Any = {
    **ScopedAdmin.formfield_overrides,
    models.TimeField: {"widget": forms.TimeInput({"type": "time"}, "%H:%M")},
}


def entry_url(event: Event) -> str:
    """Where this event's result is typed in."""
    return f"{reverse('admin:tournaments_game_add')}?venue={event.venue_id}&date={event.date}"


class WhenFilter(admin.SimpleListFilter):
    title = parameter_name = "when"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [
            ("coming", "From today on"),
            ("overdue", "Result overdue"),
            ("past", "Past"),
            ("cancelled", "Cancelled"),
        ]

    def value(self) -> str:
        return super().value() or "coming"

    def choices(self, changelist: Any) -> Any:
        """Without “All”, which would bury this week under the years before it."""
        return list(super().choices(changelist))[1:]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        today = require_scope(request).league.today()
        wanted = {"overdue": Q(overdue=True), "past": Q(date__lt=today), "cancelled": Q(cancelled=True)}
        return queryset.filter(wanted.get(self.value(), Q(date__gte=today)))


class CancelForm(forms.Form):
    note = forms.CharField(label="Why", required=False, max_length=200, help_text="Optional. Players may see it.")


@admin.register(Event)
class EventAdmin(AttendancePages, RotaPages):
    venue_path = "venue"
    hosts_may = ("view", "add", "change")
    regional_may = ("delete",)
    formfield_overrides = _WIDGETS
    list_display = ["day", "venue", "starts", "hosted_by", "state", "action"]
    list_filter = [WhenFilter]
    list_select_related = ["venue", "host__login"]
    search_fields = ["venue__name"]
    search_help_text = "By venue."
    fields = ["venue", "date", "time", "host", "dealers", "note", "weekday"]

    def get_urls(self) -> list[URLPattern]:
        return [self.page("<int:pk>/cancel/", self.cancel, "cancel"), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Event]:
        games = Game.objects.filter(event=OuterRef("pk"))
        finished = games.filter(status=Game.Status.FINISHED).values("event").annotate(count=Count("pk"))
        facts = {
            "played": Subquery(finished.values("count")),
            "running": Exists(games.filter(status=Game.Status.RUNNING)),
            "waiting": Exists(games.filter(status=Game.Status.WAITING)),
            "awarded": Exists(Award.objects.filter(event=OuterRef("pk"), game=None)),
            "overdue": Exists(overdue_events(require_scope(request).league).filter(pk=OuterRef("pk"))),
        }
        return super().get_queryset(request).annotate(**facts)

    def get_ordering(self, request: HttpRequest) -> Any:
        return ["date" if request.GET.get("when", "coming") == "coming" else "-date", "time"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        # They are what the event is. A game is moved to another event on its own page.
        settled = obj and not may_set_rota(require_scope(request), obj.date)
        return ["venue", "date", *(["host", "dealers"] if settled else [])] if obj else []

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        if "time" in form.base_fields:
            form.base_fields["time"].required = obj is None or obj.scheduled
        return form

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Only an extra event on which nothing is recorded. A schedule's event is cancelled instead."""
        kept = obj is not None and (obj.scheduled or obj.games.exists() or obj.awards.exists())
        return not kept and super().has_delete_permission(request)

    def store(self, write: Write, obj: Any, old: Event | None) -> None:
        host, obj.host = obj.host, old.host if old else None
        obj.scheduled = old is not None and old.scheduled and old.time == obj.time
        obj.save(update_fields=["time", "note", "scheduled", "weekday"] if old else None)
        if old and old.weekday != obj.weekday:
            write.touch_events([obj.pk])
            write.rules_changed()
        write.log("changed" if old else "added", obj, snapshot(old) if old else None, snapshot(obj))
        set_rota(write, obj, host, getattr(obj, "chosen_dealers", None))

    def cancel(self, request: HttpRequest, pk: int) -> HttpResponse:
        """Cancel an event or, with `reinstate`, put it back on."""
        event = self.object_or_404(request, pk)
        form = CancelForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            title = f"{'Reinstate' if event.cancelled else 'Cancel'} a night"
            return self.render(request, "admin/tournaments/event/cancel.html", title, event=event, form=form)
        cancelled, reason = "reinstate" not in request.POST, form.cleaned_data["note"]
        announcement = f"{event} is {'cancelled' if cancelled else 'back on'}."
        attempt(request, lambda write: set_cancelled(write, event, cancelled, reason), announcement)
        return redirect("admin:index" if "from_desk" in request.POST else "admin:tournaments_event_changelist")

    @admin.display(description="Date", ordering="date")
    def day(self, event: Event) -> str:
        return f"{event.date:%a} {event.date.day} {event.date:%b %Y}"

    @admin.display(description="Start", ordering="time")
    def starts(self, event: Event) -> str | None:
        return None if event.time is None else f"{event.time:%H:%M}"

    @admin.display(description="Host")
    def hosted_by(self, event: Event) -> str:
        return str(event.host or "")

    @admin.display(description="State")
    def state(self, event: Any) -> str:
        states = [
            (event.cancelled, "", "Cancelled"),
            (event.overdue, "bad", "Overdue"),
            (event.running, "warn", "Being played"),
            (event.waiting, "warn", "Waiting for approval"),
            (event.played, "good", counted(event.played or 0, "game")),
            (event.awarded, "good", "Awards only"),
            (True, "", "No result" if event.time is None else "Expected"),
        ]
        return format_html(
            '<span class="badge {}">{}</span>', *next((tone, text) for holds, tone, text in states if holds)
        )

    @admin.display(description="Actions")
    def action(self, event: Any) -> str:
        links = []
        if not (event.played or event.running or event.waiting):
            if event.date <= timezone.localdate() and not event.cancelled:
                links.append((entry_url(event), "Enter result"))
            cancel = reverse("admin:tournaments_event_cancel", args=[event.pk])
            links.append((cancel, "Reinstate" if event.cancelled else "Cancel"))
        return format_html_join(" ", '<a class="btn small" href="{}">{}</a>', links)


@admin.register(Schedule)
class ScheduleAdmin(HostedAdmin):
    venue_path = "venue"
    hosts_may = ("view",)
    regional_may = ScopedAdmin.managers_may
    formfield_overrides = _WIDGETS
    list_display = ["venue", "when", "host", "start", "end"]
    list_filter = ["weekday"]
    list_select_related = ["venue", "host__login"]
    search_fields = ["venue__name"]
    search_help_text = "By venue."
    fields = ["venue", "weekday", "time", "every_weeks", "kind", "host", "dealers", "start", "end", "note"]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "kind":
            kinds = [("", "The usual"), *vocabulary(require_scope(request).league).kinds.items()]
            return forms.ChoiceField(label="Kind of game", choices=kinds, required=False)
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        scope = require_scope(request)
        venues = list(scope.venues()[:2])
        usual = {"start": scope.league.today(), "time": "19:00", "venue": venues[0] if len(venues) == 1 else None}
        return usual | super().get_changeform_initial_data(request)

    @admin.display(description="When", ordering="weekday")
    def when(self, schedule: Schedule) -> str:
        return capfirst(schedule.in_words())

    def store(self, write: Write, obj: Schedule, old: Schedule | None) -> None:
        save_schedule(write, obj, getattr(obj, "chosen_dealers", None))

    def remove(self, write: Write, obj: Schedule) -> None:
        remove_schedule(write, obj)
