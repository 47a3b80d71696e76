"""A ModelForm for each table of the rules. A box's name is its key in the rules file."""

import datetime
from collections.abc import Mapping
from decimal import Decimal
from functools import partial
from typing import Any

from django import forms
from django.db.models import Field

from league.rules import models
from league.rules.columns import RulesTable, as_written
from league.rules.engine.formulas.compiler import Formula
from league.rules.engine.keys import Key, keys_of
from league.rules.engine.night_rules import Level
from league.rules.engine.rules import Rules
from points.admin.rules.fields import (
    Choice,
    Choices,
    Flag,
    Formulas,
    KeyOrNone,
    LimitValue,
    Lines,
    NamedValues,
    Value,
    Values,
    YesOrNo,
)


class TableForm(forms.ModelForm):
    """`initial` is a table of the rules. It is never saved by itself: its `table` goes to the review."""

    def __init__(self, *args: Any, rules: Rules, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.offer(rules)

    def offer(self, rules: Rules) -> None:
        """Fill in the choices that depend on the rest of the rules."""
        for name, field in self.fields.items():
            key = self.instance.keys[name]
            if isinstance(key.choices, str) and key.choices:
                entries = getattr(rules, keys_of(Rules)[key.choices].attribute)
                self.set_choices(name, entries, "Default" if isinstance(field, Choice) else "")

    def set_choices(self, field: str, named: Mapping[str, Any], blank: str = "") -> None:
        box: Any = self.fields[field]
        first = [("", blank)] * bool(blank) + [(KeyOrNone.NONE, "None")] * isinstance(box, KeyOrNone)
        box.choices = [*first, *((key, rule.name) for key, rule in named.items())]
        if isinstance(box, KeyOrNone) and self.initial.get(field) == "":
            self.initial[field] = KeyOrNone.NONE

    def table(self, old: Mapping[str, Any]) -> dict[str, Any]:
        """The old table with this form's keys set or removed, and any others as they were."""
        table = dict(old)
        for name, value in self.cleaned_data.items():
            # The same box shows "none" (an empty list, or false) and "as usual" (no key), so an untouched key stays.
            untouched = name in old and (name not in self.changed_data or (value is None and old[name] == []))
            if not untouched:
                table[name] = as_written(value) if isinstance(value, Decimal) else value
        return {name: value for name, value in table.items() if value is not None}

    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        """The boxes under their headings."""
        groups: list[tuple[str, list[forms.BoundField]]] = []
        for field in self:
            if (heading := self.instance.keys[field.name].heading) or not groups:
                groups.append((heading or "Settings", []))
            if not isinstance(field.field, Choices) or field.field.choices:
                groups[-1][1].append(field)
        return groups


class _NightForm(TableForm):
    note = "A blank box keeps the default or, for a final, the rule of an ordinary game. 0 turns a rule off."

    def offer(self, rules: Rules) -> None:
        super().offer(rules)
        for name, field in self.fields.items():
            if isinstance(field, Choices):
                ticked = self.initial.get(name, ())
                self.set_choices(name, {k: a for k, a in rules.awards.items() if a.worth.chips or k in ticked})


class _PoolForm(TableForm):
    def set_choices(self, field: str, named: Mapping[str, Any], blank: str = "") -> None:
        """There is no default board or final here."""
        super().set_choices(field, named, blank and "None")


def _box(model: type[RulesTable], column: Field) -> forms.Field | None:
    key: Key = model.keys[column.name]
    text = key.help or _default_in_words(key)
    if key.is_limit:
        return LimitValue(key.label, text)
    if key.item is Formula and key.shape == "list":
        return Formulas(key.label, text)
    if key.shape == "named":
        return NamedValues(key.label, text)
    if (model, key.name) == (models.PayoutRule, "items"):
        return Lines(key.label, text, widget=forms.Textarea({"rows": 2}))
    if key.shape == "list":
        names_entries = key.choices and isinstance(key.choices, str)
        return (Choices if names_entries else Lines if key.item is Level else Values)(key.label, text)
    if key.choices:
        fixed = {} if isinstance(key.choices, str) else key.choices
        return (KeyOrNone if key.may_be_blank else Choice)(key.label, [("", "Default"), *fixed.items()], text)
    if key.item is bool:
        return (YesOrNo if key.default or model is models.NightRule else Flag)(key.label, text)
    if key.item is Formula:
        return Value(key.label, text)
    if key.item is datetime.date:
        return column.formfield(help_text=text, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    return column.formfield(help_text=text)


def _default_in_words(key: Key) -> str:
    if not key.default or key.required or key.item is Formula:
        return ""
    default = key.default if isinstance(key.choices, str) else key.choices[key.default].lower()
    return f"Default: {'yes' if default is True else default}."


def _form_for(model: type[RulesTable], base: type[TableForm] = TableForm) -> Any:
    columns = [name for name in model.keys if not model._meta.get_field(name).is_relation]
    return forms.modelform_factory(model, base, columns, formfield_callback=partial(_box, model))


GeneralForm = _form_for(models.RuleSet)
KindForm = _form_for(models.GameKind)
TierForm = _form_for(models.PointTier)
WinnersForm = _form_for(models.WinnersRule)
BountyForm = _form_for(models.BountyRule)
AwardForm = _form_for(models.AwardRule)
BoardForm = _form_for(models.BoardRule)
FinalForm = _form_for(models.FinalRule)
RouteForm = _form_for(models.RouteRule)
NightForm = _form_for(models.NightRule, _NightForm)
PrizeForm = _form_for(models.PrizeRule)
PoolForm = _form_for(models.PoolRule, _PoolForm)
PayoutForm = _form_for(models.PayoutRule, _PoolForm)
