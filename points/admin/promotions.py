import calendar
from typing import Any

from django import forms
from django.contrib import admin

from league.admin.base import ScopedAdmin, ScopedFilter
from league.changes.writing import Write
from league.models.rules import Promotion, weekdays_as_text


class PromotionForm(forms.ModelForm):
    weekdays = forms.TypedMultipleChoiceField(
        label="Only on",
        choices=list(enumerate(calendar.day_name)),
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, every day.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["weekdays"] = list(self.instance.weekday_numbers)
        if "end" in self.fields:
            self.fields["end"].required, self.fields["end"].help_text = False, "Default: the same day."

    def clean_end(self) -> Any:
        return self.cleaned_data["end"] or self.cleaned_data.get("start")

    def clean_weekdays(self) -> str:
        days, start, end = self.cleaned_data["weekdays"], self.cleaned_data.get("start"), self.cleaned_data.get("end")
        if days and start and end and all((day - start.weekday()) % 7 > (end - start).days >= 0 for day in days):
            raise forms.ValidationError("None of these days falls between the first day and the last.")
        return weekdays_as_text(days)


@admin.register(Promotion)
class PromotionAdmin(ScopedAdmin):
    form = PromotionForm
    list_display = ["start", "end", "days", "offer", "venue", "name"]
    list_filter = [("venue", ScopedFilter)]
    list_select_related = ["venue"]
    fields = ["name", "start", "end", "weekdays", "venue", "points", "wins"]
    empty_value_display = "All"

    def days(self, promotion: Promotion) -> str:
        return promotion.days_in_words

    def store(self, write: Write, obj: Promotion, old: Promotion | None) -> None:
        super().store(write, obj, old)
        _rescore(write, obj, old)

    def remove(self, write: Write, obj: Promotion) -> None:
        super().remove(write, obj)
        _rescore(write, obj)


def _rescore(write: Write, *promotions: Promotion | None) -> None:
    write.rules_changed()
    for promotion in filter(None, promotions):
        events = write.league.events.filter(date__range=(promotion.start, promotion.end))
        write.touch_events(
            (events.filter(venue=promotion.venue) if promotion.venue else events).values_list("pk", flat=True)
        )
