"""Finding and naming the areas of a league."""

import calendar

from league.core.errors import Refused
from league.core.names import fold
from league.models import League, Region, Venue
from league.models.areas import WHOLE_LEAGUE, Area, area_name
from league.roster.finding import venue_named

_WEEKDAYS = {name.casefold(): day for names in (calendar.day_name, calendar.day_abbr) for day, name in enumerate(names)}


class Areas:
    """A league's regions and venues, as they were when this was made."""

    def __init__(self, league: League) -> None:
        self._league = league
        venues = list(Venue.objects.filter(league=league).values_list("pk", "name", "region"))
        self._venue_names = {pk: name for pk, name, _ in venues}
        self._regions = {pk: region for pk, _, region in venues}
        self._region_names = dict(Region.objects.filter(league=league).values_list("pk", "name"))

    @property
    def every_venue(self) -> frozenset[int]:
        return frozenset(self._venue_names)

    def knows(self, area: Area) -> bool:
        return area.region in (None, *self._region_names) and (area.venue is None or area.venue in self._venue_names)

    def name(self, area: Area) -> str:
        """Blank for the whole league."""
        if area.venue is None:
            return "" if area.region is None else self._region_names[area.region]
        return area_name(self._venue_names[area.venue], area.weekday)

    def holding(self, area: Area, per: str) -> Area | None:
        """The league, region, venue or night that an area lies in. None if it is wider, or in no region."""
        if per == area.per:
            return area
        if per == "league":
            return WHOLE_LEAGUE
        if area.venue is None or per == "night":
            return None
        if per == "venue":
            return Area(venue=area.venue)
        return Area(region=region) if (region := self._regions[area.venue]) else None

    def holds(self, outer: Area, inner: Area) -> bool:
        return self.holding(inner, outer.per) == outer

    def venues(self, area: Area) -> frozenset[int] | None:
        """None for the whole league."""
        if area.region is not None:
            return frozenset(venue for venue, region in self._regions.items() if region == area.region)
        return None if area.venue is None else frozenset([area.venue])

    def find(self, per: str, name: str) -> Area:
        """A region, a venue, or a venue night such as "The Anchor, Tuesday". Raises `Refused`."""
        if per == "region":
            for pk, own in self._region_names.items():
                if fold(own) == fold(name):
                    return Area(region=pk)
            raise Refused(f"there is no region “{name}” (regions: {', '.join(self._region_names.values()) or 'none'})")
        weekday = None
        if per == "night":
            venue_name, _, day = name.rpartition(",")
            if (weekday := _WEEKDAYS.get(fold(day))) is None:
                raise Refused(f"“{name}” is not a venue night, such as “The Anchor, Tuesday”")
            name = venue_name
        if (venue := venue_named(self._league, name)) is None:
            raise Refused(f"there is no venue “{name}”")
        return Area(venue=venue.pk, weekday=weekday)
