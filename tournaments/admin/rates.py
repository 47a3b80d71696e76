"""The admin's hosts, venue fees and host rates."""

from decimal import Decimal
from typing import Any

from django.contrib import admin, messages
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from league.access.invitations import LIFETIME, invite_host, withdraw
from league.access.scope import require_scope
from league.admin.base import ScopedAdmin
from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.core.fixed_point import money
from league.mail.links import link_to_copy
from league.mail.outbox import sends_email
from league.models import Host, User
from tournaments.calendar.rota import hosts_of
from tournaments.imports.plans.venue_setup.records import invitations_to
from tournaments.models import HostRate, VenueRate
from tournaments.statements.rates import remove_rate, save_rate


class _RateAdmin(ScopedAdmin):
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
    ordering = ("venue__key", F("start").desc(nulls_last=True))  # type: ignore[assignment]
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
    ordering = (F("host").asc(nulls_first=True), F("start").desc(nulls_last=True))  # type: ignore[assignment]

    @admin.display(description="Host")
    def whose(self, rate: HostRate) -> str:
        return str(rate.host or "Every host")

    def per_night(self, rate: HostRate) -> str:
        return money(rate.pay_per_night, rate.league.currency)


@admin.register(Host)
class HostAdmin(ScopedAdmin):
    regional_may = ("view",)
    fields = ("name", "email", "login")
    list_display = ("host", "email_address", "login_name")
    search_fields = ("name", "email", "login__username")
    search_help_text = "By name or email address."
    lookups = ("id",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Host]:
        return hosts_of(require_scope(request))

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
        obj.email, others = obj.email.lower(), write.league.hosts.exclude(pk=obj.pk)
        if not (obj.name or obj.email or obj.login):
            raise Refused("Give a name, an email address or a login.")
        if obj.email and (other := others.filter(email=obj.email).first()):
            raise Refused(f"That email address is {other}'s.")
        if obj.login and (other := others.filter(login=obj.login).first()):
            raise Refused(f"That login is {other}'s.")
        super().store(write, obj, old)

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

    def get_list_display(self, request: HttpRequest) -> Any:
        return self.list_display if self.allows(request, "change") else ("host", "email_address", "login")
