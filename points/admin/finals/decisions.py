"""The pages on which a manager changes a period: closing, reopening, crediting, seats and stacks."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from league.access.scope import require_scope
from league.admin.base import show_warnings
from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.core.phrases import counted
from league.jobs.runner import enqueue, wait_briefly
from league.models import Job, Venue
from points.admin.finals.base import PeriodPages, address
from points.admin.finals.forms import PlayerForm, ReasonForm, ScheduleForm, StackForm, WithdrawForm
from points.engine.seats import next_in_line
from points.finals import corrections
from points.finals.closing import reopen
from points.finals.lists import Qualifiers, Seat
from points.finals.missing import missing_results
from points.finals.overrides import Action, override, schedule, undo_override
from points.finals.qualifying.inputs import overrides_of
from points.finals.series import Series
from points.tasks import close_period

_OVERRIDES: dict[str, tuple[str, type[PlayerForm]]] = {
    Action.GRANT: ("Grant a seat", PlayerForm),
    Action.WITHDRAW: ("Withdraw a seat", WithdrawForm),
    Action.STACK: ("Change a stack", StackForm),
}


class DecisionPages(PeriodPages):
    def decision_urls(self) -> list[URLPattern]:
        return [
            self.period_page("close/", self.close, "close"),
            self.period_page("reopen/", self.reopen, "reopen"),
            self.period_page("credit/", self.credit, "credit", needs="run"),
            self.period_page("schedule/", self.schedule, "schedule", needs="run"),
            self.period_page("override/<str:action>/", self.override, "override", needs="run"),
            self.period_page("undo/<int:pk>/", self.undo, "undo", needs="run"),
        ]

    def close(self, request: HttpRequest, listing: Qualifiers) -> HttpResponse:
        scope, day = require_scope(request), listing.period.end
        if listing.heat:
            return redirect(address("close", listing.final.key, day))
        if listing.closed:
            messages.info(request, f"{listing.title} is closed already.")
            return redirect(address("period", listing.key, day))
        if request.method == "POST":
            arguments = {"key": listing.key, "day": day.isoformat()}
            job = enqueue(close_period, scope.league, f"Close {listing.title}", scope.user, **arguments)
            return self.after_job(request, job, address("period", listing.key, day))
        series = Series(scope.league, listing.key)
        periods = series.unclosed_through(day)
        return self.show(
            request,
            "decisions/close",
            f"Close {listing.title}",
            listing,
            earlier=periods[:-1],
            waiting_for=series.waiting_for(listing.period),
            early=day >= scope.league.today(),
            missing=missing_results(scope.league, listing.period._replace(start=periods[0].start)),
        )

    def after_job(self, request: HttpRequest, job: Job, onward: str) -> HttpResponse:
        if wait_briefly(job).state != Job.State.DONE:
            return redirect("admin:league_job_change", job.pk)
        messages.success(request, job.outcome)
        return redirect(onward)

    def reopen(self, request: HttpRequest, listing: Qualifiers) -> HttpResponse:
        def act(write: Write, reason: str) -> str:
            rows = reopen(write, listing.key, listing.period.end, reason)
            return f"Reopened {', '.join(row.period.title for row in rows)}." if rows else "It was open already."

        if listing.heat:
            return redirect(address("reopen", listing.final.key, listing.period.end))
        closed = Series(require_scope(request).league, listing.key).closed
        later = [period for period in closed if period > listing.period]
        return self._decide(request, listing, "reopen", "Reopen", ReasonForm(request.POST or None), act, later=later)

    def credit(self, request: HttpRequest, listing: Qualifiers) -> HttpResponse:
        league, day = require_scope(request).league, listing.period.end
        found = corrections.differences(league, listing.key, day)
        ticked = request.POST.getlist("credit")
        credited = {one.player for one in found if str(one.player) in ticked or not request.POST}
        twice = corrections.counted_twice(league, listing.key, day, credited) if found else ""

        def act(write: Write, reason: str) -> str:
            corrections.settle_differences(write, listing.key, day, credited, reason, request.POST.get("seen", ""))
            if twice and "anyway" not in request.POST:
                raise Refused("Read the warning below. Change the ticks, or confirm it.")
            return f"The closed list stands, with {counted(len(credited), 'difference')} credited to the open period."

        return self._decide(
            request,
            listing,
            "credit",
            "Credit the difference",
            ReasonForm(request.POST or None),
            act,
            differences=[(one, one.player in credited) for one in found],
            twice=twice,
            seen=corrections.fingerprint(found),
            target=corrections.open_period_after(Series(league, listing.key), listing.period),
        )

    def schedule(self, request: HttpRequest, listing: Qualifiers) -> HttpResponse:
        def act(write: Write, **chosen: Any) -> str:
            schedule(write, listing.key, listing.period.end, **chosen)
            return "The final's date and venue are saved."

        if listing.has_heats:
            return redirect(address("period", listing.key, listing.period.end))
        initial = {name: getattr(listing.row, name, None) for name in ScheduleForm.base_fields}
        form: Any = ScheduleForm(require_scope(request), request.POST or None, initial=initial)
        # A manager of the league may have put a region's heat at a venue outside it.
        form.fields["venue"].queryset |= Venue.objects.filter(pk=listing.venue.pk if listing.venue else 0)
        return self._decide(request, listing, "schedule", "Set the date and venue", form, act)

    def override(self, request: HttpRequest, listing: Qualifiers, action: str) -> HttpResponse:
        def act(write: Write, **chosen: Any) -> str:
            changed = override(write, listing.key, listing.period.end, action=action, **chosen)
            return "; ".join(changed) or "Saved."

        if action not in _OVERRIDES:
            raise Http404
        title, form_class = _OVERRIDES[action]
        number = (request.POST or request.GET).get("player", "")
        seat = next((one for one in (*listing.seats, *listing.alternates) if one.number == number), None)
        initial = {"player": number, "stack": int(seat.stack) if seat and seat.stack else None}
        form = form_class(require_scope(request).league, request.POST or None, initial=initial)
        if seat and not form.is_bound:
            form.fields["player"].widget = forms.HiddenInput()
        heir = _heir(listing, seat) if seat and action == Action.WITHDRAW else None
        return self._decide(request, listing, "override", title, form, act, seat=seat, heir=heir, action=action)

    def undo(self, request: HttpRequest, listing: Qualifiers, pk: int) -> HttpResponse:
        def act(write: Write, reason: str) -> str:
            return "; ".join(undo_override(write, listing.key, listing.period.end, pk, reason)) or "Undone."

        decision = overrides_of(require_scope(request).league, listing.key, listing.period).filter(pk=pk).first()
        if decision is None:
            raise Http404
        form = ReasonForm(request.POST or None)
        return self._decide(request, listing, "undo", "Undo the change", form, act, decision=decision)

    def _decide(
        self,
        request: HttpRequest,
        listing: Qualifiers,
        template: str,
        title: str,
        form: forms.Form,
        act: Callable[..., str],
        **context: Any,
    ) -> HttpResponse:
        """Show a form or, once it is valid, call `act(write, **its values)`, which says what it did."""
        scope, problems = require_scope(request), []
        if form.is_valid():
            try:
                with writing(scope.league, scope.user) as write:
                    done = act(write, **form.cleaned_data)
            except Refused as refusal:
                problems = refusal.problems
            else:
                messages.success(request, done)
                show_warnings(request, write.warnings)
                return redirect(address("period", listing.key, listing.period.end))
        return self.show(request, f"decisions/{template}", title, listing, form=form, problems=problems, **context)


def _heir(listing: Qualifiers, seat: Seat) -> Seat | None:
    vacated = next((place for place in listing.selection.seats if place.player == seat.player), None)
    waiting = [place for place in listing.selection.alternates if place.player not in listing.suspended]
    heir = next_in_line(vacated, waiting) if vacated else None
    return next((one for one in listing.alternates if heir and one.player == heir.player), None)
