"""The options of the period and venue menus."""

from functools import lru_cache

from django.template.loader import render_to_string

from points.site.requests import periods
from points.site.requests.board_selection import BoardSelection

# A heading, with the key and name of each option under it.
Group = tuple[str, tuple[tuple[str, str], ...]]


def menus(selection: BoardSelection) -> dict[str, str | None]:
    catalogue, groups = selection.request.catalogue, periods.menu(selection.request, selection.period)
    when = ((heading, tuple((period.key, period.name) for period in group)) for heading, group in groups)
    regions = "Regions", tuple((f"region:{pk}", name) for pk, name in catalogue.regions)
    venues = "Venues", tuple((str(pk), name) for pk, name, _ in catalogue.venues)
    where = _options(selection.venue_filter.key, ("", (("", "All venues"),)), regions, venues)
    several = len(catalogue.venues) > 1 or selection.venue_filter.key
    return {"periods": _options(selection.period.key, *when), "places": where if several else None}


# Every player's page has the same menus, and a loop over 500 venues would be a large part of its time.
@lru_cache(maxsize=100)
def _options(chosen: str, *menu: Group) -> str:
    return render_to_string("points/site/parts/options.html", {"menu": menu, "chosen": chosen})
