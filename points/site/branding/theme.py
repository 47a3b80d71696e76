"""The files that are made from a league's colour."""

from functools import lru_cache

from django.template.loader import render_to_string

from points.site.branding import colours


@lru_cache
def _stylesheet(colour: str) -> str:
    brand = colours.parse(colour)
    palettes = {"light": colours.light(brand), "dark": colours.dark(brand)}
    context = {mode: [(name, colours.as_hex(one)) for name, one in own.items()] for mode, own in palettes.items()}
    return render_to_string("points/site/branding/theme.css", context)


@lru_cache
def _chip(colour: str) -> str:
    return render_to_string("points/site/branding/icon.svg", {"colour": colour})
