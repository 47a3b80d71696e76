"""How long a login lasts, and how many wrong passwords are allowed."""

from collections.abc import Callable
from ipaddress import ip_network

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from python_ipware import IpWare

_View = Callable[[HttpRequest], HttpResponse]

FAILURES_PER_LOGIN = 5
FAILURES_PER_ADDRESS = 30


def client_address(request: HttpRequest) -> str | None:
    """Who is asking. Each proxy appends its caller to X-Forwarded-For; anything further left is the client's claim."""
    hops = settings.TRUSTED_PROXIES
    forwarded = hops and IpWare(("HTTP_X_FORWARDED_FOR",), proxy_count=hops - 1).get_client_ip(request.META)[0]
    address = forwarded or IpWare(("REMOTE_ADDR",)).get_client_ip(request.META)[0]
    if address is None:
        return None
    # One household has a whole IPv6 /64 to choose from.
    return str(ip_network((address, 64), strict=False).network_address if address.version == 6 else address)


def renew_logins(get_response: _View) -> _View:
    """A login ends 14 days after it was last used. It is saved once a day, as a save has to wait for other writers."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        session, today = request.session, str(timezone.localdate())
        # A public page never opens the session, and so stays free of cookies.
        if session.accessed and SESSION_KEY in session and session.get("renewed") != today:
            vars(request)["only_renews_login"] = not session.modified
            session["renewed"] = today
        return response

    return middleware


def failure_limit(request: HttpRequest, credentials: object) -> int:
    """The wrong passwords allowed for one login from this address: none, once it has tried too many logins."""
    recent = AccessAttempt.objects.filter(
        ip_address=client_address(request), attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME
    )
    failures = recent.aggregate(total=Sum("failures_since_start", default=0))["total"]
    return FAILURES_PER_LOGIN if failures < FAILURES_PER_ADDRESS else 0
