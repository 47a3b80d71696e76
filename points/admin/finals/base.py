"""What the pages about one period share."""

import datetime
from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, register_converter, reverse
from django.urls.converters import StringConverter

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin
from league.core.errors import Refused
from points.finals.keys import HEAT_SUFFIX
from points.finals.lists import Qualifiers, qualifiers


class _KeyConverter(StringConverter):
    regex = f"[^/]+(?:{HEAT_SUFFIX.replace('([', '(?:[')})?"


register_converter(_KeyConverter, "final_or_heat")


def address(page: str, key: str, day: datetime.date) -> str:
    return reverse(f"admin:points_finalperiod_{page}", args=[key, day.isoformat()])


class PeriodPages(ScopedAdmin):
    managers_may = ("view", "change")
    # For the door list of a final at one of their own venues.
    hosts_may = ("view",)

    def period_page(
        self, route: str, view: Callable[..., HttpResponse], name: str, needs: str = "change"
    ) -> URLPattern:
        """A page at `FINAL/ANY DAY OF THE PERIOD/route`, whose view is given the period's list."""

        def with_list(request: HttpRequest, key: str, day: str, **kwargs: Any) -> HttpResponse:
            try:
                listing = qualifiers(require_scope(request).league, key, datetime.date.fromisoformat(day))
            except (ValueError, Refused):
                raise Http404 from None
            return view(request, listing, **kwargs)

        return self.page(f"<final_or_heat:key>/<str:day>/{route}", with_list, name, needs)

    def show(
        self, request: HttpRequest, template: str, title: str, listing: Qualifiers, **context: Any
    ) -> HttpResponse:
        here = address("period", listing.key, listing.period.end)
        whole = address("period", listing.final.key, listing.period.end)
        return self.render(
            request, f"points/finals/{template}.html", title, listing=listing, here=here, whole=whole, **context
        )
