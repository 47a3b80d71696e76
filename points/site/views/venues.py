"""Where and when the league plays."""

from collections import defaultdict

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from league.models import Venue
from league.models.rules import Promotion
from points.site.presenters.leaders import leaders
from points.site.requests.board_selection import current
from points.site.requests.league_request import LeagueRequest, public
from points.site.views.results import finished_games, with_winners
from points.standings.filters import at_venue
from tournaments.calendar.schedules import NextGame, current_schedules, next_games

_DAYS_AHEAD = 57


def promotions(request: LeagueRequest, venue: Venue | None = None) -> list[Promotion]:
    """Those that are running or to come, soonest first."""
    found = request.league.promotions.filter(end__gte=request.today).select_related("venue").order_by("start", "pk")
    return list(found.filter(Q(venue=None) | Q(venue=venue)) if venue else found)


def coming(request: LeagueRequest, most: int, venue: Venue | None = None) -> list[tuple[NextGame, list[str]]]:
    """The next games, each with what its promotions offer."""
    games = next_games(request.league, venue, days=_DAYS_AHEAD, first=request.today)
    return [(game, offers(request, game)) for game in games[:most]]


def offers(request: LeagueRequest, game: NextGame) -> list[str]:
    points, wins = request.book.multipliers(game.date, game.venue.pk)
    return [f"{what} × {factor:g}" for what, factor in (("Points", float(points)), ("Wins", wins)) if factor != 1]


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
        "coming": coming(request, 8),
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
        "coming": coming(request, 4, venue),
        "promotions": promotions(request, venue),
        "selection": selection,
        "leaders": leaders(selection, 10),
        "results": with_winners(request, finished_games(request, selection.venue_filter)[:5]),
        "summary": ". ".join(filter(None, [venue.address, *(schedule.in_words() for schedule in schedules)])),
    }
    return request.render("venues/venue", context)
