"""The race for a final."""

import datetime
from contextlib import suppress
from itertools import groupby
from typing import Any

from django.http import Http404, HttpResponse

from league.core.errors import Refused
from league.core.phrases import counted
from points.finals.history import PastFinal, past_finals
from points.finals.lists import Qualifiers, list_for_page
from points.finals.qualifying.seat_lists import seats_among
from points.finals.series import Series
from points.site.presenters.pools import pool_links
from points.site.presenters.rule_descriptions import route_in_words
from points.site.presenters.seats import PublicList
from points.site.presenters.stages import stages
from points.site.requests import periods
from points.site.requests.league_request import LeagueRequest, public, query_string
from points.site.views.champions import champions_of

_PER_PAGE = 100
_HEATS_PER_PAGE = 40
_MOST_ALTERNATES = 15
_MOST_CUTS = 12


@public()
def final(request: LeagueRequest, key: str) -> HttpResponse:
    notices: list[str] = []
    listing = _listing(request, key, notices)
    race, query = PublicList(request, listing), request.query.get("q", "")
    listing = race.listing
    seats = listing.seats
    if query:
        found = {pk for pk, _, _ in request.privacy.search(query)}
        seats = seats_among(seats, found.__contains__)
    page = request.page(seats, _PER_PAGE)
    past = past_finals(request.league, key)
    played = next((one for one in past if (one.key, one.period) == (listing.key, listing.period) and one.games), None)
    month = listing.period.slug
    context = {
        "section": "final",
        "notices": notices,
        "public": race,
        "listing": listing,
        "month": month,
        "q": query,
        "groups": [(route, list(own)) for route, own in groupby(race.public_seats(page), lambda seat: seat.route)],
        "page": page,
        "alternates": race.public_seats(listing.alternates[:_MOST_ALTERNATES]),
        "pools": pool_links(request, listing.period.end, listing.final.key),
        "routes": _routes(race),
        "awaited": race.awaited() if race.is_current else None,
        "played": played and champions_of(request, [played])[0],
        "past": champions_of(request, [one for one in past if one.period != listing.period][:5]),
        "others": list(request.rules.finals.values()) if len(request.rules.finals) > 1 else [],
        "summary": f"{len(listing.seats):,} qualified{'' if listing.closed else ' so far'} for {listing.title}.",
        "stages": stages(listing.rules, listing.final.key),
        **_neighbours(request, listing),
    }
    if listing.has_heats:
        return request.render("finals/heats", context | _heats(request, listing, past))
    return request.render("finals/final", context)


def _heats(request: LeagueRequest, listing: Qualifiers, past: list[PastFinal]) -> dict[str, Any]:
    page = request.page(Series(request.league, listing.key).heats(listing.period), _HEATS_PER_PAGE)
    won = {
        one.key: [request.privacy.name(p.name, p.pk) for p in one.champions]
        for one in past
        if one.period == listing.period
    }
    lists = (list_for_page(request.league, heat.key, listing.period.start) for heat in page)
    heats = [(PublicList(request, heat), won.get(heat.key)) for heat in lists]
    return {"page": page, "heats": heats, "summary": f"{listing.title}: {counted(page.paginator.count, 'heat')}."}


def _listing(request: LeagueRequest, key: str, notices: list[str]) -> Qualifiers:
    """The period asked for; or else the running one; or, if that is empty, the latest with a result."""
    if "month" in request.query:
        try:
            return list_for_page(request.league, key, periods.first_day(request.query["month"]))
        except Refused as refusal:
            notices.append(str(refusal))
    running, latest = _on(request, key, request.today), request.catalogue.last_day
    if running is None:
        return _between_periods(request, key)
    if (
        not (running.seats or running.has_heats)
        and latest
        and latest < running.period.start
        and (earlier := _on(request, key, latest))
    ):
        notices.append(f"There are no results in {running.period.title} yet, so this is {earlier.period.title}.")
        return earlier
    return running


def _between_periods(request: LeagueRequest, key: str) -> Qualifiers:
    """In a gap, the period before or else the next. If the rules have dropped the final, the last that was held."""
    with suppress(Refused):
        series = Series(request.league, key)
        starts = [one.period.start for one in past_finals(request.league, key)[:1]]
        if series.final_key in request.rules.finals:
            sides = series.calendar.ended_before(request.today), next(series.calendar.onward(request.today), None)
            starts[:0] = [period.start for period in sides if period]
        if listing := next(filter(None, (_on(request, key, day) for day in starts)), None):
            return listing
    raise Http404


def _on(request: LeagueRequest, key: str, day: datetime.date) -> Qualifiers | None:
    try:
        return list_for_page(request.league, key, day)
    except Refused:
        return None


def _neighbours(request: LeagueRequest, listing: Qualifiers) -> dict[str, tuple[str, str]]:
    """The title and the query of the periods on either side, as far as there is anything to see."""
    first = request.catalogue.first_day or request.today
    sides = {"earlier": listing.previous, "later": listing.next}
    return {
        side: (periods.between(listing.final, *period).name, query_string({"month": period.slug}))
        for side, period in sides.items()
        if period and period.end >= first and period.start <= max(request.today, request.catalogue.last_day or first)
    }


def _routes(race: PublicList) -> list[tuple[str, str, list[tuple[str, str]], str]]:
    """Each route's name, its rule, its cut lines, and the query of its board."""
    listing, routes = race.listing, []
    period = periods.between(listing.final, *listing.period)
    for route in listing.final.routes:
        hidden = route.name in race.hidden_routes
        cuts = [(cut.where, cut.text) for cut in race.cuts if cut.route == route and cut.slots is not None]
        board = (
            ""
            if hidden or route.final or listing.final.per != "league"
            else query_string({"board": route.board, "period": period.key})
        )
        rule = route_in_words(route, listing.rules, race.request)
        routes.append((route.name, rule, cuts if len(cuts) <= _MOST_CUTS else [], board))
    return routes
