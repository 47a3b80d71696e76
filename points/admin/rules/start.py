"""Forms for whole rules: a new league from a preset, and a preset or file loaded over a league's rules."""

import zoneinfo
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.text import slugify

from league.rules.files import LARGEST_FILE, decode, preset_summary, presets


def _preset_choices() -> list[tuple[str, str]]:
    return [
        (name, format_html("<span><b>{}.</b> {}</span>", name.replace("-", " ").capitalize(), preset_summary(name)))
        for name in presets()
    ]


def _time_zones() -> list[tuple[str, str]]:
    return [(name, name) for name in sorted(zoneinfo.available_timezones() - {"localtime"})]


class NewLeagueForm(forms.Form):
    name = forms.CharField(max_length=100)
    slug = forms.SlugField(
        label="Web address", max_length=50, required=False, help_text="As in /riverside/. Default: made from the name."
    )
    time_zone = forms.ChoiceField(choices=_time_zones, initial="UTC", help_text="Decides when a month ends.")
    preset = forms.ChoiceField(
        label="Start from", choices=_preset_choices, widget=forms.RadioSelect, initial="points-league"
    )

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"] or slugify(self.cleaned_data.get("name", ""))[:50]
        if not slug:
            raise forms.ValidationError("Give an address in plain letters, such as riverside.")
        return slug


class LoadForm(forms.Form):
    preset = forms.ChoiceField(
        label="A preset", choices=lambda: [("", "None"), *((n, n) for n in presets())], required=False
    )
    file = forms.FileField(label="Or a rules file", required=False)
    text = forms.CharField(
        label="Or edit the rules as text",
        required=False,
        max_length=LARGEST_FILE,
        widget=forms.Textarea({"rows": 24, "spellcheck": "false", "class": "code"}),
    )

    def clean(self) -> dict[str, Any] | None:
        if self.cleaned_data.get("preset") and self.cleaned_data.get("file"):
            raise forms.ValidationError("Choose a preset or a file, not both.")
        return self.cleaned_data

    def chosen_text(self) -> str:
        if upload := self.cleaned_data["file"]:
            return decode(upload.read(LARGEST_FILE + 1), upload.name)
        preset, text = self.cleaned_data["preset"], self.cleaned_data["text"]
        return presets()[preset].read_text("utf-8") if preset else str(text)
