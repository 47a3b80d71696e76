"""What a league's menus offer: its seasons, regions, venues and the days that have results."""

import datetime
from dataclasses import dataclass
from typing import NamedTuple

from league.core.database.bulk import raw_rows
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


_catalogues: RevisionCache[tuple[int, Catalogue]] = RevisionCache(200)


def catalogue(league: League) -> Catalogue:
    """Read again after every write: renaming a venue changes a page, though it changes no standings."""
    revision, kept = _catalogues.get(league.pk, league.rules_stamp) or (None, None)
    if kept is None or revision != league.revision:
        fresh = _read(league)
        # Cached pages hold theirs, so they share one for as long as it is the same.
        kept = kept if kept and kept == fresh else fresh
        _catalogues.put(league.pk, league.rules_stamp, (league.revision, kept))
    return kept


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
