"""Staff, their invitations and, for the install's owner, the logins themselves."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse
from django.utils import timezone
from django.utils.html import format_html

from league.access import invitations, roles
from league.access.scope import require_scope
from league.admin.base import ScopedAdmin, is_plain_lookup
from league.admin.lists import _CheckedListAdmin
from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.mail.links import link_to_copy
from league.mail.outbox import sends_email
from league.models import Invitation, Staff, User

# Rights come from roles, so Django's groups would only mislead.
admin.site.unregister(Group)


class RoleAdmin(ScopedAdmin):
    """A form with a role, venues for a host, and a region for a regional manager."""

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*super().get_fields(request, obj), *["region"] * require_scope(request).is_manager]

    def formfield_for_choice_field(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        choices = [(role.value, role.label) for role in roles.grantable_roles(require_scope(request))]
        return db_field.formfield(**kwargs, choices=choices, widget=forms.RadioSelect)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name != "venues":
            return super().formfield_for_dbfield(db_field, request, **kwargs)
        return db_field.formfield(queryset=require_scope(request).venues(), widget=forms.CheckboxSelectMultiple)

    @admin.display(description="Role", ordering="role")
    def role_name(self, row: Staff | Invitation) -> str:
        return "New password" if getattr(row, "login_id", None) else row.get_role_display().partition(":")[0]

    @admin.display(description="Venues")
    def venue_names(self, row: Staff | Invitation) -> str:
        if row.region:
            return f"All in {row.region}"
        return "All" if row.role == Staff.Role.MANAGER else ", ".join(map(str, row.venues.all()))

    def show_link(self, request: HttpRequest, name: str, token: str, email: str = "") -> HttpResponse:
        link = link_to_copy(request, reverse("accounts:link", args=[token]))
        context = {"link": link, "days": invitations.LIFETIME.days, "emailed_to": sends_email() and email}
        return self.render(request, "admin/league/invitation/link.html", f"Link for {name}", **context)


@admin.register(Staff)
class StaffAdmin(RoleAdmin):
    regional_may = ("view", "change", "delete")
    list_display = ["user", "role_name", "venue_names", "last_login"]
    list_filter = ["role"]
    search_fields = ["user__username"]
    search_help_text = "By username."
    ordering = ["user__username"]
    fields = ["user", "role", "venues"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Staff]:
        scope, staff = require_scope(request), super().get_queryset(request)
        if not scope.is_manager:
            staff = staff.filter(pk__in=scope.venues().values("hosts"))
        return staff.select_related("user", "region").prefetch_related("venues")

    def get_urls(self) -> list[URLPattern]:
        return [self.page("<int:pk>/password-link/", self.password_link, "password_link"), *super().get_urls()]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["user"] if obj else []

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Choosing among all the install's logins is for its owner. A manager invites."""
        return request.user.is_superuser and super().has_add_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_change_permission(request) and (not obj or roles.may_manage(require_scope(request), obj))

    has_delete_permission = has_change_permission

    @admin.display(description="Last login", ordering="user__last_login", empty_value="Never")
    def last_login(self, staff: Staff) -> Any:
        return staff.user.last_login

    def save_model(self, request: HttpRequest, obj: Staff, form: Any, change: bool) -> None:
        scope = require_scope(request)
        with writing(scope.league, scope.user) as write:
            if not change and scope.league.staff.filter(user=obj.user).exists():
                raise Refused(f"{obj.user} already has a role in this league.")
            obj.pk = roles.set_role(write, obj.user, obj.role, form.cleaned_data["venues"], obj.region).pk

    def save_related(self, *args: Any, **kwargs: Any) -> None:
        """`set_role` has stored the venues."""

    def remove(self, write: Write, obj: Staff) -> None:
        write.log("removed", obj, roles.describe(obj))
        obj.delete()

    def password_link(self, request: HttpRequest, pk: int) -> HttpResponse:
        staff = self.object_or_404(request, pk)
        if not self.has_change_permission(request, staff):
            raise PermissionDenied
        if request.method != "POST":
            return self.render(request, "admin/league/staff/password_link.html", f"New password for {staff.user}")
        try:
            token = invitations.password_link(require_scope(request), staff.user)
        except Refused as refusal:
            messages.error(request, str(refusal))
            return redirect("admin:league_staff_change", pk)
        return self.show_link(request, staff.user.username, token, staff.user.email)


@admin.register(Invitation)
class InvitationAdmin(RoleAdmin):
    """The links that have not been used. One can be withdrawn, but not edited: it may already be in other hands."""

    managers_may = regional_may = ("view", "add", "delete")
    list_display = ["name", "role_name", "venue_names", "expiry", "withdrawal"]
    list_display_links = None
    fields = ["name", "email", "role", "venues"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        scope, links = require_scope(request), super().get_queryset(request).prefetch_related("venues", "region")
        return links if scope.is_manager else links.filter(made_by=scope.user)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = self.get_form(request)(request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                token = invitations.invite(require_scope(request), **form.cleaned_data)
            except Refused as refusal:
                form.add_error(
                    "region" if form.cleaned_data["role"] == Staff.Role.REGIONAL else "venues", refusal.problems
                )
            else:
                return self.show_link(request, form.cleaned_data["name"], token, form.cleaned_data["email"])
        return self.render(request, "admin/league/invitation/invite.html", "Invite someone", form=form)

    @admin.display(description="Expires", ordering="expires_at")
    def expiry(self, invitation: Invitation) -> Any:
        return invitation.expires_at if invitation.expires_at > timezone.now() else "Expired"

    @admin.display(description="Action")
    def withdrawal(self, invitation: Invitation) -> str:
        url = reverse("admin:league_invitation_delete", args=[invitation.pk])
        return format_html('<a class="btn small" href="{}">Withdraw</a>', url)

    def remove(self, write: Write, obj: Invitation) -> None:
        invitations.withdraw(write, obj)


@admin.register(User)
class LoginAdmin(_CheckedListAdmin, UserAdmin):
    """Logins belong to the whole install. One is switched off rather than deleted, so that its changes keep a name."""

    actions = None
    show_facets = admin.ShowFacets.NEVER
    list_display = ["username", "leagues", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_superuser"]
    search_fields = ["username"]
    filter_horizontal = []
    fieldsets = [
        (None, {"fields": ["username", "email", "password", "is_active", "is_superuser", "leagues", "last_login"]})
    ]
    add_fieldsets = [(None, {"fields": ["username", "email", "password1", "password2"]})]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("roles__league")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        # So that the last owner can't lock everyone out.
        return ["leagues", "last_login", *(["is_active", "is_superuser"] if obj == request.user else [])]

    def lookup_allowed(self, lookup: str, value: Any, request: Any = None) -> bool:
        return is_plain_lookup(lookup) and super().lookup_allowed(lookup, value, request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_module_permission = has_add_permission = has_change_permission = has_view_permission

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description="Roles")
    def leagues(self, user: User) -> str:
        return ", ".join(f"{staff.role} of {staff.league}" for staff in user.roles.all())
