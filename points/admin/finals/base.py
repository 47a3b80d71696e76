"""What the pages about one period share."""

import datetime
from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, register_converter, reverse
from django.urls.converters import StringConverter

from league.access.scope import Scope, require_scope
from league.admin.base import ScopedAdmin
from league.core.errors import Refused
from points.finals.keys import HEAT_SUFFIX
from points.finals.lists import Qualifiers, qualifiers
from points.finals.missing import missing_results


class _KeyConverter(StringConverter):
    regex = f"[^/]+(?:{HEAT_SUFFIX.replace('([', '(?:[')})?"


register_converter(_KeyConverter, "final_or_heat")


def address(page: str, key: str, day: datetime.date) -> str:
    return reverse(f"admin:points_finalperiod_{page}", args=[key, day.isoformat()])


def _missing_within(scope: Scope, listing: Qualifiers) -> list[Any]:
    """The results that an open list may be waiting for, at this person's venues."""
    gaps = [] if listing.closed else missing_results(scope.league, listing.period)
    return [gap for gap in gaps if scope.covers(gap.venue.pk)]


class PeriodPages(ScopedAdmin):
    # To "run" a list is to date it and change its seats and stacks. Closing a period is a "change" to all its heats.
    managers_may = ("view", "run", "change")
    regional_may = ("run",)
    # For the door list of a final at one of their own venues.
    hosts_may = ("view",)

    def period_page(
        self, route: str, view: Callable[..., HttpResponse], name: str, needs: str = "change"
    ) -> URLPattern:
        """A page at `FINAL/ANY DAY OF THE PERIOD/route`, whose view is given the period's list."""

        def with_list(request: HttpRequest, key: str, day: str, **kwargs: Any) -> HttpResponse:
            scope = require_scope(request)
            try:
                listing = qualifiers(scope.league, key, datetime.date.fromisoformat(day))
            except (ValueError, Refused):
                raise Http404 from None
            # These two show a period's heats together, and so each leaves out those of other regions.
            sorts_heats = listing.has_heats and name in ("period", "list_file")
            if needs == "run" and not (sorts_heats or scope.manages_area(listing.area)):
                raise PermissionDenied("This final is not one of your region's.")
            return view(request, listing, **kwargs)

        return self.page(f"<final_or_heat:key>/<str:day>/{route}", with_list, name, needs)

    def show(
        self, request: HttpRequest, template: str, title: str, listing: Qualifiers, **context: Any
    ) -> HttpResponse:
        here = address("period", listing.key, listing.period.end)
        whole = address("period", listing.final.key, listing.period.end)
        context["may_run"] = require_scope(request).manages_area(listing.area)
        return self.render(
            request, f"points/finals/{template}.html", title, listing=listing, here=here, whole=whole, **context
        )
