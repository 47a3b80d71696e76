"""The options of the period and venue menus, as parts/options.html shows them."""

from points.site.requests import periods
from points.site.requests.board_selection import BoardSelection

# A heading, with the key and name of each option under it.
Group = tuple[str, list[tuple[str, str]]]


def menus(selection: BoardSelection) -> dict[str, list[Group]]:
    catalogue, groups = selection.request.catalogue, periods.menu(selection.request, selection.period)
    venues = [
        ("", [("", "All venues")]),
        ("Regions", [(f"region:{pk}", name) for pk, name in catalogue.regions]),
        ("Venues", [(str(pk), name) for pk, name, _ in catalogue.venues]),
    ]
    return {
        "period_menu": [(heading, [(period.key, period.name) for period in group]) for heading, group in groups],
        "venue_menu": venues if len(catalogue.venues) > 1 or selection.venue_filter.key else [],
    }
