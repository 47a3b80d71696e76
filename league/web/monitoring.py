"""The outermost middleware, which answers /healthz and writes a line in the log for each request."""

import logging
import time
from collections.abc import Callable
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse

from league.web.health import health

Handler = Callable[[HttpRequest], HttpResponse]
SLOW_SECONDS = 2
log = logging.getLogger("chipleader.requests")


def monitor(get_response: Handler) -> Handler:
    """A load balancer asks for /healthz by address and without TLS, which others refuse."""
    logging.getLogger("django.request").addFilter(_without_secret)

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path in ("/healthz", "/healthz/"):
            return health(request)
        started = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - started
        if seconds >= SLOW_SECONDS or response.status_code >= 500:
            level = logging.WARNING
        else:
            level = logging.DEBUG if request.path.startswith("/static/") else logging.INFO
        if log.isEnabledFor(level):
            # Only if the page looked the person up: the log is not worth a query.
            user = getattr(getattr(request, "_cached_user", None), "pk", None) or "-"
            line = request.method, _loggable_path(request), response.status_code, seconds * 1000, user
            log.log(level, "%s %s %s %.0fms user=%s", *line)
        return response

    return middleware


def _loggable_path(request: HttpRequest) -> str:
    """Without the query, which may hold names, or the secret of a one-time link."""
    token = request.resolver_match.kwargs.get("token") if request.resolver_match else None
    return quote(request.path.replace(str(token), "-") if token else request.path)


def _without_secret(record: logging.LogRecord) -> bool:
    """For Django's own line about a request that failed, which quotes the path."""
    if isinstance(request := getattr(record, "request", None), HttpRequest):
        record.msg, record.args = record.getMessage().replace(request.path, _loggable_path(request)), ()
    return True
