"""The part of a league that a race, a heat or a pool is for."""

from typing import NamedTuple

from django.db import models

from league.models.venues import Region, Venue


class Area(NamedTuple):
    """A region, a venue, or a venue and a weekday (0 for Monday). With none of them, the whole league."""

    region: int | None = None
    venue: int | None = None
    weekday: int | None = None

    @property
    def per(self) -> str:
        """As the rules' `per` calls it."""
        if self.venue is None:
            return "league" if self.region is None else "region"
        return "venue" if self.weekday is None else "night"


WHOLE_LEAGUE = Area()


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
