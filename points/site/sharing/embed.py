from django.http import HttpResponse
from django.views.decorators.clickjacking import xframe_options_exempt

from points.site.presenters.leaders import leaders
from points.site.requests.board_selection import chosen
from points.site.requests.league_request import LeagueRequest, public

_MOST = 100


@xframe_options_exempt
@public(standings_only=True)
def embed(visit: LeagueRequest) -> HttpResponse:
    """A board with nothing around it, for a frame on the league's own website."""
    choice = chosen(visit)
    context = {
        "choice": choice,
        "leaders": leaders(choice, min(visit.whole("top", 10), _MOST)),
        "theme": visit.query.get("theme") if visit.query.get("theme") in ("light", "dark") else "",
    }
    return visit.render("sharing/embed", context)
