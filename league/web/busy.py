"""The answer to a request that gave up waiting, or found the disk full: 503, with its form ready to be sent again."""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.contrib.sessions.middleware import SessionMiddleware
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers

from league.core.database import waiting
from league.core.database.full_disk import _DISK_IS_FULL, _is_full_disk
from league.core.database.saves_first import saving
from league.web import kept_uploads

_RETRY_SECONDS, _RETRY_SECONDS_FOR_ROOM = 3, 30
_log = logging.getLogger("chipleader.requests")


class WaitingMiddleware:
    """It comes before everything that uses the database."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            with waiting._as_request(), saving() if request.method == "POST" else nullcontext():
                return self.get_response(request)
        except waiting.Busy as busy:
            return try_again(request, str(busy))

    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> HttpResponse | None:
        # The others read the body for themselves.
        if request.method == "POST" and not getattr(view, "csrf_exempt", False):
            try:
                kept_uploads._restore(request)
            except RequestDataTooBig:
                return _too_big(request)
            except OSError as error:
                if not _is_full_disk(error):
                    raise
                return _no_room(request, "The file could not be received, so nothing was changed.")
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, RequestDataTooBig):
            return _too_big(request)
        return _turned_away(request, exception)


class WaitingSessionMiddleware(SessionMiddleware):
    """A session is saved after the view, where no other middleware is told of an exception."""

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        if getattr(request, "only_renews_login", False):
            # The next page will try again.
            with waiting.unless_busy():
                super().process_response(request, response)
            return response
        try:
            return super().process_response(request, response)
        except Exception as error:
            if answer := _turned_away(request, error):
                return answer
            raise


def _turned_away(request: HttpRequest, error: Exception) -> HttpResponse | None:
    if isinstance(error, waiting.Busy):
        waiting._undo()
        return try_again(request, str(error))
    if not _is_full_disk(error):
        return None
    _log.error("A request failed because the disk is full: %r", error)
    if waiting._has_stored():
        return _no_room(request, "Only part of this was stored. Check what is there before you send it again.")
    waiting._undo()
    return try_again(request, _DISK_IS_FULL, "disk_full", "There is no room to save", _RETRY_SECONDS_FOR_ROOM)


def try_again(
    request: HttpRequest,
    reason: str,
    code: str = "busy",
    heading: str = "The league is busy",
    seconds: int = _RETRY_SECONDS,
) -> HttpResponse:
    """Only for a request that has changed nothing."""
    if _wants_json(request):
        response: HttpResponse = JsonResponse({"detail": f"{reason} Nothing was changed.", "code": code}, status=503)
    else:
        context = {"heading": heading, "reason": reason, "seconds": seconds}
        if request.method == "POST":
            context |= _typed(request)
        response = HttpResponse(render_to_string("503.html", context), status=503)
        if request.method == "GET":
            response["Refresh"] = seconds
    response["Retry-After"] = seconds
    add_never_cache_headers(response)
    return response


def _typed(request: HttpRequest) -> dict[str, Any]:
    """The form as it was sent, with its own CSRF token. A password is asked for again, never written into a page."""
    sent = [(name, value) for name, values in request.POST.lists() for value in values if name != kept_uploads._FIELD]
    secrets = [name for name, value in sent if "password" in name and value]
    labels = {"old_password": "Old password", "new_password1": "New password", "new_password2": "New password again"}
    files = kept_uploads._keep(request)
    return {
        "is_form": True,
        "fields": [(name, value) for name, value in sent if name not in secrets] + files,
        "lost_files": [] if files else list(request.FILES),
        "passwords": [(name, labels.get(name, "Password again" if "2" in name else "Password")) for name in secrets],
        "is_multipart": request.content_type == "multipart/form-data",
    }


def _wants_json(request: HttpRequest) -> bool:
    """A page's own script marks what it sends."""
    by_script = "X-Tap" in request.headers or "X-Game-Screen" in request.headers
    return by_script or request.path_info.startswith("/api/") or not request.accepts("text/html")


def _no_room(request: HttpRequest, outcome: str) -> HttpResponse:
    """Where the form can't be kept, or must not be sent again."""
    if _wants_json(request):
        return JsonResponse({"detail": f"{_DISK_IS_FULL} {outcome}", "code": "disk_full"}, status=507)
    context = {"code": 507, "heading": "There is no room to save", "lines": [_DISK_IS_FULL, outcome]}
    return HttpResponse(render_to_string("points/site/error.html", context), status=507)


def _too_big(request: HttpRequest) -> HttpResponse:
    limit = f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20:g} MB"
    if _wants_json(request):
        return JsonResponse({"detail": f"The request is larger than the limit of {limit}."}, status=413)
    lines = [
        f"What you typed or pasted is larger than the limit of {limit}, so nothing was changed.",
        "Save the rows as a CSV or Excel file, then go back and upload the file instead.",
    ]
    context = {"code": 413, "heading": "That is too much to paste", "lines": lines}
    return HttpResponse(render_to_string("points/site/error.html", context), status=413)
