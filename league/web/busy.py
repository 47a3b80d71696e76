"""The answer to a request that gave up waiting: 503, with its form ready to be sent again."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.contrib.sessions.middleware import SessionMiddleware
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers

from league.core import waiting
from league.core.saves_first import saving
from league.web import kept_uploads

_RETRY_SECONDS = 3


class WaitingMiddleware:
    """It comes before everything that uses the database."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with waiting._as_request(), saving() if request.method == "POST" else nullcontext():
            return self.get_response(request)

    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> HttpResponse | None:
        # The others read the body for themselves.
        if request.method == "POST" and not getattr(view, "csrf_exempt", False):
            try:
                kept_uploads._restore(request)
            except RequestDataTooBig:
                return _too_big(request)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, RequestDataTooBig):
            return _too_big(request)
        if not isinstance(exception, waiting.Busy):
            return None
        waiting._undo()
        return try_again(request, str(exception))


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
        except waiting.Busy as busy:
            return try_again(request, str(busy))


def try_again(
    request: HttpRequest, reason: str, code: str = "busy", heading: str = "The league is busy"
) -> HttpResponse:
    """Only for a request that has changed nothing."""
    if _wants_json(request):
        response: HttpResponse = JsonResponse({"detail": f"{reason} Nothing was changed.", "code": code}, status=503)
    else:
        context = {"heading": heading, "reason": reason, "seconds": _RETRY_SECONDS}
        if request.method == "POST":
            context |= _typed(request)
        response = HttpResponse(render_to_string("503.html", context), status=503)
        if request.method == "GET":
            response["Refresh"] = _RETRY_SECONDS
    response["Retry-After"] = _RETRY_SECONDS
    add_never_cache_headers(response)
    return response


def _typed(request: HttpRequest) -> dict[str, Any]:
    """The form as it was sent, with its own CSRF token. A password is asked for again, never written into a page."""
    sent = [(name, value) for name, values in request.POST.lists() for value in values if name != kept_uploads._FIELD]
    secrets = [name for name, value in sent if "password" in name and value]
    labels = {"old_password": "Old password", "new_password1": "New password", "new_password2": "New password again"}
    return {
        "is_form": True,
        "fields": [(name, value) for name, value in sent if name not in secrets] + kept_uploads._keep(request),
        "passwords": [(name, labels.get(name, "Password again" if "2" in name else "Password")) for name in secrets],
        "is_multipart": request.content_type == "multipart/form-data",
    }


def _wants_json(request: HttpRequest) -> bool:
    """A page's own script marks what it sends."""
    by_script = "X-Tap" in request.headers or "X-Game-Screen" in request.headers
    return by_script or request.path_info.startswith("/api/") or not request.accepts("text/html")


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
