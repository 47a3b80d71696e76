from django.http import HttpResponse
from django.shortcuts import redirect

from points.site.requests.board_selection import current
from points.site.requests.league_request import LeagueRequest, public

_MOST_FOUND = 50


@public()
def search(request: LeagueRequest) -> HttpResponse:
    """A search that finds one player opens their page."""
    query = request.query.get("q", "")
    found = request.privacy.search(query, _MOST_FOUND + 1)
    if len(found) == 1:
        return redirect(request.url("player", found[0].id))
    selection = current(request)
    rows = [(one, selection.ranking.of(one.id)) for one in found[:_MOST_FOUND]]
    context = {"q": query, "found": rows, "more": len(found) > _MOST_FOUND, "period": selection.period}
    return request.render("players/search", context)
