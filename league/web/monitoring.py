"""What an operator watches: /healthz, and a line in the log for each request."""

import datetime
import logging
import time
from collections.abc import Callable
from urllib.parse import quote

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone

from league.models import Job

Handler = Callable[[HttpRequest], HttpResponse]
SLOW_SECONDS = 2
LATE_AFTER = datetime.timedelta(minutes=15)
log = logging.getLogger("chipleader.requests")


def health(request: HttpRequest) -> HttpResponse:
    """503 only when pages can't be served. Late jobs are no reason to take a web server out of service."""
    try:
        late = Job.objects.filter(state=Job.State.QUEUED, created_at__lt=timezone.now() - LATE_AFTER).exists()
    except Error as error:
        log.error("The health check could not use the database: %s", error)
        response = JsonResponse({"status": "down", "database": "down"}, status=503)
    else:
        response = JsonResponse({"status": "ok", "database": "ok", "jobs": "late" if late else "ok"})
    response["Cache-Control"] = "no-store"
    return response


def monitor(get_response: Handler) -> Handler:
    """The outermost middleware. A load balancer asks for /healthz by address and without TLS, which others refuse."""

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
