"""What a league's menus offer: its seasons, regions, venues and the days that have results."""

import datetime
from dataclasses import dataclass
from typing import NamedTuple

from league.core.bulk import raw_rows
from league.core.revision_cache import RevisionCache
from league.models import League, Region, Venue
from league.rules.models import RuleSet
from points.models import Score


class SeasonRow(NamedTuple):
    name: str
    start: datetime.date
    end: datetime.date


@dataclass(frozen=True)
class Catalogue:
    has_rules: bool
    # Latest first.
    seasons: tuple[SeasonRow, ...]
    # Id and name.
    regions: tuple[tuple[int, str], ...]
    # Id, name and region.
    venues: tuple[tuple[int, str, int | None], ...]
    first_day: datetime.date | None
    last_day: datetime.date | None


_catalogues: RevisionCache[Catalogue] = RevisionCache(200)


def catalogue(league: League) -> Catalogue:
    """Read again after every write: renaming a venue changes a page, though it changes no standings."""
    kept = _catalogues.get(league.rules_stamp, league.revision)
    return kept or _catalogues.put(league.rules_stamp, league.revision, _read(league))


def _read(league: League) -> Catalogue:
    days = Score.objects.live(league).values_list("date", flat=True)
    return Catalogue(
        has_rules=RuleSet.objects.filter(league=league).exists(),
        seasons=tuple(map(SeasonRow._make, league.seasons.values_list("name", "start", "end"))),
        regions=tuple(raw_rows(Region.objects.filter(league=league), "pk", "name")),
        venues=tuple(raw_rows(Venue.objects.filter(league=league), "pk", "name", "region_id")),
        first_day=days.order_by("date").first(),
        last_day=days.order_by("-date").first(),
    )
