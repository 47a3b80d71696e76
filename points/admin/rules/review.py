"""The step that every change of rules ends in: see whose figures would move, then apply it."""

import datetime
from typing import Any

from django import forms

from league.admin.base import DATE_INPUT
from league.core.errors import Refused
from league.models import League
from league.rules.files import LARGEST_FILE, read_text
from league.rules.versions import rulebook
from points.rule_changes.applying import changed_settings, has_results
from points.rule_changes.impact import Impact, boards_to_compare, impact, seat_changes

_MOVES_SHOWN = 200


class ReviewForm(forms.Form):
    text = forms.CharField(widget=forms.HiddenInput, max_length=LARGEST_FILE)
    # Of the rules that the edit began from.
    stamp = forms.UUIDField(widget=forms.HiddenInput)
    when = forms.ChoiceField(
        label="Apply the new rules",
        choices=[("from", "From a date; earlier games keep their rules"), ("all", "To the league's whole history")],
        widget=forms.RadioSelect,
    )
    start = forms.DateField(label="From", required=False, widget=DATE_INPUT)

    def clean(self) -> dict[str, Any] | None:
        if self.cleaned_data.get("when") == "from" and not self.cleaned_data.get("start"):
            self.add_error("start", "Give the first day of the new rules.")
        return self.cleaned_data

    @property
    def first_day(self) -> datetime.date | None:
        day: datetime.date = self.cleaned_data["start"]
        return day if self.cleaned_data["when"] == "from" else None

    @classmethod
    def for_text(cls, league: League, text: str, stamp: str) -> "ReviewForm":
        """An edit begins from the newest version, so unless told otherwise it replaces that one alone."""
        versions = rulebook(league).versions
        when, start = ("from", versions[-1][0]) if len(versions) > 1 else ("all", league.today())
        return cls({"text": text, "stamp": stamp, "when": when, "start": start.isoformat()})


def review(league: League, form: ReviewForm) -> dict[str, Any]:
    """What the review page shows. Without `previewed`, there is nothing that may be applied."""
    shown: dict[str, Any] = {"form": form, "has_results": has_results(league)}
    if not form.is_valid():
        return shown
    try:
        if form.cleaned_data["stamp"] != league.rules_stamp:
            raise Refused("The rules were changed or rescored after you began. Open them again and repeat your change.")
        file = read_text(form.cleaned_data["text"])
        shown["settings"] = changed_settings(league, file, form.first_day)
        changes = [impact(league, file, form.first_day, key) for key in boards_to_compare(league, file)]
        seats = seat_changes(league, file, form.first_day)
    except Refused as refusal:
        return {**shown, "problems": refusal.problems}
    return {
        **shown,
        "file": file,
        "boards": [(change, _moves(change)) for change in changes],
        "finals": [(title, lines[:_MOVES_SHOWN], len(lines)) for title, lines in seats.items()],
        "replaced": league.rule_sets.filter(start__gt=form.first_day or datetime.date.min),
        "previewed": str(form.first_day),
    }


def _moves(change: Impact) -> list[tuple[Any, ...]]:
    measure = change.board.rank_by
    return [
        (move.name, *((row.rank, row.totals.value(measure)) if row else None for row in (move.before, move.after)))
        for move in change.moves[:_MOVES_SHOWN]
    ]
