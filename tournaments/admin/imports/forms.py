"""The forms of an import: the upload, the answers given on its preview, and the confirmation."""

from dataclasses import replace
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from import_export.forms import ConfirmImportForm, ImportForm

from league.access.scope import Scope
from league.core.names import NAME_LENGTH
from tournaments.admin.imports.matches import MatchForm
from tournaments.imports.apply.grid import column_keys
from tournaments.imports.apply.records import pack_answers, unpack_answers
from tournaments.imports.columns import CELLS, letters
from tournaments.imports.files import limits
from tournaments.imports.files.encodings import ENCODINGS
from tournaments.imports.files.sources import NO_HEADINGS, Answers, Source
from tournaments.imports.parsing.dates import ORDERS
from tournaments.imports.plans.kinds import KINDS
from tournaments.models import Import, ImportFile

_WHOLE_IMPORT = ("date_order", "decimal")
_NO_ANSWER_FOR_ONE_FILE = frozenset({*_WHOLE_IMPORT, "replace", "no_new", "encoding"})


def _date_field() -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(required=False, widget=widget, help_text="For rows without one.")


def _venue_field() -> forms.CharField:
    widget = forms.TextInput({"list": "venues", "autocomplete": "off"})
    return forms.CharField(required=False, max_length=NAME_LENGTH, widget=widget, help_text="For rows without one.")


def _select(label: str, choices: dict[str, str]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[("", "Automatic"), *choices.items()])


class _ManyFiles(forms.FileField):
    class widget(forms.FileInput):
        allow_multiple_selected = True

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        files = [forms.FileField.clean(self, file) for file in data or ()]
        if len(files) > limits.FILES:
            raise forms.ValidationError(f"There are more files than the limit of {limits.FILES} for one import.")
        if sum(file.size for file in files) > limits.FILE_BYTES:
            raise forms.ValidationError(f"That is more than the limit of {limits.FILE_BYTES // limits.MEGABYTE} MB.")
        return files


class UploadForm(ImportForm):
    import_file = _ManyFiles(label="Drop files here, or choose them", required=False, allow_empty_file=True)
    pasted = forms.CharField(
        label="Or paste rows from a spreadsheet",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 5, "spellcheck": "false", "wrap": "off"}),
        help_text="With or without a row of headings.",
    )
    venue = _venue_field()
    date = _date_field()

    def clean(self) -> dict[str, Any]:
        data: dict[str, Any] = self.cleaned_data
        if not self.errors and not data["import_file"] and not data["pasted"].strip():
            self.add_error("import_file", "Choose a file, or paste some rows.")
        return data

    def sources(self) -> list[Source]:
        data = self.cleaned_data
        answers = Answers(data["date"], data["venue"])
        pasted = [Source("pasted rows", data["pasted"].encode(), answers)] if data["pasted"].strip() else []
        return [Source(file.name, file.read(), answers) for file in data["import_file"]] + pasted


class ConfirmForm(ConfirmImportForm):
    format = forms.ChoiceField(choices=[("0", "")], widget=forms.HiddenInput)
    resource = forms.ChoiceField(choices=[(str(at), what) for at, what in enumerate(KINDS)], widget=forms.HiddenInput)
    previewed = forms.CharField(widget=forms.HiddenInput)


class FileForm(forms.Form):
    """What a person can say about one file. `seen` is what the preview made of it."""

    def __init__(self, data: Any, file: ImportFile, record: Import) -> None:
        self.file, self.answers = file, unpack_answers(file.answers)
        self.seen = seen = record.preview.get("files", {}).get(str(file.pk), {})
        super().__init__(data, prefix=f"file{file.pk}", initial=dict(vars(self.answers)))
        if "date" in (columns := KINDS[record.what].form.columns):
            if "venue" in columns:
                self.fields["venue"] = _venue_field()
            self.fields["date"] = _date_field()
        self.asks = asks = set(seen.get("asks", ()))
        if self.answers.cells or "cells" in asks or "total" in seen.get("choices", ()):
            self.fields["cells"] = _select("The cells hold", CELLS)
        if self.answers.encoding or "encoding" in asks:
            self.fields["encoding"] = _select("Encoding", ENCODINGS)
        if self.answers.as_written or asks & {"as_written", "balances"}:
            self.fields["as_written"] = forms.BooleanField(label="The figures are right", required=False)
        if "columns" in asks and seen.get("columns"):
            # Where the guess is right, there is no choice to change.
            self.fields["as_marked"] = forms.BooleanField(label="The columns are right as marked", required=False)
        self.about = [self[name] for name in self.fields]
        if tabs := seen.get("tabs"):
            self.fields["skip_sheets"] = forms.MultipleChoiceField(
                required=False, choices=[(tab, tab) for tab in tabs], widget=forms.CheckboxSelectMultiple
            )
        self.rows: dict[int, list[str]] = dict(seen.get("rows", ()))
        self.marked_row = self.initial["heading_row"] = self.answers.heading_row or seen.get("heading_row", 0)
        if self.rows:
            numbers = [(number, number) for number in {NO_HEADINGS, 0, self.marked_row, *self.rows}]
            self.fields["heading_row"] = forms.TypedChoiceField(coerce=int, choices=numbers, required=False)
        self._add_columns()

    def _add_columns(self) -> None:
        choices = [("", "Not used"), *((column, column.replace("_", " ")) for column in self.seen.get("choices", ()))]
        # Above the grid, by index. Those of other sheets are listed below it, each with a sample.
        self._above: dict[int, forms.BoundField] = {}
        self.columns = []
        # A preview made by the first release has no grid, and so no index.
        for position, (key, column, sample, *index) in enumerate(self.seen.get("columns", ())):
            name = f"column{position}"
            self.fields[name] = forms.ChoiceField(label=key, required=False, choices=choices, initial=column)
            if index and index[0] is not None:
                self._above[index[0]] = self[name]
            else:
                self.columns.append((self[name], sample))

    @property
    def grid_columns(self) -> list[tuple[str, forms.BoundField | None]]:
        return [(letters(index), self._above.get(index)) for index in range(len(next(iter(self.rows.values()))))]

    @property
    def needs_attention(self) -> bool:
        return bool(self.errors or self.asks - _NO_ANSWER_FOR_ONE_FILE)

    def save(self, shared: dict[str, Any]) -> None:
        data = self.cleaned_data
        own = {name: value for name, value in data.items() if hasattr(self.answers, name) and name != "heading_row"}
        columns = dict(self.answers.columns)
        keys = {field.name: str(field.label) for field in (*self._above.values(), *(each for each, _ in self.columns))}
        if data.get("heading_row") not in (None, "", self.marked_row):
            own["heading_row"] = data["heading_row"]
            # What was said of a column now goes under its new heading, and never under a cell of data.
            renamed = column_keys(self.rows.get(data["heading_row"]) or [""] * len(self.grid_columns))
            said = {index for index, field in self._above.items() if columns.pop(keys[field.name], None) is not None}
            keys |= {field.name: renamed[index] for index, field in self._above.items()}
            columns |= {renamed[index]: data[self._above[index].name] for index in said}
        columns |= {key: data[name] for name, key in keys.items() if name in self.changed_data or data.get("as_marked")}
        answers = replace(self.answers, **own, **shared, columns=columns)
        ImportFile.objects.filter(pk=self.file.pk).update(answers=pack_answers(answers))


class AnswersForm(forms.Form):
    """Everything on the preview page that changes the plan."""

    replace = forms.BooleanField(required=False, help_text="Overwrite what is stored with different content.")
    no_new = forms.BooleanField(label="Refuse new names", required=False, help_text="Add no player and no venue.")
    date_order = _select("Order of dates", {order: label.capitalize() for order, label in ORDERS.items()})
    decimal = _select("Decimal mark", {"point": "Point (1,250.50)", "comma": "Comma (1.250,50)"})

    def __init__(self, data: Any, record: Import, scope: Scope) -> None:
        self.record = record
        self.file_forms = [FileForm(data, file, record) for file in record.files.defer("packed").order_by("pk")]
        shared = {name: getattr(form.answers, name) for form in self.file_forms[:1] for name in _WHOLE_IMPORT}
        super().__init__(data, initial=record.options | shared)
        self.matches = MatchForm(data, record, scope)
        self.matched = self.matches.matched
        self.offers_balances = scope.is_manager and any("balances" in form.asks for form in self.file_forms)

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(form.is_valid() for form in (self.matches, *self.file_forms))])

    def has_changed(self) -> bool:
        return super().has_changed() or any(form.has_changed() for form in (self.matches, *self.file_forms))

    @transaction.atomic
    def save(self) -> None:
        ticked = {name: self.cleaned_data[name] for name in ("replace", "no_new")}
        self.record.options = self.record.options | ticked | self.matches.options()
        if self.offers_balances and "balances" in self.data:
            self.record.what = Import.What.ADJUSTMENTS
        self.record.save(update_fields=["options", "what"])
        for form in self.file_forms:
            form.save({name: self.cleaned_data[name] for name in _WHOLE_IMPORT})
