"""Every final's periods, and the page of one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.views.decorators.http import require_POST

from league.access.scope import Scope, require_scope
from league.core.downloads import FORMATS, download
from league.core.names import fold
from league.jobs.runner import enqueue
from league.models import League
from league.roster.finding import player_names
from points.admin.finals.base import _missing_within, address
from points.admin.finals.door import DoorPages
from points.admin.finals.heats import HeatPages
from points.admin.finals.invitations import _InvitationPages
from points.engine.periods import Period
from points.finals.corrections import differences
from points.finals.history import PastFinal, past_finals
from points.finals.lists import COLUMNS, Qualifiers, heat_lists, qualifiers
from points.finals.periods import final_names
from points.finals.qualifying.inputs import overrides_of
from points.finals.review import OVERVIEW, review_lists
from points.finals.series import Series, periods_to_close
from points.models import FinalPeriod

_SEATS_A_PAGE = 100
_PERIODS_A_PAGE = 12
_ALTERNATES_A_PAGE = 50


@dataclass(frozen=True)
class _Line:
    period: Period
    state: str
    row: FinalPeriod | None
    played: PastFinal | None


@admin.register(FinalPeriod)
class FinalAdmin(_InvitationPages, DoorPages, HeatPages):
    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("", self.overview, "changelist", needs="view"),
            self.page("review/", require_POST(self.review), "review"),
            self.page("<int:pk>/change/", self.by_id, "change"),
            self.period_page("", self.period, "period", needs="run"),
            self.period_page("list.<str:format>", self.list_file, "list_file", needs="run"),
            *self.decision_urls(),
            *self.door_urls(),
            *self.invitation_urls(),
        ]

    def overview(self, request: HttpRequest) -> HttpResponse:
        scope = require_scope(request)
        if not scope.is_manager:
            own = scope.limit(FinalPeriod.objects.select_related("venue").defer("rules"), venue="venue")
            context = {"finals": own.order_by("-end")[:20], "with_heats": list(_with_heats(scope)), "opts": None}
            return self.render(request, "points/finals/hosted.html", "Finals", **context)
        finals = [_summary(scope.league, key, request.GET.get("page")) for key in final_names(scope.league)]
        return self.render(
            request, "points/finals/overview.html", "Finals", finals=finals, today=scope.league.today(), opts=None
        )

    def review(self, request: HttpRequest) -> HttpResponse:
        scope = require_scope(request)
        job = enqueue(review_lists, scope.league, "Work out the qualifier lists", scope.user, everything=True)
        return self.after_job(request, job, OVERVIEW)

    def by_id(self, request: HttpRequest, pk: int) -> HttpResponse:
        row = get_object_or_404(self.get_queryset(request), pk=pk)
        return redirect(address("period", row.key, row.end))

    def period(self, request: HttpRequest, listing: Qualifiers) -> HttpResponse:
        if listing.has_heats:
            return self.heats(request, listing)
        league, period, search = require_scope(request).league, listing.period, request.GET.get("q", "").strip()
        seats = [seat for seat in listing.seats if fold(search) in fold(seat.name) or search == seat.number]
        waiting = [one for one in periods_to_close(league) if (one.key, one.period) == (listing.final.key, period)]
        unseated = {
            pk: own for pk, own in listing.selection.wins.items() if own.carried_out and not listing.seat_of(pk)
        }
        return self.show(
            request,
            "period",
            listing.title,
            listing,
            page=Paginator(seats, _SEATS_A_PAGE).get_page(request.GET.get("page")),
            search=search,
            alternates=listing.alternates[:_ALTERNATES_A_PAGE],
            turned_away=[seat for seat in listing.seats if seat.player in listing.suspended],
            waiting=waiting[0] if waiting else None,
            differences=differences(league, listing.key, period.end),
            missing=_missing_within(require_scope(request), listing),
            overrides=overrides_of(league, listing.key, period).select_related("player"),
            played=next((one for one in past_finals(league, listing.key) if one.period == period and one.games), None),
            carries=listing.final.win_cap is not None or any(seat.carried_in for seat in listing.seats),
            unseated=sorted((name, unseated[pk].carried_out) for pk, name in player_names(unseated).items()),
        )

    def list_file(self, request: HttpRequest, listing: Qualifiers, format: str) -> HttpResponse:
        if format not in FORMATS:
            raise Http404
        lists = (
            heat_lists(require_scope(request).league, listing.key, listing.period.end)
            if listing.has_heats
            else [listing]
        )
        heats = listing.final.per != "league"
        rows = [
            (*seat.cells(), seat.working, status, *[heat.heat] * heats)
            for heat in lists
            if require_scope(request).manages_area(heat.area)
            for status, seats in (("seat", heat.seats), ("alternate", heat.alternates))
            for seat in seats
        ]
        return download(listing.title, (*COLUMNS, "working", "status", *["heat"] * heats), rows, format)


def _with_heats(scope: Scope) -> Iterator[tuple[Series, list[Period]]]:
    """For a regional manager: each final that has heats, with its latest periods."""
    for key in final_names(scope.league) if scope.is_regional else ():
        series, today = Series(scope.league, key), scope.league.today()
        latest = (series.calendar.holding(today), series.calendar.ended_before(today))
        if periods := [period for period in latest if period and series.has_heats(period)]:
            yield series, periods


def _summary(league: League, key: str, page: str | None) -> dict[str, Any]:
    series, today = Series(league, key), league.today()
    current = series.calendar.holding(today)
    played = {final.period: final for final in past_finals(league, key) if not final.heat}
    decided = (series.calendar.holding(end) for end in series.rows)
    periods = sorted(filter(None, {*series.through(today), current, *decided}), reverse=True)
    lines = [_Line(one, series.state(one), series.rows.get(one.end), played.get(one)) for one in periods]
    return {
        "key": key,
        "name": series.name,
        "current": qualifiers(league, key, today) if current else None,
        "page": Paginator(lines, _PERIODS_A_PAGE).get_page(page),
    }
