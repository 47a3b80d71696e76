"""Form fields whose cleaned values are values of a rules document. None leaves the key out."""

import re
from decimal import Decimal
from typing import Any

from django import forms

from league.rules.engine.rules import MEASURES

_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?")
MEASURE_CHOICES = [(measure, measure.replace("_", " ").capitalize()) for measure in MEASURES]


def number_or_text(text: str) -> int | Decimal | str:
    """Text that is no plain number is left for the rules' parser to read as a formula, or to refuse."""
    if not _NUMBER.fullmatch(text):
        return text
    return Decimal(text) if "." in text else int(text)


class Text(forms.CharField):
    def __init__(self, label: str, help_text: str = "", **kwargs: Any) -> None:
        super().__init__(label=label, help_text=help_text, required=False, **kwargs)

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        return self.read(text) if text else None

    def read(self, text: str) -> Any:
        return text


class Value(Text):
    """A number or a formula."""

    def read(self, text: str) -> Any:
        return number_or_text(text)


class Values(Text):
    """A list, typed with commas or spaces."""

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def read(self, text: str) -> Any:
        if re.search(r"[0-9],[0-9]{3}\b", text):
            raise forms.ValidationError("Write 1000, not 1,000, and put a space after each comma of the list.")
        return [number_or_text(item) for item in text.replace(",", " ").split()]


class NamedValues(Text):
    """One `name = formula` on each line."""

    widget = forms.Textarea(attrs={"rows": 2})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(f"{name} = {text}" for name, text in value.items()) if isinstance(value, dict) else value

    def read(self, text: str) -> Any:
        parts = [line.partition("=") for line in text.splitlines() if line.strip()]
        named = {name.strip(): number_or_text(formula.strip()) for name, sign, formula in parts if sign}
        if len(named) < len(parts):
            raise forms.ValidationError("Write each line as name = formula, and use each name once.")
        return named


class Flag(forms.BooleanField):
    def __init__(self, label: str, help_text: str = "") -> None:
        super().__init__(label=label, help_text=help_text, required=False)

    def clean(self, value: Any) -> Any:
        return super().clean(value) or None


class Choice(forms.ChoiceField):
    def __init__(self, label: str, choices: Any = (), help_text: str = "") -> None:
        super().__init__(label=label, choices=choices, help_text=help_text, required=False)

    def clean(self, value: Any) -> Any:
        return super().clean(value) or None


class YesUnlessNo(Choice):
    """A flag that is on by default."""

    def __init__(self, label: str) -> None:
        super().__init__(label, [("", "Yes"), ("no", "No")])

    def prepare_value(self, value: Any) -> Any:
        return {False: "no", True: ""}.get(value, value)

    def clean(self, value: Any) -> Any:
        return False if super().clean(value) else None


class Choices(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, label: str, help_text: str = "") -> None:
        super().__init__(label=label, help_text=help_text, required=False)

    def clean(self, value: Any) -> Any:
        return super().clean(value) or None
