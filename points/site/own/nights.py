"""The page of a coming night, where a player can say "I'll be there"."""

import datetime
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from league.access.player_logins import signed_in_player
from league.models import Venue
from league.rules.engine.rules import Rules
from league.rules.night import night_in_words
from points.site.own.requests import attempt, personal, show
from points.site.presenters import rule_descriptions as describe
from points.site.presenters.coming_games import games_on
from points.site.presenters.pools import pool_links
from points.site.requests.league_request import LeagueRequest, turn_away
from tournaments.calendar.promises import set_promise
from tournaments.calendar.schedules import usual_kind

_FARTHEST_AHEAD = datetime.timedelta(days=366)


@personal
def night(request: LeagueRequest, pk: int, date: datetime.date) -> HttpResponse:
    http = request.http
    if not request.privacy.lets_in(http):
        return turn_away(http)
    venue, player = get_object_or_404(Venue, league=request.league, pk=pk), signed_in_player(http, request.league)
    games = games_on(request, venue, date) if request.today <= date <= request.today + _FARTHEST_AHEAD else []
    event = venue.events.filter(date=date).first()
    if not (games or event):
        raise Http404
    if http.method == "POST":
        if player is None:
            return redirect(request.url("sign-in"))
        if (answer := http.POST.get("answer")) == "yes" and not games:
            messages.error(http, f"No game is coming at {venue} on that day.")
        elif answer in ("yes", "no"):
            change = partial(set_promise, player=player, venue=venue, date=date, coming=answer == "yes")
            attempt(request, change, "Your host will expect you." if answer == "yes" else "You are off the list.")
        return redirect(request.url("me") if "from_own_page" in http.POST else http.path)
    context: dict[str, Any] = {"section": "venues", "venue": venue, "date": date}
    if not games:
        return show(request, "night_over", event=event, played=event and event.games.finished(), **context)
    rules, promises = request.book.on(date), venue.promises.filter(date=date)
    keys = (usual_kind(venue.pk, date) if game.kind is None else game.kind for game in games)
    kinds = [rules.kinds.get(key) or next(iter(rules.kinds.values())) for key in keys]
    return show(
        request,
        "night",
        games=list(zip(games, kinds, strict=True)),
        kinds=[_described(request, rules, key) for key in dict.fromkeys(kind.key for kind in kinds)],
        player=player,
        is_promised=player and promises.filter(player=player).exists(),
        promised=promises.count(),
        pools=pool_links(request, date),
        **context,
    )


def _described(request: LeagueRequest, rules: Rules, key: str) -> dict[str, Any]:
    kind, currency = rules.kinds[key], request.league.currency if request.privacy.shows_money else None
    structure = dict(night_in_words(rules, key, currency=currency))
    prizes = [*describe.kind_in_words(kind, request), *structure.pop("Ending", ())]
    return {"kind": kind, "prizes": prizes, "grids": list(describe.kind_grids(kind)), "structure": structure.items()}
