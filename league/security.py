"""What every response tells the browser it may do."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]

_POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'"
# Check-in reads players' cards with the camera.
_PERMISSIONS = "camera=(self), microphone=(), geolocation=(), payment=(), usb=()"


def content_policy(get_response: View) -> View:
    """Only the site's own files may run or load. Only a response marked `xframe_options_exempt` may be framed."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        framing = "" if getattr(response, "xframe_options_exempt", False) else "; frame-ancestors 'none'"
        response.headers.setdefault("Content-Security-Policy", _POLICY + framing)
        response.headers.setdefault("Permissions-Policy", _PERMISSIONS)
        return response

    return middleware
