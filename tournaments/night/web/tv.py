"""A game's clock on the bar's TV: for a host who is logged in, or by a venue's secret link."""

import contextlib
import datetime

from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.access.tv_links import REPLACED, tv_token, tv_token_opens
from league.core.errors import Refused
from league.models import Venue
from tournaments.models import Game
from tournaments.night.hosted_game import HostedGame
from tournaments.night.web.view_models import GameViewModel


def tv_link(venue: Venue) -> str:
    return reverse("night:tv-link", args=[venue.pk, tv_token(venue.league, _screen(venue))])


def _screen(venue: Venue) -> str:
    return f"clock {venue.pk}"


@never_cache
@require_safe
def venue_tv(request: HttpRequest, venue_id: int, token: str) -> HttpResponse:
    """It follows the venue from game to game and from week to week, so a TV is set up once."""
    venue = Venue.objects.select_related("league").filter(pk=venue_id).first()
    if venue is None or not tv_token_opens(venue.league, _screen(venue), token):
        raise PermissionDenied(REPLACED)
    if game := _game_at(venue):
        with contextlib.suppress(Refused):
            return show_game(request, HostedGame(game, timezone.now()))
    return render(request, "tournaments/night/tv.html", {"league": venue.league, "venue": venue})


def _game_at(venue: Venue) -> Game | None:
    """Of the venue's latest night: the first game that is still running, or else the last one."""
    today = venue.league.today()
    current = Q(status=Game.Status.RUNNING) | Q(event__date__gte=today - datetime.timedelta(days=1))
    games = Game.objects.filter(current, event__venue=venue, event__date__lte=today, steps__number=1)
    found = list(games.select_related("league", "event__venue").order_by("event__date", "pk"))
    latest = [game for game in found if game.event_id == found[-1].event_id]
    return next((game for game in latest if game.status == Game.Status.RUNNING), found[-1] if found else None)


def show_game(request: HttpRequest, hosted: HostedGame) -> HttpResponse:
    view_model = GameViewModel(hosted, public=True)
    if request.headers.get("X-Stamp") == view_model.stamp:
        return HttpResponse(status=204)
    context = {"league": hosted.league, "venue": hosted.event.venue, "game": hosted.game, "view_model": view_model}
    return render(request, "tournaments/night/tv.html", context | {"state": hosted.state, "rules": hosted.state.rules})
