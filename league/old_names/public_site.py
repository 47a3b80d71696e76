"""The public site, the API and their filters, as they were called before."""

from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import Any

from django.core.paginator import Page
from django.http import QueryDict
from django.utils.html import format_html_join

from league.access.privacy import Privacy
from league.core.date_ranges import DateRange
from league.models import League, Venue
from points.management.ranges import board_query
from points.site.presenters.coming_games import coming_games
from points.site.presenters.ranking_table import RankingTable
from points.site.requests.league_request import LeagueRequest, query_string
from points.standings.boards import BoardFilter
from points.standings.filters import BoardQuery, RangeQuery, find_season
from tournaments.calendar.schedules import NextGame

# Each table has a `sort` of its own.
DEFAULT_SORT = ""
choice = property(attrgetter("selection"))
place = property(attrgetter("venue_filter"))
span = property(attrgetter("dates"))
view = property(attrgetter("board_filter"))
visit = property(attrgetter("request"))
venue_names = property(lambda catalogue: {pk: name for pk, name, _ in catalogue.venues})
brand_version = property(lambda request: QueryDict(request.brand_query.removeprefix("?"))["v"])


def chosen_range(league: League, options: dict[str, Any]) -> DateRange:
    return board_query(options).dates(league)


def season_range(league: League, name: str) -> DateRange:
    season = find_season(league, name)
    return DateRange(season.start, season.end)


def query_span(self: RangeQuery, league: League) -> DateRange:
    return self.dates(league)


def query_venues(self: RangeQuery, league: League) -> frozenset[int] | None:
    return self.venue_filter(league).venues


def query_view(self: BoardQuery, privacy: Privacy) -> BoardFilter:
    return self.board_filter(privacy.league, privacy)


def table_headings(self: RankingTable) -> Iterator[dict[str, Any]]:
    parameters = {**self.selection.parameters, "q": self.selection.request.query.get("q")}
    for column in self.columns:
        order = "descending" if column.order_by_alias.is_descending else "ascending"
        yield {
            "label": column.header,
            "classes": column.attrs["td"]["class"],
            "order": order if column.is_ordered else "",
            "address": query_string(parameters, sort=column.order_by_alias.next),
        }


def table_body(self: RankingTable) -> str:
    rows = (((column.attrs["td"]["class"], cell) for column, cell in row.items()) for row in self.paginated_rows)
    return format_html_join(
        "", "<tr>{}</tr>\n", ([format_html_join("", '<td class="{}">{}</td>', row)] for row in rows)
    )


def pager(page: "Page[Any]", parameters: Mapping[str, object]) -> dict[str, Any] | None:
    links = {
        "previous": page.has_previous() and query_string(parameters, page=page.number - 1),
        "next": page.has_next() and query_string(parameters, page=page.number + 1),
    }
    return {"number": page.number, "pages": page.paginator.num_pages, **links} if page.has_other_pages() else None


def coming(visit: LeagueRequest, most: int, venue: Venue | None = None) -> list[tuple[NextGame, list[str]]]:
    games = coming_games(visit, None, venue)
    return [(NextGame(g.venue, g.starts_at, g.note), g.offers) for g in games if g.venue and g.starts_at][:most]
