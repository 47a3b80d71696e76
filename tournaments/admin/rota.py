"""The week's rota, and choosing a host on a form."""

import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from league.access.scope import Scope, require_scope
from league.admin.base import ScopedAdmin, attempt
from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.core.phrases import counted
from league.models import Host, User
from league.roster.hosts import host_with_login
from tournaments.calendar.rota import hosts_of, may_set_rota, on_the_rota, set_rota, staff_who_host
from tournaments.calendar.schedules import AHEAD, DAY
from tournaments.models import Event


def _host_choices(scope: Scope) -> list[tuple[str, str]]:
    """The hosts, and the staff who have yet to host."""
    hosts = list(hosts_of(scope))
    others = staff_who_host(scope).exclude(user__in=[host.login_id for host in hosts if host.login_id])
    choices = [(str(host.pk), str(host)) for host in hosts]
    choices += [(f"login-{pk}", name) for pk, name in others.values_list("user", "user__username")]
    return [("", "Nobody yet"), *sorted(choices, key=lambda choice: choice[1].casefold())]


def _chosen_host(write: Write, choice: str) -> Host | None:
    if choice.startswith("login-"):
        return host_with_login(write, User.objects.get(pk=choice.removeprefix("login-")))
    return write.league.hosts.filter(pk=choice or 0).first()


class _HostField(forms.ChoiceField):
    def __init__(self, scope: Scope) -> None:
        super().__init__(label="Host", choices=_host_choices(scope), required=False)
        self._scope = scope

    def clean(self, value: Any) -> Host | None:
        choice = super().clean(value)
        with writing(self._scope.league, self._scope.user) as write:
            return _chosen_host(write, choice)


class HostedAdmin(ScopedAdmin):
    """For a model with a host and dealers."""

    autocomplete_fields = ("dealers",)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "host":
            return _HostField(require_scope(request))
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        if db_field.name == "dealers":
            field.help_text = "Type a player's name. Add a dealer who doesn't play as a guest."
        return field

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.chosen_dealers = form.cleaned_data.get("dealers")
        super().save_model(request, obj, form, change)

    def save_related(self, *args: Any, **kwargs: Any) -> None:
        """`store` has stored the dealers."""


class RotaPages(HostedAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [self.page("rota/", self.rota, "rota", needs="view"), *super().get_urls()]

    def rota(self, request: HttpRequest) -> HttpResponse:
        scope = require_scope(request)
        today, choices = scope.league.today(), _host_choices(scope)
        day = _day_asked(request) or today
        monday = day - day.weekday() * DAY
        week = scope.limit(Event.objects.filter(date__range=(monday, monday + 6 * DAY)), venue="venue")
        nights = on_the_rota(week).select_related("venue", "host__login").prefetch_related("dealers")
        events = list(nights.order_by("date", "time", "venue__key"))
        changeable = [event for event in events if may_set_rota(scope, event.date)]
        if request.method == "POST":
            self._save_rota(request, changeable, dict(choices))
            return redirect(f"{request.path}?week={monday}")
        context: dict[str, Any] = {
            "events": events,
            "choices": choices,
            "gaps": sum(event.host is None for event in events),
        }
        context |= {"monday": monday, "before": monday - 7 * DAY, "after": monday + 7 * DAY, "today": today}
        context["changeable"] = set(changeable)
        beyond = monday + 6 * DAY > today + AHEAD
        return self.render(request, "admin/tournaments/event/rota.html", "Rota", opts=None, beyond=beyond, **context)

    def _save_rota(self, request: HttpRequest, events: list[Event], known: dict[str, str]) -> None:
        """Only what this person changed is stored, so that an old page undoes nobody's work."""
        asked = request.POST
        chosen = {event: asked[f"host-{event.pk}"] for event in events if f"host-{event.pk}" in asked}
        changed = {event: choice for event, choice in chosen.items() if choice != asked.get(f"was-{event.pk}")}

        def save(write: Write) -> None:
            for event, choice in changed.items():
                if choice not in known or not Event.objects.filter(pk=event.pk).exists():
                    raise Refused(f"The host of {event} can't be chosen any more. Nothing was saved.")
                set_rota(write, event, _chosen_host(write, choice))

        if changed:
            attempt(request, save, f"The rota is saved, with {counted(len(changed), 'change')}.")
        else:
            messages.info(request, "Nothing was changed.")


def _day_asked(request: HttpRequest) -> datetime.date | None:
    try:
        day = datetime.date.fromisoformat(request.GET.get("week", ""))
    except ValueError:
        return None
    return day if 1900 < day.year < 3000 else None
