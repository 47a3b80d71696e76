"""The options of the period and venue menus. They are joined here because a template loop over 500 venues is slow."""

from collections.abc import Iterable
from html import escape

from django.utils.safestring import SafeString, mark_safe

from points.site.requests import periods
from points.site.requests.board_selection import BoardSelection

Group = tuple[str, Iterable[tuple[str, str]]]


def menus(selection: BoardSelection) -> dict[str, SafeString | None]:
    catalogue = selection.request.catalogue
    when = [
        (label, [(p.key, p.name) for p in group]) for label, group in periods.menu(selection.request, selection.period)
    ]
    where: list[Group] = [
        ("", [("", "All venues")]),
        ("Regions", [(f"region:{pk}", name) for pk, name in catalogue.regions]),
        ("Venues", [(str(pk), name) for pk, name, _ in catalogue.venues]),
    ]
    several = len(catalogue.venues) > 1 or selection.venue_filter.key
    return {
        "periods": _options(when, selection.period.key),
        "places": _options(where, selection.venue_filter.key) if several else None,
    }


def _options(groups: Iterable[Group], chosen: str) -> SafeString:
    parts = []
    for label, options in groups:
        inner = "".join(
            f'<option value="{escape(key)}"{" selected" * (key == chosen)}>{escape(name)}</option>'
            for key, name in options
        )
        parts.append(f'<optgroup label="{escape(label)}">{inner}</optgroup>' if label and inner else inner)
    return mark_safe("".join(parts))
