"""Importing and exporting venues, with their fees and weekly schedules."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import zip_longest
from typing import Any

from django.db.models import F, QuerySet
from import_export.fields import Field

from league.changes.writing import Write
from league.core.names import NAME_LENGTH, fold
from league.models import League, Region, Venue
from league.rules.vocabulary import vocabulary
from tournaments.calendar.schedules import current_schedules
from tournaments.imports.columns import VENUES, heading_key, word_keys
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.table import BAD, Table, Values
from tournaments.imports.parsing.values import BadValue, quoted, read_email, read_list, read_name, read_optional
from tournaments.imports.parsing.weekly import read_days, read_settled, read_times, written_time
from tournaments.imports.plans.base import Ids
from tournaments.imports.plans.create_players import edit
from tournaments.imports.plans.journal import Journal
from tournaments.imports.plans.resources import CellWidget, Row, RowResource, RowsPlan, short_text, text_field
from tournaments.imports.plans.venue_setup.hosts import SheetHosts
from tournaments.imports.plans.venue_setup.records import store_change
from tournaments.imports.plans.venue_setup.terms import THE_START, Change, fee_changes, next_night, schedule_changes
from tournaments.models import Schedule, VenueRate
from tournaments.models.statements import LARGEST_FEE
from tournaments.results.checks.whole_game import LARGEST_COUNT, match_key, unknown_key
from tournaments.statements.rates import oldest_first

# A row that has one of these is a venue's own, and not a further day of the venue above.
_OWN = {"aliases", "region", "address", "contact", "email", "phone"}
_DAY = CellWidget(lambda table, cell: read_optional(cell) and table.date(cell))


def _between(low: int, high: int) -> CellWidget:
    def read(table: Table, cell: str) -> int | None:
        if (value := table.numbers.count(cell)) is not None and not low <= value <= high:
            raise BadValue(f"{value} is not from {low} to {high:,}")
        return value

    return CellWidget(read)


def _fee(units: str) -> CellWidget:
    def read(table: Table, cell: str) -> Decimal | None:
        if fold(cell) in ("free", "no charge", "nil"):
            return Decimal(0)
        fee = table.numbers.money(re.sub(rf"(?i)(?<=[\d €£$]) ?(?:(?:/|per|an?) ?)?(?:{units})\Z", "", cell))
        if fee is not None and not (0 <= fee <= LARGEST_FEE and fee == round(fee, 2)):
            raise BadValue(f"{quoted(cell)} is not an amount from 0 to {LARGEST_FEE:,} with at most two decimals")
        return fee

    return CellWidget(read)


def _read_fees_from(table: Table, cell: str) -> datetime.date | None:
    if fold(cell) in ("start", "the start", "always"):
        return THE_START
    return table.date(cell) if read_optional(cell) else None


def _read_host(text: str) -> str | None:
    if not read_settled(text):
        return None
    if "@" not in text:
        raise BadValue(f"{quoted(text)} is not an email address; a column of names can be headed host_name")
    return (read_email(text) or "").lower()


def _term(name: str, widget: CellWidget) -> Field:
    """A column that belongs to one of the venue's schedules or rates."""
    return Field(f"term_{name}", widget=widget, readonly=True, dehydrate_method=lambda venue: venue.terms.get(name))


class VenueResource(RowResource):
    venue = text_field("pk", read_name, dehydrate_method=str)
    aliases = text_field(None, read_list)
    region = text_field("region_name", read_name)
    tables = Field("tables", widget=_between(1, LARGEST_COUNT))
    address = text_field("address", short_text(200))
    minimum_age = Field("minimum_age", widget=_between(0, 120))
    contact = text_field("contact", short_text(NAME_LENGTH))
    email = text_field("email", read_email)
    phone = text_field("phone", short_text(40))
    fee_per_night = _term("fee_per_night", _fee("night|evening|event"))
    fee_per_player = _term("fee_per_player", _fee("player|head|person|pp"))
    fees_from = _term("fees_from", CellWidget(_read_fees_from))
    day = _term("day", CellWidget(lambda table, cell: read_days(cell)))
    time = _term("time", CellWidget(lambda table, cell: read_times(cell, table.sample(table.index["time"]))))
    kind = _term("kind", CellWidget(lambda table, cell: read_list(cell)))
    host = _term("host", CellWidget(lambda table, cell: _read_host(cell)))
    host_name = _term("host_name", CellWidget(lambda table, cell: read_settled(cell) and short_text(NAME_LENGTH)(cell)))
    weeks_apart = _term("weeks_apart", _between(1, 8))
    first_day = _term("first_day", _DAY)
    last_day = _term("last_day", _DAY)
    schedule_note = _term("schedule_note", CellWidget(lambda table, cell: short_text(200)(cell)))

    class Meta:
        model, import_id_fields = Venue, ("venue",)

    def __init__(self, league: League) -> None:
        super().__init__(league)
        self._today = league.today()
        # By venue.
        self._fees: dict[int, list[Change]] = {}
        self._days: dict[int, list[Change]] = {}

    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset().annotate(region_name=F("region__name")).prefetch_related("aliases")

    def defaults(self, table: Table) -> Values:
        for index in table.unused():
            if heading_key(label := table.label(index)) in word_keys("fee"):
                message = f"{quoted(label)} is ambiguous: it could be the fee_per_night or the fee_per_player column"
                table.reading.problem(message, table.header_row, ask="columns")
        return {}

    def identify(self, row: Row, fill_down: FillDown) -> bool:
        venues = self.plan.venues
        if "venue" not in row and "day" in row and _OWN.isdisjoint(row) and fill_down.venue is not None:
            row["venue"] = fill_down.venue
        if "venue" not in row:
            row.problem("the row names no venue", "venue")
        fill_down.venue = row.get("venue")
        if not (pk := row.get("venue") and row.reading.venue_id(row["venue"], row.number)):
            return False
        row["venue"] = pk
        if venues.region and not self.agree(row.setdefault("region", venues.region.name), venues.region.name):
            row.problem(f"you manage only {venues.region}; a manager of the league can move a venue", "region")
        for alias in row.get("aliases") or ():
            holder = venues.by_key.get(fold(alias))
            if holder is None:
                venues.add_alias(pk, alias)
            elif holder != pk:
                row.problem(f"{quoted(alias)} already names {venues.names[holder]}", "aliases")
        if BAD in (row.get("day"), row.get("time")):
            # Otherwise the other of the two would be reported as well, for standing alone.
            row["day"] = row["time"] = row["kind"] = BAD
        if row.get("kind"):
            kinds = self.plan.vocabulary().kinds
            row["kind"] = tuple(match_key(kind, kinds) for kind in row["kind"])
            for kind in (kind for kind in row["kind"] if kind not in kinds):
                row.problem(
                    unknown_key("kind of game", kind, kinds), "kind", "columns" * ("kind" in fill_down.table.guessed)
                )
        return True

    def combine(self, rows: list[Row]) -> list[Row]:
        self._hosts.settle(rows)
        by_venue: dict[int, list[Row]] = defaultdict(list)
        for row in rows:
            by_venue[row["venue"]].append(row)
        for pk, own in by_venue.items():
            self._fees[pk] = list(fee_changes(own, self._rates[pk], self._today))
            self._days[pk] = schedule_changes(own, self._schedules[pk], self._today)
        return super().combine(rows)

    @cached_property
    def _hosts(self) -> SheetHosts:
        return SheetHosts(self.plan)

    @cached_property
    def _rates(self) -> dict[int, list[VenueRate]]:
        found = defaultdict(list)
        for rate in oldest_first(self.league.venuerates.all()):
            found[rate.venue_id].append(rate)
        return found

    @cached_property
    def _schedules(self) -> dict[int, list[Schedule]]:
        found = defaultdict(list)
        for schedule in (
            current_schedules(self.league).select_related("host__login").order_by("weekday", "time", "start")
        ):
            found[schedule.venue_id].append(schedule)
        return found

    def agree(self, one: Any, other: Any) -> bool:
        return fold(str(one)) == fold(str(other))

    def describe(self, instance: Any) -> Iterator[str]:
        pk = instance.pk
        if (region := instance.changes.get("region_name")) and region[0] and self.agree(*region):
            del instance.changes["region_name"]
        yield self.plan.venues.names[pk]
        for name, (_, value) in instance.changes.items():
            yield f"{name.removesuffix('_name').replace('_', ' ')}: {value}"
        yield from (f"alias: {name}" for owner, name in self.plan.venues.aliases if owner == pk)
        yield from (change.in_words for change in (*self._fees[pk], *self._days[pk]))
        yield from self._hosts.describe(pk)

    def store(self, write: Write, ids: Ids, journal: Journal) -> None:
        for each in self.queued:
            fields, pk = {name: value for name, (_, value) in each.changes.items()}, ids.venue(each.pk)
            if name := fields.pop("region_name", ""):
                region, made = Region.objects.get_or_create({"name": name}, league=write.league, key=fold(name))
                if made:
                    write.log("added", region, after={"name": name})
                    journal.add(Region, [region.pk])
                fields["region_id"] = region.pk
            if fields:
                edit(write, Venue.objects.get(pk=pk), fields, journal)
            for change in self._fees[each.pk]:
                store_change(write, VenueRate, pk, change, journal)
            for change in self._days[each.pk]:
                if change.fields and "host" in change.fields:
                    host = self._hosts.stored(write, change.fields["host"], journal)
                    change = replace(change, fields=change.fields | {"host": host})
                store_change(write, Schedule, pk, change, journal)
            journal.venues_set_up.append(pk)
        self._hosts.store(write, ids, journal)

    def filter_export(self, queryset: Any, **kwargs: Any) -> Any:
        return queryset.order_by("key")

    def iter_queryset(self, queryset: Any) -> Iterator[Any]:
        """A venue has one row for each of its days and each of its rates, whichever are more, and at least one."""
        for venue in queryset:
            rows: Iterator[Any] = zip_longest(self._day_rows(venue), self._fee_rows(venue), fillvalue={})
            for days, fees in list(rows) or [({}, {})]:
                venue.terms = days | fees
                yield venue

    def _fee_rows(self, venue: Venue) -> Iterator[dict[str, Any]]:
        for rate in (rates := self._rates[venue.pk]):
            start = rate.start or ("start" if len(rates) > 1 else None)
            yield {"fee_per_night": rate.fee_per_night, "fee_per_player": rate.fee_per_player, "fees_from": start}

    def _day_rows(self, venue: Venue) -> Iterator[dict[str, Any]]:
        times: dict[tuple[tuple[str, Any], ...], list[str]] = defaultdict(list)
        kinds = vocabulary(self.league).kinds
        coming = [(one, first) for one in self._schedules[venue.pk] if (first := next_night(one, self._today))]
        for one, first in sorted(coming, key=lambda pair: (pair[0].weekday, pair[0].time, pair[1])):
            address = one.host and one.host.email_address
            row = {
                "day": one.get_weekday_display(),
                "kind": one.kind if one.kind in kinds else None,
                "host": address,
                "host_name": one.host and (one.host.name if address else str(one.host)),
                "weeks_apart": one.every_weeks if one.every_weeks > 1 else None,
                # An earlier day would have another league expect results that were never due there.
                "first_day": first if one.every_weeks > 1 or one.start > self._today else None,
                "last_day": one.end,
                "schedule_note": one.note,
            }
            times[tuple(row.items())].append(written_time(one.time))
        return (dict(row, time="; ".join(own)) for row, own in times.items())

    def dehydrate_aliases(self, venue: Venue) -> str:
        return "; ".join(alias.name for alias in sorted(venue.aliases.all(), key=lambda alias: alias.pk))


class VenuesPlan(RowsPlan):
    what, noun, form, regional_may, resource_class = "venues", "venue", VENUES, True, VenueResource
