"""The admin's pages for sign-up posters, and for the sign-ups that come from them."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin, attempt
from league.core.names import _as_id
from tournaments.identity import sign_ups
from tournaments.identity.players import numbered
from tournaments.models import Poster, SignUp

_LISTED = 30


@admin.register(Poster)
class PosterAdmin(ScopedAdmin):
    venue_path = "venue"
    hosts_may = ("view", "add")
    regional_may = ("delete",)
    managers_may = ("view", "add", "delete")
    fields = ("venue",)
    list_display = ("venue", "made_at", "poster")
    list_select_related = ("venue", "league")
    # A filter on the token would spell out another venue's.
    lookups = ("venue__id__exact",)

    @admin.display(description="Poster")
    def poster(self, poster: Poster) -> str:
        return format_html('<a class="btn small" href="{}">Print</a>', poster.get_absolute_url())


@admin.register(SignUp)
class SignUpAdmin(ScopedAdmin):
    managers_may = ("view", "change")

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("", self.changelist_view, "changelist"),
            self.page("<int:pk>/decide/", require_POST(self.decide_view), "decide"),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        rows = self.get_queryset(request).select_related("league", "venue", "player")
        waiting = [
            (row, sign_ups.possible_duplicates(row), sign_ups.find_referrer(row))
            for row in rows.filter(on_desk=True).order_by("pk")[:_LISTED]
        ]
        context = {"waiting": waiting, "latest": rows.filter(on_desk=False)[:_LISTED]}
        return self.render(request, "admin/sign_ups/list.html", "Sign-ups", **context)

    def decide_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        scope, choice = require_scope(request), request.POST.get("choice", "")
        if SignUp.objects.filter(pk=pk).exclude(league=scope.league).exists():
            raise Http404
        if choice == "new":
            attempt(request, partial(sign_ups.add_as_new, pk=pk), lambda one: f"{numbered(one)} is a player now.")
        elif choice == "dismiss":
            attempt(request, partial(sign_ups.dismiss, pk=pk), "The sign-up is off the desk.")
        elif player := scope.players().filter(pk=_as_id(choice)).first():
            join = partial(sign_ups.join_to_player, pk=pk, player=player)
            attempt(request, join, f"{numbered(player)} can now sign in with that address.")
        return redirect("admin:tournaments_signup_changelist")
