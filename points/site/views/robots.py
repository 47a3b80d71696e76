"""/robots.txt. Sorts, searches and downloads are endless and costly, and hold nothing that the pages don't."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

_KEPT_OFF = (
    *(f"/*{mark}{parameter}=" for parameter in ("sort", "q") for mark in "?&"),
    "/*/rankings.",
    # There is one for each pair of players.
    "/*/versus/",
    *("/admin/", "/accounts/", "/api/", "/night/"),
)


@require_safe
@cache_control(max_age=86_400)
def robots(request: HttpRequest) -> HttpResponse:
    lines = ["User-agent: *", *(f"Disallow: {path}" for path in _KEPT_OFF)]
    return HttpResponse("\n".join(lines) + "\n", content_type="text/plain")
