"""A league's colours and logo."""

from pathlib import PurePath

from django.http import Http404, HttpResponse

from league.access.tv_links import BRANDING
from points.site.branding.theme import _chip, _stylesheet
from points.site.requests.league_request import LeagueRequest, public

# Pages link to these with a version in the address.
_KEEP = {"Cache-Control": "max-age=31536000"}
# No SVG: it could carry a script.
_IMAGES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}


@public(standings_only=True, tv_screen=BRANDING)
def theme(request: LeagueRequest) -> HttpResponse:
    return HttpResponse(_stylesheet(request.league.colour), "text/css", headers=_KEEP)


@public(standings_only=True, tv_screen=BRANDING)
def icon(request: LeagueRequest) -> HttpResponse:
    """A chip in the league's colour, for the browser's tab."""
    return HttpResponse(_chip(request.league.colour), content_type="image/svg+xml", headers=_KEEP)


@public(standings_only=True, tv_screen=BRANDING)
def logo(request: LeagueRequest) -> HttpResponse:
    file = request.league.logo
    kind = _IMAGES.get(PurePath(file.name or "").suffix.lower())
    if kind is None:
        raise Http404
    try:
        with file.open("rb"):
            return HttpResponse(file.read(), content_type=f"image/{kind}", headers=_KEEP)
    except FileNotFoundError:
        raise Http404 from None
