"""What every endpoint shares: letting the caller in, paging and figures."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Schema
from ninja.errors import HttpError

from league.access.privacy import Privacy, leagues_open_to
from league.core.fixed_point import plain
from league.models import League
from points.api.keys import key_of
from points.standings.filters import BoardQuery, RangeQuery

MOST_PER_PAGE = 200


def readable_leagues(request: HttpRequest) -> QuerySet[League]:
    """Those that are open to the caller, and the league of their key."""
    key = key_of(request)
    return leagues_open_to(request) | League.objects.filter(pk__in=[key.league_id] if key else [])


def admitted(request: HttpRequest, slug: str) -> Privacy:
    """To someone who may not see it, a private league is one that doesn't exist."""
    league = readable_leagues(request).filter(slug=slug).first() if slug.isprintable() else None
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


class GameRange(Paging, RangeQuery):
    pass


class BoardRange(Paging, BoardQuery):
    pass
