"""Importing venues."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from league.changes.writing import Write
from league.core.names import fold
from league.models import Region, Venue
from tournaments.imports.columns import VENUES
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import BAD, Table, Values
from tournaments.imports.parsing.values import quoted, read_list, read_name, read_optional
from tournaments.imports.plans.base import CHANGED, NEW, SAME, Ids, Plan, Progress
from tournaments.imports.plans.create_players import edit
from tournaments.imports.plans.journal import Journal
from tournaments.results.checks import LARGEST_COUNT

_RANGES = {"tables": (1, LARGEST_COUNT), "minimum_age": (0, 120)}
_ADDRESS_LENGTH = 200


class VenuesPlan(Plan):
    what, noun, form = "venues", "venue", VENUES

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.edits: dict[int, dict[str, Any]] = defaultdict(dict)

    def read(self, reading: Reading) -> None:
        table = Table(reading, VENUES)
        if not (table.sound and table.require("venue")):
            return
        parsers = {"venue": read_name, "aliases": read_list, "region": read_name, "address": read_optional}
        for row, values in table.records({**parsers, **dict.fromkeys(_RANGES, table.numbers.count)}):
            if "venue" not in values:
                reading.problem("the row names no venue", row, "venue")
            elif values["venue"] and (pk := reading.venue_id(values.pop("venue"), row)):
                self._note(pk, {column: value for column, value in values.items() if value is not BAD}, reading, row)

    def _note(self, pk: int, values: Values, reading: Reading, row: int) -> None:
        edits = self.edits[pk]
        for alias in values.pop("aliases", ()):
            holder = self.venues.by_key.get(fold(alias))
            if holder is None:
                self.venues.add_alias(pk, alias)
            elif holder != pk:
                reading.problem(f"{quoted(alias)} already names {self.venues.names[holder]}", row, "aliases")
        for column, value in values.items():
            low, high = _RANGES.get(column, (0, 0))
            if high and not low <= value <= high:
                reading.problem(f"{value} is not from {low} to {high:,}", row, column)
            elif column == "address" and len(value) > _ADDRESS_LENGTH:
                reading.problem(f"the address is longer than {_ADDRESS_LENGTH} characters", row, column)
            elif fold(str(edits.setdefault(column, value))) != fold(str(value)):
                reading.problem(f"an earlier row for {self.venues.names[pk]} says otherwise", row, column)

    def check(self, score: bool, progress: Progress) -> None:
        regions = dict(Region.objects.filter(league=self.league).values_list("pk", "key"))
        for pk, edits in self.edits.items():
            old = self.venues.stored.get(pk) or Venue()
            for column, value in list(edits.items()):
                if (
                    regions.get(old.region_id or 0) == fold(value)
                    if column == "region"
                    else getattr(old, column) == value
                ):
                    del edits[column]
            details = [f"{column.replace('_', ' ')}: {value}" for column, value in edits.items()]
            details += [f"alias: {name}" for owner, name in self.venues.aliases if owner == pk]
            self.note(self.venues.names[pk], NEW if pk < 0 else CHANGED if details else SAME, *details)

    def steps(self) -> Iterator[object]:
        return iter(self.edits.items())

    def apply(self, write: Write, ids: Ids, journal: Journal, progress: Progress) -> None:
        for pk, fields in self.edits.items():
            if name := fields.pop("region", ""):
                region, made = Region.objects.get_or_create(
                    league=write.league, key=fold(name), defaults={"name": name}
                )
                if made:
                    write.log("added", region, after={"name": name})
                    journal.add(Region, [region.pk])
                fields["region_id"] = region.pk
            if fields:
                edit(write, Venue.objects.get(pk=ids.venue(pk)), fields, journal)
