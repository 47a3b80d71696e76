"""The 404 page, in a league's own colours where the address is in a league that the visitor may see."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from league.access.privacy import leagues_open_to
from points.site.requests.league_request import LeagueRequest


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    slug = request.path_info.split("/")[1].replace("\0", "")
    league = leagues_open_to(request).filter(slug=slug).first()
    context = {
        "code": 404,
        "heading": "No such page",
        "lines": ["The link may be mistyped, or what it pointed to may have been removed."],
    }
    in_league = LeagueRequest(request, league) if league else None
    if in_league and in_league.catalogue.has_rules:
        return in_league.render("error", context, status=404)
    return render(request, "points/site/error.html", context, status=404)
