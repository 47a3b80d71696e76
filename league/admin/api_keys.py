"""API keys in the admin. One is made or revoked, but never edited: it is already in other hands."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse
from django.utils.html import format_html

from league.access.api_keys import create_api_key, revoke_api_key
from league.access.scope import require_scope
from league.admin.base import ScopedAdmin, attempt
from league.changes.writing import writing
from league.core.errors import Refused
from league.models import ApiKey


@admin.register(ApiKey)
class ApiKeyAdmin(ScopedAdmin):
    managers_may = ("view", "add")
    fields = ("name", "may_write", "venue")
    list_display = ("name", "rights", "made_at", "last_used_on", "action")
    list_display_links = None
    list_select_related = ("venue",)

    def get_urls(self) -> list[URLPattern]:
        return [self.page("<int:pk>/revoke/", self.revoke, "revoke", needs="add"), *super().get_urls()]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        scope, form = require_scope(request), self.get_form(request)(request.POST if request.method == "POST" else None)
        venue: Any = form.fields["venue"]
        venue.widget, venue.empty_label = venue.widget.widget, "Any venue"
        if form.is_valid():
            try:
                with writing(scope.league, scope.user) as write:
                    key = create_api_key(write, **form.cleaned_data)
                return self.render(request, "admin/league/apikey/made.html", "Your new API key", key=key)
            except Refused as refusal:
                form.add_error("name", refusal.problems)
        return self.render(request, "admin/league/apikey/make.html", "Make an API key", form=form)

    def revoke(self, request: HttpRequest, pk: int) -> HttpResponse:
        key = self.object_or_404(request, pk)
        if request.method != "POST":
            return self.render(request, "admin/league/apikey/revoke.html", f"Revoke “{key.name}”", key=key)
        attempt(request, lambda write: revoke_api_key(write, key), f"{key} no longer works.")
        return redirect("admin:league_apikey_changelist")

    @admin.display(description="It can")
    def rights(self, key: ApiKey) -> str:
        return f"Read, and post results at {key.venue or 'any venue'}" if key.may_write else "Read"

    @admin.display(description="Action")
    def action(self, key: ApiKey) -> str:
        if key.revoked_at:
            return format_html('<span class="badge bad">{}</span>', "Revoked")
        url = reverse("admin:league_apikey_revoke", args=[key.pk])
        return format_html('<a class="btn small" href="{}">Revoke</a>', url)
