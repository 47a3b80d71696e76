"""What the sheets with one row for each record share: django-import-export does their row work, in and out.

A resource runs in bulk mode, so importing a row only queues its record. Those queues are the plan, and `store`
writes them later, inside the league's write.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import partial
from typing import Any, ClassVar

from django.db.models import QuerySet
from import_export.fields import Field
from import_export.instance_loaders import BaseInstanceLoader
from import_export.resources import Resource
from import_export.results import RowResult
from import_export.widgets import Widget

from league.changes.writing import Write
from league.core.database.bulk import batches
from league.models import League
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import BAD, Parser, Table, Values
from tournaments.imports.parsing.values import BadValue, quoted, read_optional
from tournaments.imports.plans.base import IMPORT_TYPES, Ids, Plan, Progress
from tournaments.imports.plans.early_dates import _check_early_dates
from tournaments.imports.plans.journal import Journal
from tournaments.results import exports

_ACTIONS = {import_type: action for action, import_type in IMPORT_TYPES.items()}


class CellWidget(Widget):
    """Reads as the rest of the sheet shows that it must be read: the stock widgets would take 2.7 for 2."""

    def __init__(self, read: Callable[[Table, str], Any]) -> None:
        self._read = read

    def clean(self, value: Any, row: Any = None, table: Table | None = None, **kwargs: Any) -> Any:
        return self._read(table, value) if table else value

    def render(self, value: Any, obj: Any = None, **kwargs: Any) -> Any:
        """With its type, so that the file's writer can keep text as text."""
        return value


def text_field(attribute: str | None, read: Parser, **more: Any) -> Field:
    return Field(attribute, widget=CellWidget(lambda table, cell: read(cell)), **more)


def number_field(attribute: str, kind: str = "count") -> Field:
    """`kind` names a method of `Numbers`."""
    return Field(attribute, widget=CellWidget(lambda table, cell: getattr(table.numbers, kind)(cell)))


def short_text(most: int) -> Parser:
    def read(text: str) -> str | None:
        if len(text) > most:
            raise BadValue(f"{quoted(text)} is longer than {most} characters")
        return read_optional(text)

    return read


class Row(dict[str, Any]):
    """A row's values, without its blanks. Once identified, its `player` and `venue` are ids."""

    def __init__(self, values: Values, reading: Reading, number: int) -> None:
        super().__init__(values)
        self.reading, self.number, self.name = reading, number, ""
        self.mention: int | None = None

    def problem(self, message: str, column: str = "", ask: str = "") -> None:
        self.reading.problem(message, self.number, column, self.name, ask)


class _BatchLoader(BaseInstanceLoader):
    """One query for many rows. A note or label typed again in other capitals is the same one."""

    def __init__(self, resource: "RowResource", dataset: list[Row]) -> None:
        fields = [resource.fields[name] for name in resource.get_import_id_fields()]
        wanted = {
            f"{field.attribute}__in": {row[field.column_name] for row in dataset}
            for field in fields
            if field.column_name in (fields[0].column_name, "date")
        }
        exact = {tuple(f.get_value(each) for f in fields): each for each in resource.get_queryset().filter(**wanted)}
        self._key, self._found = resource.key, {_caseless(key): each for key, each in exact.items()} | exact

    def get_instance(self, row: Row) -> Any:
        return copy(self._found.get(self._key(row)) or self._found.get(_caseless(self._key(row))))


class _RowResult(RowResult):
    def add_instance_info(self, instance: Any) -> None:
        """The library's own would query for each record's name."""


def _caseless(key: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(part.casefold() if isinstance(part, str) else part for part in key)


class RowResource(Resource):
    # Besides one that says whose the row is, a sheet needs a column from each of these.
    required: ClassVar[Sequence[Sequence[str]]] = ()
    plan: Plan

    class Meta:
        use_bulk = skip_diff = True
        instance_loader_class = _BatchLoader

    def __init__(self, league: League) -> None:
        super().__init__()
        self.league = league
        self.rows: list[Row] = []
        changeable = (field for name, field in self.fields.items() if name not in self._meta.import_id_fields)
        self._writable = [field for field in changeable if field.attribute and not field.readonly]

    def get_queryset(self) -> QuerySet[Any]:
        queryset: QuerySet[Any] = self._meta.model.objects.filter(league=self.league)
        return queryset

    @classmethod
    def get_row_result_class(cls) -> type[RowResult]:
        return _RowResult

    def get_import_fields(self) -> list[Field]:
        return self._writable

    def key(self, row: Row) -> tuple[Any, ...]:
        return tuple(row[name] for name in self._meta.import_id_fields)

    def defaults(self, table: Table) -> Values:
        """What holds for every row of a sheet that has no column for it."""
        return {}

    def read(self, reading: Reading) -> None:
        table = Table(reading, self.plan.form)
        defaults = self.defaults(table)
        required = (columns for columns in self.required if defaults.keys().isdisjoint(columns))
        if not all(table.require(*columns) for columns in (table.form.keys, *required)):
            return
        fill_down = FillDown(table)
        parsers: dict[str, Parser] = {
            name: partial(field.widget.clean, table=table) if isinstance(field.widget, CellWidget) else str
            for name, field in self.fields.items()
        }
        for number, values in table.records(parsers):
            if self.identify(row := Row(defaults | values, reading, number), fill_down):
                for name in [name for name, value in row.items() if value is BAD]:
                    del row[name]
                self.rows.append(row)

    def identify(self, row: Row, fill_down: FillDown) -> bool:
        """Work out whose the row is. False leaves it out, and its problem has been noted."""
        row.mention = self.plan.players.mention_in(row, row.reading, row.number)
        return row.mention is not None

    def combine(self, rows: list[Row]) -> list[Row]:
        """One row for each record."""
        combined: dict[object, Row] = {}
        for row in rows:
            first = combined.setdefault(self.key(row), row)
            for name in (field.column_name for field in self._writable if field.column_name in row):
                if not self.agree(first.setdefault(name, row[name]), row[name]):
                    row.problem(f"an earlier row for this {self.plan.noun} says otherwise", name)
        return list(combined.values())

    def agree(self, one: Any, other: Any) -> bool:
        return bool(one == other)

    def import_rows(self, rows: list[Row]) -> None:
        """Not through `import_data`, whose dry run would hold the league's lock while a large file is checked."""
        for batch in batches(self.combine(rows)):
            loader = self._meta.instance_loader_class(self, batch)
            for row in batch:
                for failure in self.import_row(row, loader, row_number=row.number).errors:
                    raise failure.error

    def init_instance(self, row: Any = None) -> Any:
        instance = self._meta.model(league=self.league)
        for name in self._meta.import_id_fields:
            self.fields[name].save(instance, row)
        return instance

    def after_init_instance(self, instance: Any, new: bool, row: Row, **kwargs: Any) -> None:
        given = (field for field in self._writable if field.column_name in row)
        pairs = {field.attribute: (field.get_value(instance), row[field.column_name]) for field in given}
        instance.row, instance.is_new = row, new
        instance.changes = {name: (was, now) for name, (was, now) in pairs.items() if was != now}
        self._title, *self._details = self.describe(instance)
        instance.details = self._details

    def describe(self, instance: Any) -> Iterator[str]:
        """The record's title, then each thing that its row changes."""
        raise NotImplementedError

    def skip_row(self, instance: Any, *args: Any) -> bool:
        return not (instance.is_new or self._details)

    def after_import_row(self, row: Row, row_result: RowResult, **kwargs: Any) -> None:
        self.plan.note(self._title, _ACTIONS[row_result.import_type], *self._details)

    @property
    def queued(self) -> list[Any]:
        return [*self.create_instances, *self.update_instances, *self.delete_instances]

    def store(self, write: Write, ids: Ids, journal: Journal) -> None:
        raise NotImplementedError

    def export_table(self, records: Any = None) -> exports.Table:
        """As `export`, but row by row, so that a large league is never held whole."""
        fields = self.get_export_fields()
        records = self.iter_queryset(self.filter_export(self.get_queryset() if records is None else records))
        rows = ([self.export_field(field, each) for field in fields] for each in records)
        return exports.Table([field.column_name for field in fields], rows)


class RowsPlan(Plan):
    resource_class: ClassVar[type[RowResource]]

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.resource = self.resource_class(self.league)
        self.resource.plan = self

    def read(self, reading: Reading) -> None:
        self.resource.read(reading)

    def check(self, score: bool, progress: Progress) -> None:
        self.players.settle(may_rename=self.what == "players")
        for row in self.resource.rows:
            if row.mention is not None:
                row["player"] = self.players.settled(row.mention, row.reading, row.number)
                row.name = self.players.name(row["player"])
        dated = ((row["date"], row.reading, row.number) for row in self.resource.rows if row.get("date"))
        # An opening balance is often dated early on purpose.
        _check_early_dates(self.league, dated, asks=False)
        self.resource.import_rows(self.resource.rows)

    def steps(self) -> Iterator[object]:
        return ((sorted(each.row.items()), each.details) for each in self.resource.queued)

    def apply(self, write: Write, ids: Ids, journal: Journal, progress: Progress) -> None:
        self.resource.store(write, ids, journal)
