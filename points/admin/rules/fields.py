"""Form fields whose cleaned values are values of a rules document. None leaves the key out."""

import re
from typing import Any

from django import forms

from league.rules.engine.formulas.standings_names import MEASURES
from league.rules.files import number_or_text

_FLAGS = {"true": True, "false": False}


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


class LimitValue(NamedValues):
    """A number, a formula, or one `name = formula` on each line."""

    widget = forms.Textarea(attrs={"rows": 1})

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return super().prepare_value({name: self.prepare_value(own) for name, own in value.items()})
        return str(value).lower() if isinstance(value, bool) else value

    def read(self, text: str) -> Any:
        if re.search(r"(?<![=<>!])=(?!=)", text):
            return {name: _FLAGS.get(own, own) for name, own in super().read(text).items()}
        return _FLAGS.get(text, number_or_text(text))


class Formulas(Values):
    """Separated by commas or lines or, if all are plain names, by spaces."""

    def read(self, text: str) -> Any:
        if set(text.split()) <= set(MEASURES):
            return text.split()
        items, depth = [""], 0
        for character in text:
            depth += (character == "(") - (character == ")")
            if character in ",\n" and not depth:
                items.append("")
            else:
                items[-1] += character
        return [item.strip() for item in items if item.strip()]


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


class YesOrNo(Choice):
    """Unlike a tick box, it can say no where a final overrides a yes."""

    def __init__(self, label: str, help_text: str = "") -> None:
        super().__init__(label, [("", "Default"), ("yes", "Yes"), ("no", "No")], help_text)

    def prepare_value(self, value: Any) -> Any:
        return {True: "yes", False: "no"}.get(value, value)

    def clean(self, value: Any) -> Any:
        return {"yes": True, "no": False}.get(super().clean(value))


class KeyOrNone(Choice):
    """The key of a bounty or an award. A blank in the rules means none, even under a game that has one."""

    NONE = "-"

    def clean(self, value: Any) -> Any:
        key = super().clean(value)
        return "" if key == self.NONE else key


class Lines(Text):
    widget = forms.Textarea(attrs={"rows": 8})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(str, value)) if isinstance(value, list) else value

    def read(self, text: str) -> Any:
        return [line.strip() for line in text.splitlines() if line.strip()]


class Choices(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self, label: str, help_text: str = "") -> None:
        super().__init__(label=label, help_text=help_text, required=False)

    def clean(self, value: Any) -> Any:
        return super().clean(value) or None
