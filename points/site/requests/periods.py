"""The periods that a page can show, and which of them is the current one."""

import datetime
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from league.core.date_ranges import ALL_TIME, DateRange, month_of, month_range
from league.core.errors import Refused
from league.models import Season
from league.rules.engine.rules import Final
from points.engine.periods import Calendar
from points.engine.periods import Period as FinalsPeriod
from points.site.requests.catalogue import SeasonRow
from points.site.requests.league_request import LeagueRequest
from points.standings.filters import find_season

DAY = datetime.timedelta(days=1)
# A result with a mistyped year must not fill a menu with empty months.
_MOST_LISTED = 240


@dataclass(frozen=True)
class Period:
    name: str
    dates: DateRange
    # What `period=` takes to show it.
    key: str


EVER = Period("All time", ALL_TIME, "all")


def season(row: SeasonRow | Season) -> Period:
    return Period(row.name, DateRange(row.start, row.end), f"season:{row.name}")


def month(day: datetime.date) -> Period:
    return Period(f"{day:%B %Y}", month_of(day), f"{day:%Y-%m}")


def of_final(request: LeagueRequest, final: Final, day: datetime.date) -> Period:
    """Its period that holds a day, or the day's month if the rules had no such final then."""
    found = Calendar(request.book, final.key).holding(day)
    return between(final, *found) if found else month(day)


def between(final: Final, first: datetime.date, last: datetime.date) -> Period:
    period = FinalsPeriod(first, last)
    if not period.is_whole_months:
        name = f"{first.day} {first:%b}{f' {first.year}' * (first.year != last.year)}–{last.day} {last:%b %Y}"
        return Period(name, DateRange(first, last), f"final:{final.key}:{period.slug}")
    if month_of(first).end == last:
        return month(first)
    opening = f"{first:%b}" if first.year == last.year else f"{first:%b %Y}"
    return Period(f"{opening}–{last:%b %Y}", DateRange(first, last), f"final:{final.key}:{first:%Y-%m}")


def holding(request: LeagueRequest, day: datetime.date) -> Period:
    """The race that a day belongs to: its season, or else the first final's period, or else its month.

    A league with neither seasons nor finals has never started its race again, so there it is all time.
    """
    seasons = request.catalogue.seasons
    if running := [row for row in seasons if row.start <= day <= row.end]:
        return season(min(running, key=lambda row: row.end - row.start))
    if request.final:
        return of_final(request, request.final, day)
    return month(day) if seasons else EVER


def asked_for(request: LeagueRequest) -> Period | None:
    """Raises `Refused` for a period that the league doesn't have."""
    query = request.query
    key = query.get("period") or query.get("month") or (f"season:{query['season']}" if "season" in query else "")
    kind, _, rest = key.partition(":")
    if not key or key == EVER.key:
        return EVER if key else None
    if kind == "season":
        return season(find_season(request.league, rest))
    if kind == "final":
        name, _, text = rest.rpartition(":")
        if name not in request.rules.finals:
            raise Refused(f"There is no final “{name}”.")
        return of_final(request, request.rules.finals[name], first_day(text))
    return month(first_day(key))


def first_day(text: str) -> datetime.date:
    """Of a month such as 2026-03. A final's period that starts later in a month is named by its whole date."""
    with suppress(ValueError):
        return datetime.datetime.strptime(text, "%Y-%m-%d").date()
    return month_range(text).start or datetime.date.min


def back_from(request: LeagueRequest, day: datetime.date, final: Final | None = None) -> Iterator[Period]:
    """Months, or a final's periods, from the one that holds `day` back to the league's first result."""
    for _ in range(_MOST_LISTED):
        if final and (final.weeks or final.seasons):
            calendar = Calendar(request.book, final.key)
            if (found := calendar.holding(day) or calendar.ended_before(day)) is None:
                return
            day = found.end
        period = of_final(request, final, day) if final else month(day)
        yield period
        if period.dates.start is None or period.dates.start <= (request.catalogue.first_day or day):
            return
        day = period.dates.start - DAY


def menu(request: LeagueRequest, chosen: Period) -> list[tuple[str, list[Period]]]:
    """Headings, each with its periods."""
    latest = request.catalogue.last_day or request.today
    groups = [
        ("Seasons", [season(row) for row in request.catalogue.seasons if row.start <= max(latest, request.today)])
    ]
    longer = (final for final in request.rules.finals.values() if final.months > 1 or final.weeks)
    groups += [(final.name, list(back_from(request, latest, final))) for final in longer]
    groups.append(("Months", list(back_from(request, latest))))
    unlisted = chosen != EVER and not any(chosen in periods for _, periods in groups)
    return [("", [chosen, EVER] if unlisted else [EVER]), *(group for group in groups if group[1])]
