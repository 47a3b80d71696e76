"""A league's seasons. Where they are the periods of a final, moving one can change who has a seat."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from league.admin.seasons import SeasonAdmin
from league.changes.writing import Write
from league.core.errors import Refused
from league.models import Season
from points.finals.seasons import seasons_changed
from points.rule_changes.impact import season_move

_MOST_NAMED = 40


class _SeasonForm(forms.ModelForm):
    confirmed = forms.BooleanField(label="Move it all the same", required=False, widget=forms.HiddenInput)

    def clean(self) -> None:
        if self.errors or not self.instance.pk or self.cleaned_data["confirmed"]:
            return
        try:
            changes = season_move(self.instance, *(self.cleaned_data[name] for name in ("name", "start", "end")))
        except Refused as refusal:
            raise forms.ValidationError(list(refusal.problems)) from None
        if lines := [f"{title}: {one.name} {one.text}." for title, own in changes.items() for one in own]:
            self.fields["confirmed"].widget = forms.CheckboxInput()
            more = [f"And {len(lines) - _MOST_NAMED:,} more."] * (len(lines) > _MOST_NAMED)
            raise forms.ValidationError(["These dates would change who has a seat.", *lines[:_MOST_NAMED], *more])


admin.site.unregister(Season)


@admin.register(Season)
class SeasonOfFinalsAdmin(SeasonAdmin):
    form = _SeasonForm

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*self.fields, *["confirmed"] * (obj is not None)]

    def store(self, write: Write, obj: Season, old: Season | None) -> None:
        super().store(write, obj, old)
        seasons_changed(write)

    def remove(self, write: Write, obj: Season) -> None:
        super().remove(write, obj)
        seasons_changed(write)
