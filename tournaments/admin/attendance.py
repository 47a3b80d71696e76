"""The attendance charts, and the one-page report for a bar's owner."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin
from tournaments.calendar.attendance import by_venue, charts, months, over_time, weeks
from tournaments.calendar.reports import BARS, month_asked, report_context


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
        month = month_asked(request)
        through = months(month, 1)[0].last if month and month < today.replace(day=1) else today
        stretches = over_time(venues, (weeks if weekly else months)(through, BARS))
        context = {"venue": venue, "month": through, "opts": None, **charts(stretches, weekly)}
        if venue is None:
            page = Paginator(venues, self.list_per_page).get_page(request.GET.get("page"))
            context |= {"page": page, "venues": by_venue(list(page), stretches[0].first, stretches[-1].last)}
        title = f"Attendance at {venue}" if venue else "Attendance"
        return self.render(request, "tournaments/attendance/charts.html", title, **context)

    def report(self, request: HttpRequest, venue_id: int) -> HttpResponse:
        """It names no player, so it can be handed to anyone."""
        venue = get_object_or_404(require_scope(request).venues(), pk=venue_id)
        context = report_context(venue, month_asked(request))
        return self.render(
            request, "tournaments/attendance/report.html", f"Poker nights at {venue}", opts=None, **context
        )
