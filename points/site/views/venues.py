"""Where and when the league plays."""

from collections import defaultdict

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from league.models import Venue
from league.models.rules import Promotion
from points.site.news.views import _latest
from points.site.presenters.coming_games import coming_games
from points.site.presenters.leaders import leaders
from points.site.requests.board_selection import current
from points.site.requests.league_request import LeagueRequest, public
from points.site.views.results import finished_games, with_winners
from points.standings.filters import at_venue
from tournaments.calendar.schedules import current_schedules


def promotions(request: LeagueRequest, venue: Venue | None = None) -> list[Promotion]:
    """Those that are running or to come, soonest first."""
    found = request.league.promotions.filter(end__gte=request.today).select_related("venue").order_by("start", "pk")
    return list(found.filter(Q(venue=None) | Q(venue=venue)) if venue else found)


@public()
def venues(request: LeagueRequest) -> HttpResponse:
    weekly = defaultdict(list)
    for schedule in current_schedules(request.league):
        weekly[schedule.venue_id].append(schedule.in_words())
    regions = defaultdict(list)
    for venue in Venue.objects.filter(league=request.league).select_related("region"):
        regions[venue.region].append((venue, weekly[venue.pk]))
    context = {
        "section": "venues",
        "regions": sorted(regions.items(), key=lambda pair: (pair[0] is None, pair[0].key if pair[0] else "")),
        "coming": coming_games(request, 8),
        "promotions": promotions(request),
    }
    return request.render("venues/venues", context)


@public()
def venue(request: LeagueRequest, pk: int) -> HttpResponse:
    venue = get_object_or_404(Venue.objects.select_related("region"), league=request.league, pk=pk)
    selection = current(request, at_venue(pk, venue.name))
    schedules = list(current_schedules(request.league).filter(venue=venue))
    context = {
        "section": "venues",
        "venue": venue,
        "schedules": schedules,
        "coming": coming_games(request, 4, venue),
        "promotions": promotions(request, venue),
        "posts": _latest(request, venue),
        "selection": selection,
        "leaders": leaders(selection, 10),
        "results": with_winners(request, finished_games(request, selection.venue_filter)[:5]),
        "summary": ". ".join(filter(None, [venue.address, *(schedule.in_words() for schedule in schedules)])),
    }
    return request.render("venues/venue", context)
