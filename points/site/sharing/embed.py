from csp.decorators import csp_replace
from django.http import HttpResponse
from django.views.decorators.clickjacking import xframe_options_exempt

from points.site.presenters.leaders import leaders
from points.site.requests.board_selection import chosen
from points.site.requests.league_request import LeagueRequest, public

_MOST = 100


@xframe_options_exempt
@csp_replace({"frame-ancestors": None})
@public(standings_only=True)
def embed(request: LeagueRequest) -> HttpResponse:
    """A board with nothing around it, for a frame on the league's own website."""
    selection = chosen(request)
    context = {
        "selection": selection,
        "leaders": leaders(selection, min(request.whole("top", 10), _MOST)),
        "theme": request.query.get("theme") if request.query.get("theme") in ("light", "dark") else "",
    }
    return request.render("sharing/embed", context)
