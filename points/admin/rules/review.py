"""The step that every change of rules ends in: choose when it applies, see whose figures would move, then apply it."""

import datetime
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django import forms

from league.admin.base import DATE_INPUT
from league.core.errors import Refused
from league.models import League
from league.rules.engine.keys import Document
from league.rules.files import LARGEST_FILE, RulesFile, read_document, read_text
from league.rules.versions import documents, rulebook, version_start
from points.rule_changes.applying import LaterVersions, changed_settings, has_results
from points.rule_changes.descriptions import day_in_words, differences_in_words, version_name
from points.rule_changes.edits import with_same_edit
from points.rule_changes.previews import _preview
from points.rule_changes.warnings import rule_warnings


class ReviewForm(forms.Form):
    text = forms.CharField(widget=forms.HiddenInput, max_length=LARGEST_FILE)
    # Of the rules that the edit began from.
    stamp = forms.UUIDField(widget=forms.HiddenInput)
    # The first day of the version that was opened.
    version = forms.DateField(widget=forms.HiddenInput, required=False)
    # Whether the text is an edit of that version, as against a preset or a file that takes its place.
    is_edit = forms.BooleanField(widget=forms.HiddenInput, required=False)
    when = forms.ChoiceField(
        label="Apply the change",
        choices=[(name, name) for name in ("from", "version", "all", "remove")],
        widget=forms.RadioSelect,
    )
    start = forms.DateField(label="From", required=False, widget=DATE_INPUT)
    carry = forms.BooleanField(label="Make the same change in the versions that start later", required=False)

    def clean(self) -> dict[str, Any] | None:
        when = self.cleaned_data.get("when")
        if when == "from" and not self.cleaned_data.get("start"):
            self.add_error("start", "Give the first day of the new rules.")
        if when in ("version", "remove") and not self.cleaned_data.get("version"):
            self.add_error("when", "Choose when the change applies.")
        return self.cleaned_data

    @property
    def first_day(self) -> datetime.date | None:
        when = self.cleaned_data["when"]
        return None if when == "all" else self.cleaned_data["start" if when == "from" else "version"]

    @property
    def removes(self) -> bool:
        return self.data.get("when") == "remove"

    @property
    def carries(self) -> bool:
        return bool(self.first_day and self.cleaned_data["carry"] and self.cleaned_data["is_edit"])

    @property
    def timing(self) -> str:
        """Stands for the choice of when, so that only what was previewed is applied."""
        return f"{self.first_day}{' and later' * self.carries}{' removed' * self.removes}"

    @classmethod
    def for_text(cls, league: League, text: str, stamp: str, **chosen: Any) -> "ReviewForm":
        """Once there are dated versions, a change leaves them alone and starts today, unless told otherwise."""
        when = "from" if len(rulebook(league).versions) > 1 else "all"
        return cls({"text": text, "stamp": stamp, "when": when, "start": league.today().isoformat(), **chosen})

    def offer(self, starts: list[datetime.date]) -> None:
        """Word the choices for a league with these versions, and hide those that don't apply."""
        day, dated = self.cleaned_data.get("version"), len(starts) > 1
        choices = {"from": "From a date; earlier games keep their rules"}
        if day and dated:
            choices["version"] = f"To {version_name(day)}, which keep their dates"
        choices["all"] = "To the league's whole history" + ", in place of every version" * dated
        self.fields["when"].widget.choices = list(choices.items())
        if not (dated and self.cleaned_data.get("is_edit")):
            self.fields["carry"].widget = forms.HiddenInput()

    def proposal(self, league: League) -> tuple[RulesFile, LaterVersions]:
        """The rules from `first_day`, and what becomes of the versions after it. Raises `Refused`."""
        if self.cleaned_data["stamp"] != league.rules_stamp:
            raise Refused("The rules were changed or rescored after you began. Open them again and repeat your change.")
        file, day, versions = read_text(self.cleaned_data["text"]), self.first_day, documents(league)
        if day is None:
            return file, None
        if self.removes:
            if day not in list(versions)[1:]:
                raise Refused("Only a version that has a date can be removed.")
            return read_document(versions[max(start for start in versions if start < day)]), {day: None}
        if not self.cleaned_data["is_edit"]:
            return file, {}
        opened = versions[version_start(league, self.cleaned_data["version"])]
        affected = [version_start(league, day), *(start for start in versions if start > day and self.carries)]
        edited = {start: _edit_version(opened, file.document, versions[start], start) for start in affected}
        first = edited.pop(affected[0])
        return replace(file, document=first.document, rules=first.rules), edited


def _edit_version(before: Document, after: Document, other: Document, start: datetime.date) -> RulesFile:
    try:
        return read_document(with_same_edit(before, after, other))
    except Refused as refusal:
        raise Refused(*(f"The change doesn't fit {version_name(start)}: {p}" for p in refusal.problems)) from None


def review(league: League, form: ReviewForm, preview: Callable[..., dict[str, Any]] = _preview) -> dict[str, Any]:
    """What the review page shows. Without `previewed`, there is nothing that may be applied."""
    starts, is_valid = [start for start, _ in rulebook(league).versions], form.is_valid()
    form.offer(starts)
    context: dict[str, Any] = {"form": form, "has_results": has_results(league), "has_dates": len(starts) > 1}
    if not is_valid:
        return context
    day = form.first_day
    try:
        file, later = form.proposal(league)
        context["settings"] = changed_settings(league, file, day, later, differences_in_words)
    except Refused as refusal:
        return {**context, "problems": refusal.problems}
    moves = preview(league, file, day, later)
    if "boards" not in moves:
        return context | moves
    return {
        **context,
        **moves,
        "file": file,
        "warnings": rule_warnings(league, file.rules),
        "version": version_name(day) if day else "",
        "following": [version_name(start) for start in starts[1:] if day is None or start > day],
        "previewed": form.timing,
    }


def outcome(league: League, form: ReviewForm) -> str:
    """What to say once the change is applied."""
    day, today = form.first_day, league.today()
    if day and form.removes:
        return f"You removed {version_name(day)}."
    if day and day > today:
        return f"The new rules are saved. They start on {day_in_words(day)}."
    if day and version_start(league, today) > day and not form.carries:
        return f"You changed {version_name(day)}. Today's rules are as they were."
    return "The new rules are in force."
