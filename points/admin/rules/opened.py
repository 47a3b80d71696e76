"""Which dated version of the rules a page has open."""

import datetime
from dataclasses import dataclass

from django import forms
from django.http import HttpRequest

from league.access.scope import require_scope
from league.models import League
from league.rules.versions import rulebook, version_start
from points.admin.rules.review import ReviewForm
from points.rule_changes.descriptions import version_name


class _VersionForm(forms.Form):
    version = forms.DateField()


@dataclass(frozen=True)
class OpenedVersion:
    league: League
    start: datetime.date
    # By the user, as against being today's by default.
    is_chosen: bool = False

    @classmethod
    def of(cls, request: HttpRequest) -> "OpenedVersion":
        """A posted form names the version that it was filled from, since another may have started at midnight."""
        league, form = require_scope(request).league, _VersionForm(request.POST or request.GET)
        day = form.cleaned_data["version"] if form.is_valid() else league.today()
        return cls(league, version_start(league, day), is_chosen=form.is_valid() and "version" in request.GET)

    @property
    def name(self) -> str:
        return version_name(self.start)

    @property
    def is_one_of_several(self) -> bool:
        return len(rulebook(self.league).versions) > 1

    @property
    def is_in_force(self) -> bool:
        return self.start == version_start(self.league, self.league.today())

    @property
    def status(self) -> str:
        return "in force" if self.is_in_force else "not started yet" if self.start > self.league.today() else "ended"

    def review_form(self, text: str, stamp: str, is_edit: bool) -> ReviewForm:
        """A version that was chosen is corrected where it stands, unless the user says otherwise."""
        when = {"when": "version"} if self.is_chosen and self.is_one_of_several else {}
        return ReviewForm.for_text(self.league, text, stamp, version=self.start.isoformat(), is_edit=is_edit, **when)
