"""A league's colours and logo."""

from pathlib import PurePath

from django.http import Http404, HttpResponse
from django.template.loader import render_to_string

from league.access.tv_links import BRANDING
from points.site.branding import colours
from points.site.requests.league_request import LeagueRequest, public

# Pages link to these with a version in the address.
_KEEP = {"Cache-Control": "max-age=31536000"}
# No SVG: it could carry a script.
_IMAGES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}


@public(standings_only=True, tv_screen=BRANDING)
def theme(request: LeagueRequest) -> HttpResponse:
    brand = colours.parse(request.league.colour)
    palettes = {"light": colours.light(brand), "dark": colours.dark(brand)}
    context = {mode: [(name, colours.as_hex(one)) for name, one in own.items()] for mode, own in palettes.items()}
    return HttpResponse(render_to_string("points/site/branding/theme.css", context), "text/css", headers=_KEEP)


@public(standings_only=True, tv_screen=BRANDING)
def icon(request: LeagueRequest) -> HttpResponse:
    """A chip in the league's colour, for the browser's tab."""
    chip = render_to_string("points/site/branding/icon.svg", {"colour": request.league.colour})
    return HttpResponse(chip, content_type="image/svg+xml", headers=_KEEP)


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
