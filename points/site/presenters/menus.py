"""The options of the period and venue menus."""

from functools import lru_cache

from django.db.models import IntegerField
from django.db.models.functions import Coalesce, ExtractIsoWeekDay
from django.template.loader import render_to_string

from league.core.revision_cache import RevisionCache
from points.site.requests import periods
from points.site.requests.board_selection import BoardSelection
from points.standings.filters import at_venue
from tournaments.models import Event

# A heading, with the key and name of each option under it.
Group = tuple[str, tuple[tuple[str, str], ...]]


# Every player's page has the same menus, and a loop over 500 venues would be a large part of its time.
_menus: RevisionCache[dict[str, str | None]] = RevisionCache(30)


def menus(selection: BoardSelection) -> dict[str, str | None]:
    request, nights = selection.request, _nights(selection)
    key = request.league.rules_stamp, selection.period, selection.venue_filter.key
    version = request.catalogue, request.today, nights
    return _menus.get(key, version) or _menus.put(key, version, _both(selection, nights))


def _both(selection: BoardSelection, own_nights: tuple[tuple[str, str], ...]) -> dict[str, str | None]:
    catalogue, groups = selection.request.catalogue, periods.menu(selection.request, selection.period)
    when = ((heading, tuple((period.key, period.name) for period in group)) for heading, group in groups)
    regions = "Regions", tuple((f"region:{pk}", name) for pk, name in catalogue.regions)
    venues = "Venues", tuple((str(pk), name) for pk, name, _ in catalogue.venues)
    nights = "Venue nights", own_nights
    where = _options(selection.venue_filter.key, ("", (("", "All venues"),)), nights, regions, venues)
    several = len(catalogue.venues) > 1 or selection.venue_filter.key or nights[1]
    return {"periods": _options(selection.period.key, *when), "places": where if several else None}


def _nights(selection: BoardSelection) -> tuple[tuple[str, str], ...]:
    """Those of the chosen venue, or of a league's only one, if it has played on several weekdays."""
    venues, area = selection.request.catalogue.venues, selection.board_filter.area
    chosen = [(pk, name) for pk, name, _ in venues if pk == area.venue or len(venues) == 1]
    if not chosen:
        return ()
    events = Event.objects.filter(venue=chosen[0][0], games__isnull=False)
    weekday = Coalesce("weekday", ExtractIsoWeekDay("date") - 1, output_field=IntegerField())
    weekdays = set(events.order_by().values_list(weekday, flat=True).distinct())
    offered = {day for day in (*(weekdays if len(weekdays) > 1 else ()), area.weekday) if day is not None}
    return tuple((night.key, night.name) for night in (at_venue(*chosen[0], day) for day in sorted(offered)))


@lru_cache(maxsize=10)
def _options(chosen: str, *menu: Group) -> str:
    return render_to_string("points/site/parts/options.html", {"menu": menu, "chosen": chosen})
