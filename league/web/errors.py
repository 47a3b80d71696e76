"""Refusals that come from how the server is set up. Each names the setting that mends it."""

import logging

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import csrf, defaults

log = logging.getLogger("chipleader.requests")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not isinstance(exception, DisallowedHost):
        return defaults.bad_request(request, exception)
    return _refusal(
        400,
        "This site doesn't answer to that address",
        f"You asked for “{request.headers.get('Host', '')[:100]}”, which is not one of the site's names.",
        "If it should be, whoever runs the server can add it to the setting CHIPLEADER_HOSTS and start the site again.",
    )


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    scheme, _, host = request.headers.get("Origin", "").partition("://")
    if scheme == "https" and not request.is_secure():
        return _refusal(
            403,
            "The server doesn't know that it is behind HTTPS",
            "Nothing was saved. Your browser used HTTPS, but the form reached the site over plain HTTP.",
            "Whoever runs the server needs to set CHIPLEADER_HTTPS=1 and start the site again.",
        )
    if host and host != request.get_host():
        return _refusal(
            403,
            "That form came from another address",
            f"Nothing was saved. The form came from “{host[:100]}”, but it reached the site as “{request.get_host()}”.",
            "If the site is behind a proxy, the proxy must pass the Host header on, and CHIPLEADER_HOSTS must list it.",
        )
    return csrf.csrf_failure(request, reason)


def _refusal(code: int, heading: str, *lines: str) -> HttpResponse:
    log.warning("%s %s", *lines)
    context = {"code": code, "heading": heading, "lines": lines}
    return HttpResponse(render_to_string("points/site/error.html", context), status=code)
