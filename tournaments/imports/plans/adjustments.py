"""Importing and exporting adjustments."""

import datetime
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import F, prefetch_related_objects
from import_export.fields import Field

from league.changes.writing import Write, snapshot
from league.core.database.bulk import batches
from league.core.fixed_point import exact, from_units, to_units
from tournaments.imports.columns import ADJUSTMENTS
from tournaments.imports.layouts.checks.not_games import OPENING_BALANCE, take_as_balances
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.table import BAD, Table, Values
from tournaments.imports.parsing.values import quoted
from tournaments.imports.plans.base import Ids
from tournaments.imports.plans.counted import CountedResource
from tournaments.imports.plans.journal import Journal
from tournaments.imports.plans.resources import Row, RowsPlan, number_field
from tournaments.models import Adjustment
from tournaments.results.adjustments import check_adjustment, remove_adjustment, save_adjustment
from tournaments.results.checks.whole_game import Issue

FIGURES = ("points", "games", "wins", "cards", "final_chips")


class Key(NamedTuple):
    date: datetime.date
    venue_id: int | None
    player_id: int
    note: str


def figures_of(adjustment: Adjustment | None) -> list[str] | None:
    return [exact(getattr(adjustment, column)) for column in FIGURES] if adjustment else None


def set_adjustment(write: Write, key: Key, figures: Sequence[Any] | None) -> None:
    """Give the adjustment these figures, or remove it."""
    adjustment = Adjustment.objects.filter(**key._asdict()).first() or Adjustment(**key._asdict())
    if figures:
        vars(adjustment).update(zip(FIGURES, (Decimal(figures[0]), *map(int, figures[1:])), strict=True))
        save_adjustment(write, adjustment)
    elif adjustment.pk:
        remove_adjustment(write, adjustment)


class AdjustmentResource(CountedResource):
    figures, required = FIGURES, (FIGURES, ["note"])

    points = number_field("points", "figure")
    games = number_field("games")
    wins = number_field("wins")
    cards = number_field("cards")
    final_chips = number_field("final_chips", "chips")
    note = Field("note")

    class Meta:
        model, import_id_fields = Adjustment, ("player", "date", "venue", "note")

    def defaults(self, table: Table) -> Values:
        return {"note": OPENING_BALANCE} if take_as_balances(table) else {}

    def identify(self, row: Row, fill_down: FillDown) -> bool:
        row["date"], name = fill_down.day(row), row.get("venue", row.reading.source.answers.venue)
        row["venue"] = fill_down.look_up(name, row.number) if name else None
        named = super().identify(row, fill_down)
        if row.keys().isdisjoint(FIGURES):
            row.reading.warn("the row has no figures, and was left out", row.number, player=row.get("player") or "")
            return False
        row.update({name: row.get(name) or 0 for name in FIGURES}, note=row.get("note", ""))
        return named and bool(row["date"]) and row["venue"] is not BAD

    def check_row(self, row: Row) -> list[Issue]:
        if not (issues := check_adjustment(Adjustment(**{name: row[name] for name in ("note", *FIGURES)}))):
            row["points"] = from_units(to_units(row["points"]))
        return issues

    def contradiction(self, row: Row, first: Row) -> str:
        return f"{quoted(row['note'])} is also in {first.reading.name}, with other figures"

    def describe(self, instance: Any) -> Iterator[str]:
        instance.before = None if instance.is_new else figures_of(instance)
        details = [
            f"{name}: {exact(now)}" if instance.is_new else f"{name}: was {exact(was)}, now {exact(now)}"
            for name, (was, now) in instance.changes.items()
        ]
        if details and not (instance.is_new or self.plan.options.replace):
            message = f"{quoted(instance.note)} is already stored with other figures ({'; '.join(details)})"
            instance.row.problem(message, ask="replace")
        yield from (f"{instance.row.name}, {instance.date}: {instance.note}", *details)

    def store(self, write: Write, ids: Ids, journal: Journal) -> None:
        for each in self.queued:
            each.player_id, each.venue_id = ids.player(each.player_id), each.venue_id and ids.venue(each.venue_id)
            key = Key(each.date, each.venue_id, each.player_id, each.note)
            after = None if self.for_delete(each.row, each) else figures_of(each)
            journal.adjustments.append([key.date.isoformat(), *key[1:], each.before, after])
            if not each.is_new:
                set_adjustment(write, key, after)
        added = list(self.create_instances)
        self.bulk_create(using_transactions=True, dry_run=False, raise_errors=True)
        for batch in batches(added):
            prefetch_related_objects(batch, "player", "venue")
            for each in batch:
                write.log("added", each, after=snapshot(each))
                write.touch_players([each.player_id])

    def filter_export(self, queryset: Any, **kwargs: Any) -> Any:
        return super().filter_export(queryset).annotate(venue_name=F("venue__name")).order_by("date", "pk")


class AdjustmentsPlan(RowsPlan):
    what, noun, form, resource_class = "adjustments", "adjustment", ADJUSTMENTS, AdjustmentResource
