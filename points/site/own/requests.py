"""What the pages that differ from one visitor to the next have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from league.access.player_logins import signed_in
from league.changes.writing import Write, writing
from league.core.errors import Refused
from points.site.requests.league_request import LeagueRequest, View, league_or_404


def personal(view: View) -> View:
    """Turn `view(request, ...)` into a Django view that no cache keeps. The view decides who may see what."""

    @never_cache
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def serve(http: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
        request = LeagueRequest(http, league_or_404(slug))
        if not request.catalogue.has_rules:
            raise Http404
        return view(request, **arguments)

    return serve


def for_the_player(view: View) -> View:
    """As `personal`, for `view(request, who, ...)`. Anyone else is asked to sign in."""

    @personal
    @wraps(view)
    def serve(request: LeagueRequest, **arguments: Any) -> HttpResponse:
        who = signed_in(request.http, request.league)
        return view(request, who, **arguments) if who else redirect(request.url("sign-in"))

    return serve


def show(request: LeagueRequest, template: str, status: int = 200, **context: Any) -> HttpResponse:
    """With `league=None` the page has the plain frame, which doesn't name a private league."""
    shared = {"site": request, "league": request.league, "slug": request.league.slug, "path": request.http.path}
    return render(request.http, f"points/site/own/{template}.html", shared | context, status=status)


def attempt(request: LeagueRequest, change: Callable[[Write], object], announcement: str) -> None:
    """Make a change, and say on the next page how it went."""
    try:
        with writing(request.league) as write:
            change(write)
    except Refused as refusal:
        messages.error(request.http, str(refusal))
    else:
        messages.success(request.http, announcement)
