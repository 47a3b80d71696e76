"""The attendance charts, and the one-page report for a bar's owner."""

import datetime
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin
from tournaments.calendar.attendance import DAY, Turnout, by_venue, months, over_time, weeks
from tournaments.calendar.bar_chart import bars
from tournaments.calendar.schedules import current_schedules

_BARS = 12


class AttendancePages(ScopedAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("attendance/", self.attendance, "attendance", needs="view"),
            self.page("attendance/<int:venue_id>/", self.attendance, "venue_attendance", needs="view"),
            self.page("attendance/<int:venue_id>/report/", self.report, "report", needs="view"),
            *super().get_urls(),
        ]

    def attendance(self, request: HttpRequest, venue_id: int | None = None) -> HttpResponse:
        scope = require_scope(request)
        today, weekly = scope.league.today(), request.GET.get("by") == "week"
        venue = None if venue_id is None else get_object_or_404(scope.venues(), pk=venue_id)
        venues = scope.venues().filter(pk=venue.pk) if venue else scope.venues()
        month = _month_asked(request)
        through = months(month, 1)[0].last if month and month < today.replace(day=1) else today
        stretches = over_time(venues, (weeks if weekly else months)(through, _BARS))
        context = {"venue": venue, "month": through, "opts": None, **_charts(stretches, weekly)}
        if venue is None:
            page = Paginator(venues, self.list_per_page).get_page(request.GET.get("page"))
            context |= {"page": page, "venues": by_venue(list(page), stretches[0].first, stretches[-1].last)}
        title = f"Attendance at {venue}" if venue else "Attendance"
        return self.render(request, "tournaments/attendance/charts.html", title, **context)

    def report(self, request: HttpRequest, venue_id: int) -> HttpResponse:
        """It names no player, so it can be handed to anyone."""
        scope = require_scope(request)
        venue = get_object_or_404(scope.venues(), pk=venue_id)
        last_whole_month = scope.league.today().replace(day=1) - DAY
        stretches = over_time(
            scope.venues().filter(pk=venue.pk), months(_month_asked(request) or last_whole_month, _BARS)
        )
        *_, before, month = stretches
        return self.render(
            request,
            "tournaments/attendance/report.html",
            f"Poker nights at {venue}",
            opts=None,
            venue=venue,
            month=month,
            before=before,
            schedules=current_schedules(scope.league).filter(venue=venue),
            **_charts(stretches, weekly=False),
        )


def _month_asked(request: HttpRequest) -> datetime.date | None:
    try:
        month = datetime.date.fromisoformat(f"{request.GET.get('month')}-01")
    except ValueError:
        return None
    return month if 1900 < month.year < 3000 else None


def _charts(stretches: list[Turnout], weekly: bool) -> dict[str, Any]:
    labels = [f"{stretch.first:%b}" for stretch in stretches]
    if weekly:
        # A week goes by its Monday's day, and the first of each month by the month.
        labels = [label if s.first.day <= 7 else str(s.first.day) for label, s in zip(labels, stretches, strict=True)]
    return {
        "weekly": weekly,
        "stretches": stretches,
        "played": any(stretch.events for stretch in stretches),
        "crowds": bars(labels, [[stretch.average] for stretch in stretches]),
        "faces": bars(labels, [[stretch.returning, stretch.new] for stretch in stretches]),
    }
