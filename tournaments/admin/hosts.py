"""The admin's hosts."""

from copy import deepcopy
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from league.access.invitations import LIFETIME, invite_host, withdraw
from league.access.roles import may_grant
from league.access.scope import require_scope
from league.admin.base import ScopedAdmin
from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.mail.links import link_to_copy
from league.mail.outbox import sends_email
from league.models import Host, Staff, User
from league.roster.hosts import hosts_within
from tournaments.calendar.rota import hosts_of
from tournaments.identity.hosts import merge_hosts
from tournaments.imports.plans.venue_setup.records import invitations_to


class _HostForm(forms.ModelForm):
    duplicate = forms.ModelChoiceField(
        Host.objects.none(),
        required=False,
        label="Merge in",
        empty_label="Nobody",
        help_text="If the same person is listed twice. The other's nights and statements move here, for good.",
    )


@admin.register(Host)
class HostAdmin(ScopedAdmin):
    regional_may = ("view", "change")
    form = _HostForm
    list_display = ("host", "email_address", "login_name")
    search_fields = ("name", "email", "login__username")
    search_help_text = "By name or email address."
    lookups = ("id",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Host]:
        return hosts_of(require_scope(request))

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A regional manager can't change someone who also works in another region."""
        return super().has_change_permission(request) and (obj is None or self._own(request).contains(obj))

    def _own(self, request: HttpRequest) -> QuerySet[Host]:
        scope = require_scope(request)
        return hosts_of(scope).filter(pk__in=hosts_within(scope.league, scope.venue_ids))

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        merges = obj and self.has_change_permission(request, obj)
        return ("name", "email", "login", *["duplicate"] * bool(merges))

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return () if require_scope(request).is_manager else ("login",)

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, obj, change, **kwargs)
        # The declared field is shared between requests.
        field = form.base_fields["duplicate"] = deepcopy(_HostForm.base_fields["duplicate"])
        field.queryset = self._own(request).exclude(pk=obj.pk) if obj else Host.objects.none()  # type: ignore[attr-defined]
        return form

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.duplicate = form.cleaned_data["duplicate"]
        super().save_model(request, obj, form, change)

    def get_urls(self) -> list[URLPattern]:
        return [self.page("<int:pk>/invite/", require_POST(self.invite), "invite"), *super().get_urls()]

    def invite(self, request: HttpRequest, pk: int) -> HttpResponse:
        """A new link for their venues, in place of any earlier one."""
        scope, host = require_scope(request), self.object_or_404(request, pk)
        earlier = invitations_to(scope.league, host.email)
        theirs = Q(pk__in=host.schedules.values("venue")) | Q(pk__in=host.events.values("venue"))
        venues = list(scope.venues().filter(theirs | Q(pk__in=earlier.values("venues"))))
        if not (host.email and venues):
            messages.error(request, f"To be invited, {host} needs an email address, and a schedule or a night to host.")
            return redirect("admin:league_host_changelist")
        with writing(scope.league, scope.user) as write:
            for invitation in earlier:
                if may_grant(scope, Staff.Role.HOST, invitation.venues.all()):
                    withdraw(write, invitation)
            token = invite_host(write, str(host), host.email, venues)[1]
        link = link_to_copy(request, reverse("accounts:link", args=[token]))
        context = {"link": link, "days": LIFETIME.days, "emailed_to": sends_email() and host.email}
        return self.render(request, "admin/league/invitation/link.html", f"Link for {host}", **context)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "login":
            logins = User.objects.filter(pk__in=require_scope(request).league.staff.values("user"))
            hosting = User.objects.filter(pk__in=self.get_queryset(request).values("login"))
            return db_field.formfield(queryset=(logins | hosting).order_by("username"), empty_label="None yet")
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def store(self, write: Write, obj: Host, old: Host | None) -> None:
        duplicate = getattr(obj, "duplicate", None)
        obj.email = obj.email.lower()
        others = write.league.hosts.exclude(pk=obj.pk).exclude(pk__in=[duplicate.pk] if duplicate else [])
        if not (obj.name or obj.email or obj.login):
            raise Refused("Give a name, an email address or a login.")
        if obj.email and others.filter(email=obj.email).exists():
            raise Refused("Another host has that email address. If they are the same person, merge them.")
        if obj.login and others.filter(login=obj.login).exists():
            raise Refused("Another host has that login. If they are the same person, merge them.")
        super().store(write, obj, old)
        if duplicate:
            merge_hosts(write, obj, duplicate)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Their coming nights become gaps in the rota."""
        kept = (host for host in objs if host.statements.exists() or host.events.filter(games__isnull=False).exists())
        return list(map(str, objs)), {}, set(), ["The nights that they hosted, or their statements." for _ in kept]

    def host(self, host: Host) -> str:
        return str(host)

    @admin.display(description="Login")
    def login_name(self, host: Host) -> str:
        if host.login:
            return host.login.username
        address = reverse("admin:league_host_invite", args=[host.pk])
        return format_html('<button class="btn small" form="inviting" formaction="{}">Invite</button>', address)
