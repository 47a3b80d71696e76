"""The admin site. It shows one league at a time, and rights come from `league.scope`, not Django's permissions."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.forms import AuthenticationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, URLResolver, path
from django.views.decorators.http import require_POST

from league.scope import choose_league, current_scope, working_leagues


class LeagueAdminSite(admin.AdminSite):
    site_header = site_title = "Chip Leader"
    index_title = "Desk"
    login_form = AuthenticationForm

    def has_permission(self, request: HttpRequest) -> bool:
        user = request.user
        return user.is_active and (user.is_superuser or working_leagues(user).exists())

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        scope = current_scope(request)
        return {
            **super().each_context(request),
            "scope": scope,
            "working_leagues": working_leagues(request.user),
            "site_url": scope.league.get_absolute_url() if scope else None,
        }

    def get_urls(self) -> list[URLResolver | URLPattern]:
        return [path("switch/", self.admin_view(require_POST(self.switch_league)), name="switch"), *super().get_urls()]

    def switch_league(self, request: HttpRequest) -> HttpResponse:
        slug = request.POST.get("to", "").replace("\0", "")
        choose_league(request, get_object_or_404(working_leagues(request.user), slug=slug))
        return redirect("admin:index")
