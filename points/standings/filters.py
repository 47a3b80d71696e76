"""Which board, days and venues someone asks for. Commands, the API, exports and pages all read that here."""

import calendar
import datetime
from dataclasses import dataclass
from typing import ClassVar

from pydantic import BaseModel, Field

from league.access.privacy import Privacy
from league.core.date_ranges import DateRange, month_range
from league.core.errors import Refused
from league.core.names import _as_id, fold
from league.models import League, Region, Season, Venue
from league.models.areas import Area
from league.roster.finding import find_venue
from points.standings.boards import BoardFilter, find_board_filter

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


@dataclass(frozen=True)
class VenueFilter:
    name: str = ""
    venues: frozenset[int] | None = None
    # What `venue=` takes to show it.
    key: str = ""
    # For a region, a venue or a venue night.
    area: Area | None = None


def at_venue(pk: int, name: str, weekday: int | None = None) -> VenueFilter:
    if weekday is None:
        return VenueFilter(name, frozenset([pk]), str(pk), Area(venue=pk))
    night = f"{name}, {calendar.day_name[weekday]}"
    return VenueFilter(night, frozenset([pk]), f"night:{pk}:{_WEEKDAYS[weekday]}", Area(venue=pk, weekday=weekday))


def _weekday(text: str) -> int:
    for number, short in enumerate(_WEEKDAYS):
        if fold(text) in (short, calendar.day_name[number].casefold()):
            return number
    raise Refused(f"“{text}” is not a weekday ({', '.join(_WEEKDAYS)}).")


def find_season(league: League, name: str) -> Season:
    seasons = list(league.seasons.all())
    found = [s for s in seasons if s.name == name] or [s for s in seasons if fold(s.name) == fold(name)]
    if not found:
        raise Refused(f"There is no season “{name}”. Seasons: {', '.join(s.name for s in seasons) or 'none'}.")
    return found[0]


class RangeQuery(BaseModel):
    """What was typed. The descriptions are the API's."""

    takes_venue_ids: ClassVar[bool] = True

    month: str | None = Field(None, description="Such as 2026-03. With no month, season or dates: all time.")
    season: str | None = Field(None, description="A season's name.")
    start: datetime.date | None = Field(None, alias="from", description="The first day, included.")
    end: datetime.date | None = Field(None, alias="to", description="The last day, included.")
    venue: str | None = Field(None, description="A venue's id or name.")
    region: str | None = Field(None, description="A region's name or id.")
    weekday: str | None = Field(None, description="With a venue: one of its nights, such as tue.")

    def dates(self, league: League) -> DateRange:
        if bool(self.month) + bool(self.season) + bool(self.start or self.end) > 1:
            raise Refused("Give one range: month, season, or from and to.")
        if self.season:
            season = find_season(league, self.season)
            return DateRange(season.start, season.end)
        return month_range(self.month) if self.month else DateRange(self.start, self.end)

    def one_venue(self, league: League) -> Venue | None:
        by_id = league.venue_set.filter(pk=_as_id(self.venue)).first() if self.venue and self.takes_venue_ids else None
        return by_id or (find_venue(league, self.venue) if self.venue else None)

    def venue_filter(self, league: League) -> VenueFilter:
        if self.venue and self.region:
            raise Refused("Give a venue or a region, not both.")
        if self.venue and self.venue.startswith("region:") and self.takes_venue_ids:
            # As a menu of both venues and regions sends it.
            return _in_region(league, self.venue.removeprefix("region:"), id_first=True)
        if self.venue and self.venue.startswith("night:") and self.takes_venue_ids:
            name, _, day = self.venue.removeprefix("night:").partition(":")
            return RangeQuery.model_validate({"venue": name, "weekday": day}).venue_filter(league)
        if venue := self.one_venue(league):
            return at_venue(venue.pk, venue.name, _weekday(self.weekday) if self.weekday else None)
        if self.weekday:
            raise Refused("A weekday needs a venue.")
        return _in_region(league, self.region) if self.region else VenueFilter()


class BoardQuery(RangeQuery):
    board: str | None = Field(None, description="A board's key. Default: the first that the league lists.")

    def board_filter(self, league: League, privacy: Privacy | None = None) -> BoardFilter:
        dates, where = self.dates(league), self.venue_filter(league)
        return find_board_filter(league, self.board or "", dates, where.venues, privacy, where.area)


def _in_region(league: League, text: str, id_first: bool = False) -> VenueFilter:
    regions = Region.objects.filter(league=league)
    named, by_id = regions.filter(key=fold(text)).first(), regions.filter(pk=_as_id(text)).first()
    if (region := (by_id if id_first else None) or named or by_id) is None:
        raise Refused(f"There is no region “{text}” in {league}.")
    venues = frozenset(region.venues.values_list("pk", flat=True))
    return VenueFilter(region.name, venues, f"region:{region.pk}", Area(region=region.pk))
