"""What every endpoint shares: letting the caller in, paging, ranges and figures."""

import datetime
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest
from ninja import Field, Schema
from ninja.errors import HttpError

from league.access.privacy import Privacy, visible_leagues
from league.core.date_ranges import DateRange, month_range
from league.core.errors import Refused
from league.core.fixed_point import plain
from league.core.names import fold
from league.models import League, Region
from league.roster.finding import find_venue
from points.standings.boards import BoardFilter, rules_for
from points.standings.filters import season_range

MOST_PER_PAGE = 200


def admitted(request: HttpRequest, slug: str) -> Privacy:
    """To someone who may not see it, a private league is one that doesn't exist."""
    league = visible_leagues(request.user).filter(slug=slug).first() if slug.isprintable() else None
    if league is None:
        raise HttpError(404, f"There is no league “{slug}”, or it is private.")
    return Privacy(league)


def number(value: Decimal | int) -> float:
    """As the pages round it."""
    return float(plain(value))


class Paging(Schema):
    page: int = Field(1, ge=1)
    per_page: int = Field(50, ge=1, le=MOST_PER_PAGE)

    def of(self, request: HttpRequest, rows: Any, show: Callable[[list[Any]], Iterable[Any]] = list) -> dict[str, Any]:
        """One page of a query or sequence. `show` gets the page's rows together, so it can load theirs at once."""
        pages = Paginator(rows, self.per_page)
        if self.page > pages.num_pages:
            raise HttpError(404, f"There is no page {self.page}. The last is {pages.num_pages}.")

        def link(page: int) -> str | None:
            query = request.GET.copy()
            query["page"] = str(page)
            return request.build_absolute_uri(f"?{query.urlencode()}") if 1 <= page <= pages.num_pages else None

        results = list(show(list(pages.page(self.page))))
        return {"count": pages.count, "next": link(self.page + 1), "previous": link(self.page - 1), "results": results}


class Range(Schema):
    month: str | None = Field(None, description="Such as 2026-03. With no month, season or dates: all time.")
    season: str | None = Field(None, description="A season's name.")
    start: datetime.date | None = Field(None, alias="from", description="The first day, included.")
    end: datetime.date | None = Field(None, alias="to", description="The last day, included.")
    venue: str | None = Field(None, description="A venue's id or name.")
    region: str | None = Field(None, description="A region's name.")

    def span(self, league: League) -> DateRange:
        if bool(self.month) + bool(self.season) + bool(self.start or self.end) > 1:
            raise Refused("Give one range: month, season, or from and to.")
        if self.month:
            return month_range(self.month)
        return season_range(league, self.season) if self.season else DateRange(self.start, self.end)

    def venues(self, league: League) -> frozenset[int] | None:
        if self.venue and self.region:
            raise Refused("Give a venue or a region, not both.")
        if self.region:
            region = Region.objects.filter(league=league, key=fold(self.region)).first()
            if region is None:
                raise Refused(f"There is no region “{self.region}” in {league}.")
            return frozenset(region.venues.values_list("pk", flat=True))
        if not self.venue:
            return None
        is_id = self.venue.isdecimal() and len(self.venue) < 18
        venue = league.venue_set.filter(pk=int(self.venue)).first() if is_id else None
        return frozenset([(venue or find_venue(league, self.venue)).pk])


class BoardChoice(Range):
    board: str | None = Field(None, description="A board's key. Default: the first that the league lists.")

    def view(self, privacy: Privacy) -> BoardFilter:
        span = self.span(privacy.league)
        boards = privacy.boards(rules_for(privacy.league, span))
        key = self.board or next(iter(boards))
        if key not in boards:
            raise Refused(f"There is no board “{key}”. Boards: {', '.join(boards)}.")
        return BoardFilter(boards[key], span, self.venues(privacy.league))


class GameRange(Paging, Range):
    pass


class BoardRange(Paging, BoardChoice):
    pass
