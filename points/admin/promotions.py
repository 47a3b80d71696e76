from typing import Any

from django import forms
from django.contrib import admin

from league.admin.base import ScopedAdmin, ScopedFilter
from league.changes.writing import Write
from league.models.rules import Promotion


class PromotionForm(forms.ModelForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "end" in self.fields:
            self.fields["end"].required, self.fields["end"].help_text = False, "Default: the same day."

    def clean_end(self) -> Any:
        return self.cleaned_data["end"] or self.cleaned_data.get("start")


@admin.register(Promotion)
class PromotionAdmin(ScopedAdmin):
    form = PromotionForm
    list_display = ["start", "end", "offer", "venue", "name"]
    list_filter = [("venue", ScopedFilter)]
    list_select_related = ["venue"]
    fields = ["name", "start", "end", "venue", "points", "wins"]
    empty_value_display = "All"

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
