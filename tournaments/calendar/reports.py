"""The attendance report for a venue's owner."""

import datetime
from typing import Any

from django.http import HttpRequest

from league.models import Venue
from tournaments.calendar.attendance import DAY, charts, months, over_time
from tournaments.calendar.schedules import current_schedules

BARS = 12


def month_asked(request: HttpRequest) -> datetime.date | None:
    try:
        month = datetime.date.fromisoformat(f"{request.GET.get('month')}-01")
    except ValueError:
        return None
    return month if 1900 < month.year < 3000 else None


def report_context(venue: Venue, month: datetime.date | None) -> dict[str, Any]:
    """For a month, or else the last whole one."""
    through = month or venue.league.today().replace(day=1) - DAY
    stretches = over_time(Venue.objects.filter(pk=venue.pk), months(through, BARS))
    schedules = current_schedules(venue.league).filter(venue=venue)
    return {
        "venue": venue,
        "month": stretches[-1],
        "before": stretches[-2],
        "schedules": schedules,
        **charts(stretches),
    }
