"""What a venue's owner sees through their private link. It needs no login, and names no player."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.models import Venue
from tournaments.calendar.reports import month_asked, report_context
from tournaments.statements.owner_links import owner_path, token_opens
from tournaments.statements.showing import statement_context


@never_cache
@require_safe
def home(request: HttpRequest, venue_id: int, token: str) -> HttpResponse:
    if (venue := _opened(venue_id, token)) is None:
        return _dead_link(request)
    context = report_context(venue, month_asked(request)) | {
        "statements": venue.statements.defer("lines", "attendance")
    }
    return _page(request, "owner", venue, f"Poker nights at {venue}", context)


@never_cache
@require_safe
def statement(request: HttpRequest, venue_id: int, token: str, number: int) -> HttpResponse:
    if (venue := _opened(venue_id, token)) is None:
        return _dead_link(request)
    found = get_object_or_404(venue.statements, number=number)
    return _page(request, "owner_statement", venue, found.title, statement_context(found))


def _opened(venue_id: int, token: str) -> Venue | None:
    venue = Venue.objects.filter(pk=venue_id).select_related("league").first()
    return venue if venue and token_opens(venue, token) else None


def _page(request: HttpRequest, name: str, venue: Venue, title: str, context: dict[str, Any]) -> HttpResponse:
    context = context | {"title": title, "league": venue.league, "home": owner_path(venue)}
    response = render(request, f"tournaments/statements/{name}.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response


def _dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "tournaments/statements/dead_link.html", {"title": "This link doesn't work"}, status=404)
