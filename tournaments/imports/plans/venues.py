"""Importing and exporting venues."""

from collections.abc import Iterator
from typing import Any

from django.db.models import F, QuerySet
from import_export.fields import Field

from league.changes.writing import Write
from league.core.names import fold
from league.models import Region, Venue
from tournaments.imports.columns import VENUES
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.table import Table
from tournaments.imports.parsing.values import BadValue, quoted, read_list, read_name
from tournaments.imports.plans.base import Ids
from tournaments.imports.plans.create_players import edit
from tournaments.imports.plans.journal import Journal
from tournaments.imports.plans.resources import CellWidget, Row, RowResource, RowsPlan, short_text, text_field
from tournaments.results.checks import LARGEST_COUNT


def _between(low: int, high: int) -> CellWidget:
    def read(table: Table, cell: str) -> int | None:
        if (value := table.numbers.count(cell)) is not None and not low <= value <= high:
            raise BadValue(f"{value} is not from {low} to {high:,}")
        return value

    return CellWidget(read)


class VenueResource(RowResource):
    venue = text_field("pk", read_name, dehydrate_method=str)
    aliases = text_field(None, read_list)
    region = text_field("region_name", read_name)
    tables = Field("tables", widget=_between(1, LARGEST_COUNT))
    address = text_field("address", short_text(200))
    minimum_age = Field("minimum_age", widget=_between(0, 120))

    class Meta:
        model, import_id_fields = Venue, ("venue",)

    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset().annotate(region_name=F("region__name")).prefetch_related("aliases")

    def identify(self, row: Row, fill_down: FillDown) -> bool:
        venues = self.plan.venues
        if "venue" not in row:
            row.problem("the row names no venue", "venue")
        if not (pk := row.get("venue") and row.reading.venue_id(row["venue"], row.number)):
            return False
        row["venue"] = pk
        for alias in row.get("aliases") or ():
            holder = venues.by_key.get(fold(alias))
            if holder is None:
                venues.add_alias(pk, alias)
            elif holder != pk:
                row.problem(f"{quoted(alias)} already names {venues.names[holder]}", "aliases")
        return True

    def agree(self, one: Any, other: Any) -> bool:
        return fold(str(one)) == fold(str(other))

    def describe(self, instance: Any) -> Iterator[str]:
        if (region := instance.changes.get("region_name")) and region[0] and self.agree(*region):
            del instance.changes["region_name"]
        yield self.plan.venues.names[instance.pk]
        for name, (_, value) in instance.changes.items():
            yield f"{name.removesuffix('_name').replace('_', ' ')}: {value}"
        yield from (f"alias: {name}" for owner, name in self.plan.venues.aliases if owner == instance.pk)

    def store(self, write: Write, ids: Ids, journal: Journal) -> None:
        for each in self.queued:
            fields = {name: value for name, (_, value) in each.changes.items()}
            if name := fields.pop("region_name", ""):
                region, made = Region.objects.get_or_create({"name": name}, league=write.league, key=fold(name))
                if made:
                    write.log("added", region, after={"name": name})
                    journal.add(Region, [region.pk])
                fields["region_id"] = region.pk
            if fields:
                edit(write, Venue.objects.get(pk=ids.venue(each.pk)), fields, journal)

    def filter_export(self, queryset: Any, **kwargs: Any) -> Any:
        return queryset.order_by("key")

    def dehydrate_aliases(self, venue: Venue) -> str:
        return "; ".join(alias.name for alias in sorted(venue.aliases.all(), key=lambda alias: alias.pk))


class VenuesPlan(RowsPlan):
    what, noun, form, resource_class = "venues", "venue", VENUES, VenueResource
