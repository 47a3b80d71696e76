"""Importing and exporting the entries made by hand in pools."""

import datetime
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from import_export.fields import Field
from import_export.instance_loaders import BaseInstanceLoader

from league.changes.writing import Write
from league.core.errors import Refused
from league.core.fixed_point import exact, from_units, to_units
from league.core.names import fold
from league.models import League
from league.models.areas import Area
from league.roster.areas import Areas
from league.rules.versions import rulebook
from tournaments.imports.columns import POOL_ENTRIES
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.table import BAD
from tournaments.imports.parsing.values import quoted, read_optional
from tournaments.imports.plans.base import Ids
from tournaments.imports.plans.journal import Journal
from tournaments.imports.plans.resources import CellWidget, Row, RowResource, RowsPlan, number_field, text_field
from tournaments.models import PoolEntry
from tournaments.results.pool_entries import (
    entry_problems,
    find_pool_heat,
    pool_is_per,
    remove_pool_entry,
    save_pool_entry,
)


def journalled_entry(league: League, record: list[Any]) -> PoolEntry:
    """The entry that a line of `Journal.pool_entries` is about: as it is stored, or else unsaved with no amount."""
    day, pool, area, note, *_ = record
    identity = {"date": datetime.date.fromisoformat(day), "pool": pool, "note": note}
    stored = league.pool_entries.filter(**identity, **Area(*area)._asdict()).first()
    entry = stored or PoolEntry(**identity, amount=Decimal(0))
    entry.area = Area(*area)
    return entry


def set_amount(write: Write, entry: PoolEntry, amount: Decimal) -> None:
    """An amount of 0 removes the entry."""
    if amount:
        entry.amount = amount
        save_pool_entry(write, entry)
    elif entry.pk:
        remove_pool_entry(write, entry)


class _Loader(BaseInstanceLoader):
    def __init__(self, resource: "PoolEntryResource", dataset: list[Row]) -> None:
        stored = resource.get_queryset().filter(date__in={row["date"] for row in dataset})
        self._key = resource.key
        self._found = {(entry.date, entry.pool, entry.area, entry.note.casefold()): entry for entry in stored}

    def get_instance(self, row: Row) -> PoolEntry | None:
        return self._found.get(self._key(row))


class PoolEntryResource(RowResource):
    required = (["amount"], ["note"])

    date = Field("date", widget=CellWidget(lambda table, cell: table.date(cell)))
    pool = text_field("pool", read_optional)
    heat = text_field("area", read_optional)
    amount = number_field("amount", "figure")
    note = Field("note")

    class Meta:
        model, import_id_fields, instance_loader_class = PoolEntry, ("date", "pool", "heat", "note"), _Loader

    @cached_property
    def _areas(self) -> Areas:
        return Areas(self.league)

    @cached_property
    def _pool_keys(self) -> dict[str, str]:
        """A sheet may give a pool's key or its name."""
        pools = [pool for _, rules in rulebook(self.league).versions for pool in rules.pools.values()]
        folded = {fold(pool.name): pool.key for pool in pools} | {fold(pool.key): pool.key for pool in pools}
        return folded | {pool.key: pool.key for pool in pools}

    def key(self, row: Row) -> tuple[Any, ...]:
        return row["date"], row["pool"], row["heat"], row["note"].casefold()

    def identify(self, row: Row, fill_down: FillDown) -> bool:
        row["date"], row["note"] = fill_down.day(row), row.get("note", "")
        missing = [column for column in ("pool", "amount") if column not in row]
        for column in missing:
            row.problem(f"the row has no {column}", column)
        if missing or any(value is BAD for value in row.values()):
            return False
        row["pool"] = self._pool_keys.get(row["pool"]) or self._pool_keys.get(fold(row["pool"]), row["pool"])
        column, is_sound = "pool", self._is_sound(row)
        try:
            per, column = pool_is_per(self.league, row["pool"], row["date"]), "heat"
            row["heat"] = find_pool_heat(self._areas, per, row.get("heat", ""))
        except Refused as refusal:
            row.problem(str(refusal).removesuffix("."), column)
            return False
        row["amount"] = from_units(to_units(row["amount"])) if is_sound else 0
        return is_sound

    def _is_sound(self, row: Row) -> bool:
        problems = entry_problems(PoolEntry(amount=row["amount"], note=row["note"]))
        for column, problem in problems.items():
            row.problem(problem, column)
        return not problems

    def combine(self, rows: list[Row]) -> list[Row]:
        """Equal rows of one file add up. Another file may repeat the entry, but not contradict it."""
        by_file: dict[object, Row] = {}
        for row in rows:
            if (first := by_file.setdefault((id(row.reading.source), self.key(row)), row)) is not row:
                first["amount"] += row["amount"]
        combined: dict[object, Row] = {}
        for row in filter(self._is_sound, by_file.values()):
            if (first := combined.setdefault(self.key(row), row))["amount"] != row["amount"]:
                row.problem(f"{quoted(row['note'])} is also in {first.reading.name}, with another amount")
        return list(combined.values())

    def describe(self, instance: Any) -> Iterator[str]:
        instance.before = "0" if instance.is_new else exact(instance.amount)
        now = exact(instance.row["amount"])
        change = f"amount: {now}" if instance.is_new else f"amount: was {instance.before}, now {now}"
        yield str(instance)
        if instance.before != now:
            if not (instance.is_new or self.plan.options.replace):
                message = f"{quoted(instance.note)} is already stored with another amount ({change})"
                instance.row.problem(message, ask="replace")
            yield change

    def for_delete(self, row: Row, instance: Any) -> bool:
        return not row["amount"]

    def store(self, write: Write, ids: Ids, journal: Journal) -> None:
        for each in self.queued:
            record = [each.date.isoformat(), each.pool, each.area, each.note, each.before, exact(each.row["amount"])]
            journal.pool_entries.append(record)
            set_amount(write, journalled_entry(self.league, record), each.row["amount"])

    def filter_export(self, queryset: QuerySet[PoolEntry], **kwargs: Any) -> QuerySet[PoolEntry]:
        return queryset.order_by("date", "pk")

    def dehydrate_heat(self, entry: PoolEntry) -> str:
        return self._areas.name(entry.area)


class PoolEntriesPlan(RowsPlan):
    what, noun, form, resource_class = "pool_entries", "pool entry", POOL_ENTRIES, PoolEntryResource

    def summary(self) -> str:
        return super().summary().replace("entrys", "entries")
