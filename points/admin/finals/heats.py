"""The page of a period that has heats, and the form that dates them all."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from league.access.scope import require_scope
from league.admin.base import attempt
from league.changes.writing import Write
from league.core.errors import Refused
from league.core.phrases import counted
from league.models import Venue
from points.admin.finals.base import PeriodPages, _missing_within
from points.finals.history import past_finals
from points.finals.lists import Qualifiers, qualifiers
from points.finals.overrides import schedule
from points.finals.series import Series, periods_to_close

_HEATS_A_PAGE = 60


class _WhenForm(forms.Form):
    held_on = forms.DateField(label="Date", required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    time = forms.TimeField(label="Start time", required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M"))


class HeatPages(PeriodPages):
    def heats(self, request: HttpRequest, listing: Qualifiers) -> HttpResponse:
        scope, period, data = require_scope(request), listing.period, request.POST or None
        league, series = scope.league, Series(scope.league, listing.key)
        managed = [heat for heat in series.heats(period) if scope.manages_area(heat.area)]
        page = Paginator(managed, _HEATS_A_PAGE).get_page(request.GET.get("page"))
        lists = [qualifiers(league, heat.key, period.start) for heat in page]
        own = [_when_form(heat, data) for heat in lists]
        rest = _WhenForm(data, prefix="rest")

        def save(write: Write) -> int:
            changed = {heat.key: form.cleaned_data for heat, form in zip(lists, own, strict=True) if form.has_changed()}
            if rest.has_changed() and not rest.cleaned_data["held_on"]:
                raise Refused("Give a date for the heats that have none, as well as a time.")
            for heat in managed:
                undated = not heat.held_on(period) and rest.cleaned_data["held_on"]
                if when := changed.get(heat.key) or (undated and rest.cleaned_data):
                    changed[heat.key], row = when, heat.rows.get(period.end)
                    # A venue's own heat is played there, until a manager says otherwise.
                    venue = (row and row.venue) or Venue.objects.filter(pk=heat.area.venue or 0).first()
                    schedule(write, heat.key, period.end, venue=venue, **when)
            return len(changed)

        valid = all(form.is_valid() for form in (rest, *own))
        if valid and attempt(request, save, lambda count: f"Saved the dates of {counted(count, 'heat')}."):
            return redirect(request.get_full_path())
        played = {one.key: one for one in past_finals(league, listing.key) if one.period == period and one.games}
        waiting = (one for one in periods_to_close(league) if (one.key, one.period) == (listing.key, period))
        return self.show(
            request,
            "heats",
            listing.title,
            listing,
            page=page,
            lines=[(heat, form, played.get(heat.key)) for heat, form in zip(lists, own, strict=True)],
            rest=rest,
            late=scope.is_manager and series.late_heats(period),
            waiting=next(waiting, None),
            missing=_missing_within(scope, listing),
        )


def _when_form(heat: Qualifiers, data: Any) -> _WhenForm:
    """A heat that came into being after the page was opened has no boxes in what was sent, and is left alone."""
    initial = {"held_on": heat.held_on, "time": heat.row and heat.row.time}
    if data and f"{heat.key}-held_on" not in data:
        data = {f"{heat.key}-{name}": value for name, value in initial.items()}
    return _WhenForm(data, prefix=heat.key, initial=initial)
