"""The tables that resources now export, and type names that the plans no longer need."""

import datetime
from typing import Any

from django.db.models import QuerySet

from league.models import League
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.plans.adjustments import AdjustmentResource, Key
from tournaments.imports.plans.awards import AwardResource
from tournaments.imports.plans.players import PlayerResource
from tournaments.imports.plans.resources import RowResource
from tournaments.imports.plans.venues import VenueResource
from tournaments.results.drafts import AwardDraft
from tournaments.results.exports import Table

Figures = tuple[Any, ...]
LocatedAdjustment = tuple[Key, Figures, Reading, int]
LocatedAward = tuple[AwardDraft, Reading, int]
Span = tuple[datetime.date, datetime.date | None]


def players_table(league: League) -> Table:
    return PlayerResource(league).export_table()


def venues_table(league: League) -> Table:
    return VenueResource(league).export_table()


def awards_table(awards: QuerySet[Any]) -> Table:
    return _table(AwardResource, awards)


def adjustments_table(adjustments: QuerySet[Any]) -> Table:
    return _table(AdjustmentResource, adjustments)


def _table(resource: type[RowResource], records: QuerySet[Any]) -> Table:
    leagues = League.objects.filter(pk__in=records.values("league"))
    rows = (row for league in leagues for row in resource(league).export_table(records.filter(league=league)).rows)
    return Table(resource(League()).get_export_headers(), rows)
