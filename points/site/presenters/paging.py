from collections.abc import Mapping
from typing import Any

from django.core.paginator import Page

from points.site.requests.league_request import query_string


def pager(page: "Page[Any]", parameters: Mapping[str, object]) -> dict[str, Any] | None:
    """What parts/pager.html shows, or None when there is only one page."""
    if not page.has_other_pages():
        return None
    return {
        "number": page.number,
        "pages": page.paginator.num_pages,
        "previous": page.has_previous() and query_string(parameters, page=page.number - 1),
        "next": page.has_next() and query_string(parameters, page=page.number + 1),
    }
