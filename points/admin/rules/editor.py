"""Editing one section of the rules, up to the changed document."""

import copy
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import slugify

from league.core.errors import Refused
from league.rules.engine.keys import Document
from league.rules.engine.rules import Rules
from points.admin.rules.grid import Grid
from points.admin.rules.sections import Section


class SampleForm(forms.Form):
    """The game whose places the point table's preview shows."""

    players = forms.IntegerField(label="Players", min_value=1, max_value=1000, initial=12, required=False)
    tables = forms.IntegerField(label="Tables", min_value=1, max_value=1000, initial=1, required=False)

    def size(self) -> tuple[int, int]:
        chosen = self.cleaned_data if self.is_valid() else {}
        return chosen.get("players") or 12, chosen.get("tables") or 1


class SectionEditor:
    """A blank `key` adds an entry, whose key is made from its name."""

    def __init__(self, section: Section, key: str, document: Document, rules: Rules, data: QueryDict | None) -> None:
        self.section, self.key, self.document, self.rules = section, key, document, rules
        self.is_new = not key
        self.old: Document = document
        for step in section.path(key):
            self.old = self.old.get(step, {})
        self.form = section.form(data, initial=self.old, rules=rules)
        self.rows = [
            (
                rows,
                forms.formset_factory(rows.form, extra=2, max_num=200)(
                    data, prefix=rows.key, initial=self.old.get(rows.key, rows.default), form_kwargs={"rules": rules}
                ),
            )
            for rows in section.rows
        ]
        self.grid = None
        if section.has_point_table:
            self.grid = Grid.of_tiers(self.old.get("tiers", [])) if data is None else Grid.of_post(data)

    def changed_document(self) -> Document:
        """Raises `Refused`. The caller has the rules' parser check the result."""
        if not all([self.form.is_valid(), *(formset.is_valid() for _, formset in self.rows)]):
            raise Refused("Some boxes need correcting.")
        table = self.form.table(self.old)
        for rows, formset in self.rows:
            listed = [row for form in formset if (row := form.table({}))]
            if rows.key in self.old or listed != rows.default:
                table[rows.key] = listed
        if self.grid and (tiers := self.grid.tiers()) != Grid.of_tiers(self.old.get("tiers", [])).tiers():
            table["tiers"] = tiers
            if not tiers:
                del table["tiers"]
        if self.is_new:
            self.key = slugify(table.get("name", ""), allow_unicode=True)[:60]
            if not self.key or self.key in self.section.entries(self.rules):
                raise Refused(f"Give the new {self.section.noun} a name that no other has.")
        return self._with(table)

    def document_without(self) -> Document:
        return self._with(None)

    def _with(self, table: Document | None) -> Document:
        path = self.section.path(self.key)
        if not path:
            return table or {}
        document = copy.deepcopy(self.document)
        parent: dict[str, Any] = document
        for step in path[:-1]:
            parent = parent.setdefault(step, {})
        if table is None:
            parent.pop(path[-1], None)
        else:
            parent[path[-1]] = table
        return document
