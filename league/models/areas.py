"""Records that belong to an area."""

import calendar

from django.db import models

from league.core.areas import WHOLE_LEAGUE as WHOLE_LEAGUE
from league.core.areas import Area as Area
from league.models.venues import Region, Venue


def area_name(region_or_venue: str, weekday: int | None) -> str:
    return region_or_venue if weekday is None else f"{region_or_venue}, {calendar.day_name[weekday]}"


class InHeat(models.Model):
    """Names the heat of a final, for a record whose own `venue` is where it is played."""

    heat_region = models.ForeignKey(Region, models.RESTRICT, null=True, blank=True, related_name="+")
    heat_venue = models.ForeignKey(Venue, models.RESTRICT, null=True, blank=True, related_name="+")
    heat_weekday = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        abstract = True

    @property
    def area(self) -> Area:
        return Area(self.heat_region_id, self.heat_venue_id, self.heat_weekday)

    @area.setter
    def area(self, area: Area) -> None:
        self.heat_region_id, self.heat_venue_id, self.heat_weekday = area

    @property
    def named_heat(self) -> str:
        """Blank for none."""
        return area_name(str(self.heat_region or self.heat_venue or ""), self.heat_weekday)


class InArea(models.Model):
    region = models.ForeignKey(Region, models.RESTRICT, null=True, blank=True, related_name="+")
    venue = models.ForeignKey(Venue, models.RESTRICT, null=True, blank=True, related_name="+")
    weekday = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        abstract = True

    @property
    def area(self) -> Area:
        return Area(self.region_id, self.venue_id, self.weekday)

    @area.setter
    def area(self, area: Area) -> None:
        self.region_id, self.venue_id, self.weekday = area
