"""What every response tells the browser it may do, and how many wrong passwords are borne."""

import ipaddress
from collections.abc import Callable

from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

View = Callable[[HttpRequest], HttpResponse]

FAILURES_PER_LOGIN = 5
FAILURES_PER_ADDRESS = 30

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


def client_address(request: HttpRequest) -> str | None:
    """Who is asking. Each proxy appends its caller to X-Forwarded-For; anything further left is the client's claim."""
    forwarded = [part.strip() for part in request.headers.get("X-Forwarded-For", "").split(",")]
    hops = settings.TRUSTED_PROXIES
    reported = [forwarded[-hops]] if 0 < hops <= len(forwarded) else []
    for text in (*reported, request.META.get("REMOTE_ADDR", "")):
        try:
            address = ipaddress.ip_address(text)
        except ValueError:
            continue
        if isinstance(address, ipaddress.IPv6Address):
            # One household has a whole /64 to choose from.
            return str(address.ipv4_mapped or ipaddress.IPv6Address(int(address) >> 64 << 64))
        return str(address)
    return None


def failure_limit(request: HttpRequest, credentials: object) -> int:
    """The wrong passwords allowed for one login from this address: none, once it has tried too many logins."""
    recent = AccessAttempt.objects.filter(
        ip_address=client_address(request), attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME
    )
    failures = recent.aggregate(total=Sum("failures_since_start", default=0))["total"]
    return FAILURES_PER_LOGIN if failures < FAILURES_PER_ADDRESS else 0
