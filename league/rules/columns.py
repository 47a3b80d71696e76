"""Database columns for the declared keys of the rules, and the base of the models that have them."""

import datetime
import json
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from typing import Any, ClassVar, TypeVar

from django import forms
from django.core.serializers.json import DjangoJSONEncoder
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from league.rules.engine.formulas.compiler import Formula
from league.rules.engine.keys import LONGEST_TEXT, Document, Key, keys_of
from league.rules.engine.validation import read_date
from league.rules.files import from_toml, number_or_text, to_toml


class ExactDecimalField(models.TextField):
    """A `Decimal` with the very digits that were given. It is kept as text, because SQLite has only floats."""

    def from_db_value(self, value: str | None, expression: object, connection: object) -> Decimal | None:
        return self.to_python(value)

    def to_python(self, value: Any) -> Any:
        return models.DecimalField().to_python(value)

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else str(self.to_python(value))

    def formfield(self, *args: Any, **kwargs: Any) -> forms.Field | None:
        return models.Field.formfield(self, form_class=forms.DecimalField, **kwargs)


def as_written(number: Decimal | int | str) -> Decimal | int:
    """As TOML would give it: 5 is a whole number, and 5.0 is not."""
    exact = Decimal(number)
    return exact if exact.as_tuple().exponent else int(exact)


class RulesTable(models.Model):
    """One table of a rules document. A key that is not set is null, and so differs from one set to its default.

    A key that holds tables is the related name of their rows, whose ids keep their order.
    """

    keys: ClassVar[Mapping[str, Key]]
    # The keys in the order that they were given. It also tells `winners = []` from no `winners`.
    key_order = models.JSONField(default=list, editable=False)

    class Meta:
        app_label = "points"
        abstract = True
        ordering = ["pk"]

    def save(self, *args: Any, **kwargs: Any) -> None:
        was_stored = not self._state.adding
        super().save(*args, **kwargs)
        for name, written in vars(self).pop("_unsaved_rows", {}).items():
            relation: Any = self._meta.get_field(name)
            parent = {relation.field.name: self}
            if was_stored:
                relation.related_model.objects.filter(**parent).delete()
            if written is not None:
                relation.related_model.create_rows(self.keys[name], written, **parent)

    @classmethod
    def create_rows(cls, key: Key, written: Any, **parent: Any) -> None:
        tables = written.items() if key.shape == "named" else enumerate([written] if key.shape == "one" else written)
        for name, table in tables:
            row = cls(**parent, **({"key": name} if key.shape == "named" else {}))
            row.fill(table)
            row.save()

    @classmethod
    def row_lookups(cls) -> Iterator[str]:
        """What to prefetch for `table`."""
        for relation in cls._meta.related_objects:
            yield relation.name
            yield from (f"{relation.name}__{name}" for name in getattr(relation.related_model, "row_lookups", tuple)())

    def fill(self, table: Mapping[str, Any], keeping: tuple[str, ...] = ()) -> None:
        """Take the keys of a checked table and unset the others. `save` stores the rows too."""
        if unknown := table.keys() - self.keys:
            raise ValueError(f"{self._meta.verbose_name} has no key {', '.join(unknown)}")
        self.key_order, self._unsaved_rows = list(table), {}
        for name, key in self.keys.items():
            if name in table or name not in keeping:
                field: Any = self._meta.get_field(name)
                if field.is_relation:
                    self._unsaved_rows[name] = table.get(name)
                else:
                    setattr(self, name, _to_column(key, table[name]) if name in table else field.get_default())

    def table(self) -> Document:
        values = {name: self._written(self.keys[name]) for name in dict.fromkeys([*self.key_order, *self.keys])}
        return {name: value for name, value in values.items() if value is not None}

    def _written(self, key: Key) -> Any:
        if not self._meta.get_field(key.name).is_relation:
            return _from_column(key, getattr(self, key.name))
        if key.name in vars(self).get("_unsaved_rows", ()) or not self.pk:
            return vars(self).get("_unsaved_rows", {}).get(key.name)
        if key.shape == "one":
            return getattr(self, key.name).table() if hasattr(self, key.name) else None
        rows = getattr(self, key.name).all()
        tables = {row.key: row.table() for row in rows} if key.shape == "named" else [row.table() for row in rows]
        return tables if tables or key.name in self.key_order else None

    # The keys that `settings` leaves alone.
    _outside_settings: ClassVar[tuple[str, ...]] = ()

    @property
    def settings(self) -> str:
        """The table as TOML. It can be set, or given to the constructor, but not queried."""
        return to_toml({name: value for name, value in self.table().items() if name not in self._outside_settings})

    @settings.setter
    def settings(self, text: str) -> None:
        self.fill(from_toml(text), keeping=self._outside_settings)


_Table = TypeVar("_Table", bound=type[RulesTable])


def columns_for(cls: type, rows: tuple[str, ...] = ()) -> Callable[[_Table], _Table]:
    """Gives a model a column for each key of an engine class, and a constraint that holds them to their limits."""

    def add_columns(model: _Table) -> _Table:
        model.keys, limits = keys_of(cls), models.Q()
        for name, key in model.keys.items():
            if not key.holds_tables and name not in rows:
                if not hasattr(model, name):
                    model.add_to_class(name, _column(key))
                limits &= _limits(key)
        if limits:
            within = models.CheckConstraint(condition=limits, name=f"{model._meta.model_name}_within_limits")
            model._meta.constraints = model._meta.original_attrs["constraints"] = [*model._meta.constraints, within]
        return model

    return add_columns


def _column(key: Key) -> models.Field:
    options: dict[str, Any] = {"verbose_name": key.label, "null": not key.required, "blank": True}
    if key.is_limit:
        # JSON, kept as text for the sake of its digits and its order.
        return models.TextField(**options)
    if key.shape != "one":
        return models.JSONField(encoder=DjangoJSONEncoder, **options)
    if key.item in (int, Decimal):
        validators = [MinValueValidator(key.least), MaxValueValidator(key.most)]
        return (models.IntegerField if key.item is int else ExactDecimalField)(validators=validators, **options)
    if key.item is str:
        choices = None if isinstance(key.choices, str) else key.choices
        return models.CharField(max_length=LONGEST_TEXT, choices=choices, **options)
    return {bool: models.BooleanField, Formula: models.TextField, datetime.date: models.DateField}[key.item](**options)


def _limits(key: Key) -> models.Q:
    if key.shape == "one" and key.item is int and not key.is_limit:
        return models.Q((f"{key.name}__range", (key.least, key.most)))
    if key.shape == "one" and not isinstance(key.choices, str):
        return models.Q((f"{key.name}__in", list(key.choices)))
    return models.Q()


def _as_json(written: Any) -> str:
    if isinstance(written, Mapping):
        return f"{{{', '.join(f'{json.dumps(name)}: {_as_json(own)}' for name, own in written.items())}}}"
    return str(written) if isinstance(written, Decimal) else json.dumps(written)


def _to_column(key: Key, written: Any) -> Any:
    def item(value: Any) -> Any:
        if key.item is datetime.date:
            return read_date(value)
        return key.item(value) if key.item in (int, Decimal, bool) else str(value).strip()

    if key.is_limit:
        return _as_json(written)
    if key.shape == "named":
        # As pairs, because PostgreSQL doesn't keep the order of an object's keys.
        return [[name, item(value)] for name, value in written.items()]
    return [item(value) for value in written] if key.shape == "list" else item(written)


def _from_column(key: Key, column: Any) -> Any:
    def item(value: Any) -> Any:
        if key.item is Formula and str(number_or_text(value)) == value:
            return number_or_text(value)
        return as_written(value) if key.item is Decimal else value

    if column is None:
        return None
    if key.is_limit:
        return json.loads(str(column), parse_float=Decimal)
    if key.shape == "named":
        return {name: item(value) for name, value in column}
    return [item(value) for value in column] if key.shape == "list" else item(column)
