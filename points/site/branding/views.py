"""A league's colours and logo."""

from pathlib import PurePath

from django.http import Http404, HttpResponse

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
    light, dark = (
        "".join(f"--{name}:{colours.as_hex(colour)};" for name, colour in palette.items())
        for palette in (colours.light(brand), colours.dark(brand))
    )
    rules = (
        f":root{{{light}}}",
        f"@media screen and (prefers-color-scheme:dark){{:root:not(.light){{{dark}}}}}",
        f":root.dark{{{dark}}}",
    )
    return HttpResponse("\n".join(rules), content_type="text/css", headers=_KEEP)


@public(standings_only=True, tv_screen=BRANDING)
def icon(request: LeagueRequest) -> HttpResponse:
    """A chip in the league's colour, for the browser's tab."""
    chip = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" fill="none" stroke="#fff">'
        f'<circle cx="16" cy="16" r="16" stroke="none" fill="{colours.as_hex(colours.parse(request.league.colour))}"/>'
        '<circle cx="16" cy="16" r="13" stroke-width="4" stroke-dasharray="5.2 8.41"/>'
        '<circle cx="16" cy="16" r="7" stroke-width="1.5"/></svg>'
    )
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
