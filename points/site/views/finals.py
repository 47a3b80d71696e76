"""The race for a final."""

import datetime
from itertools import groupby

from django.http import Http404, HttpResponse

from league.core.errors import Refused
from points.finals.history import past_finals
from points.finals.lists import Qualifiers, qualifiers
from points.finals.series import final_names
from points.site.presenters.pools import pool_links
from points.site.presenters.rule_descriptions import route_in_words
from points.site.presenters.seats import PublicList
from points.site.requests import periods
from points.site.requests.league_request import LeagueRequest, public, query_string
from points.site.views.champions import champions_of

_PER_PAGE = 100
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
        seats = [seat for seat in seats if seat.player in found]
    page = request.page(seats, _PER_PAGE)
    past = past_finals(request.league, key)
    played = next((one for one in past if one.period == listing.period and one.games), None)
    month = f"{listing.period.start:%Y-%m}"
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
        **_neighbours(request, listing),
    }
    return request.render("finals/final", context)


def _listing(request: LeagueRequest, key: str, notices: list[str]) -> Qualifiers:
    """The period asked for; or else the running one; or, if that is empty, the latest with a result."""
    if "month" in request.query:
        try:
            return qualifiers(request.league, key, periods.first_day(request.query["month"]))
        except Refused as refusal:
            notices.append(str(refusal))
    running, latest = _on(request, key, request.today), request.catalogue.last_day
    if running is None:
        # The rules may have dropped this final since.
        past = past_finals(request.league, key) if key in final_names(request.league) else []
        if not past:
            raise Http404
        return qualifiers(request.league, key, past[0].period.start)
    if not running.seats and latest and latest < running.period.start and (earlier := _on(request, key, latest)):
        notices.append(f"There are no results in {running.period.title} yet, so this is {earlier.period.title}.")
        return earlier
    return running


def _on(request: LeagueRequest, key: str, day: datetime.date) -> Qualifiers | None:
    try:
        return qualifiers(request.league, key, day)
    except Refused:
        return None


def _neighbours(request: LeagueRequest, listing: Qualifiers) -> dict[str, tuple[str, str]]:
    """The title and the query of the periods on either side, as far as there is anything to see."""
    first = request.catalogue.first_day or request.today
    sides = {"earlier": listing.previous, "later": listing.next}
    return {
        side: (periods.between(listing.final, *period).name, query_string({"month": f"{period.start:%Y-%m}"}))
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
        board = "" if hidden else query_string({"board": route.board, "period": period.key})
        rule = route_in_words(route, listing.rules, race.request)
        routes.append((route.name, rule, cuts if len(cuts) <= _MOST_CUTS else [], board))
    return routes
