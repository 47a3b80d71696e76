"""Awards in the admin. A game's own awards can also be typed on its screen."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from league.access.scope import require_scope
from league.admin.base import DATE_INPUT, ScopedAdmin, ScopedFilter
from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.rules.vocabulary import vocabulary
from tournaments.admin.corrections import ask_page
from tournaments.corrections.changes import Change
from tournaments.models import Award
from tournaments.models.games import LABEL_LENGTH
from tournaments.results.awards import check_award, load_awards, save_awards
from tournaments.results.checks.locks import Locked
from tournaments.results.drafts import AwardDraft


class AwardForm(forms.ModelForm):
    date = forms.DateField(widget=DATE_INPUT)
    venue: Any = forms.ModelChoiceField(None)
    label = forms.CharField(
        label="Game", required=False, max_length=LABEL_LENGTH, help_text="Such as 1. Blank for outside any game."
    )
    award = forms.ChoiceField()
    count = forms.IntegerField(min_value=1, initial=1)
    hand = forms.CharField(required=False, help_text="For a best-hand award: five ranks, such as QQQ44.")


@admin.register(Award)
class AwardAdmin(ScopedAdmin):
    venue_path = "event__venue"
    hosts_may = ScopedAdmin.managers_may
    form = AwardForm
    fields = ("date", "venue", "label", "player", "award", "count", "hand", "note")
    autocomplete_fields = ("player",)
    list_display = ("award_name", "player", "event", "game__label", "count", "hand")
    list_filter = (("event__venue", ScopedFilter),)
    list_select_related = ("league", "event__venue", "game", "player")
    search_fields = ("player__name", "award")
    ordering = ("-event__date", "-pk")

    @admin.display(description="Award", ordering="award")
    def award_name(self, award: Award) -> str:
        return vocabulary(award.league, award.event.date).awards.get(award.award, award.award)

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        scope, base = require_scope(request), super().get_form(request, obj, change, **kwargs)
        day = obj.event.date if obj else scope.league.today()

        class ScopedForm(base):  # type: ignore[misc,valid-type]
            def __init__(self, *args: Any, **kwargs: Any) -> None:
                super().__init__(*args, **kwargs)
                self.fields["venue"].queryset = scope.venues()
                self.fields["award"].choices = vocabulary(scope.league, day).awards.items()
                self.initial["date"] = day
                if obj:
                    self.initial |= {"venue": obj.event.venue_id, "label": obj.game.label if obj.game else ""}

        return ScopedForm

    def _in_write(
        self, request: HttpRequest, view: Callable[..., HttpResponse], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        try:
            return super()._in_write(request, view, *args, **kwargs)
        except Locked as locked:
            return ask_page(request, self, Change(awards=tuple(locked.awards)), locked.problems)

    def save_model(self, request: HttpRequest, obj: Award, form: Any, change: bool) -> None:
        scope, typed = require_scope(request), form.cleaned_data
        draft = AwardDraft(typed["date"], typed["venue"].pk, obj.player_id, obj.award, typed["label"], obj.count)
        draft = replace(draft, hand=obj.hand, note=obj.note)
        with writing(scope.league, scope.user) as write:
            checked, _ = check_award(draft, vocabulary(scope.league, draft.date))
            if _id_of(checked) not in (None, obj.pk):
                raise Refused("That award is already stored. Change its count instead.")
            old = load_awards(Award.objects.filter(pk=obj.pk)).values()
            save_awards(write, [*(replace(award, count=0) for award in old), draft])
            write.settle()
        obj.pk = _id_of(checked)
        obj.refresh_from_db()

    def remove(self, write: Write, obj: Award) -> None:
        save_awards(write, [replace(award, count=0) for award in load_awards(Award.objects.filter(pk=obj.pk)).values()])


def _id_of(draft: AwardDraft) -> int | None:
    awards = load_awards(Award.objects.filter(player=draft.player, event__date=draft.date))
    return next((pk for pk, award in awards.items() if award.identity == draft.identity), None)
