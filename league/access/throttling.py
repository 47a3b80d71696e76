"""Limits on how often something may be done. They are counted in the database, so every web process shares them."""

import datetime
import math

import humanize
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from league.core.database.waiting import undo_if_busy
from league.models import Throttle


class Throttled(Exception):
    """A limit has been reached. A view that lets this out answers 429."""

    def __init__(self, wait: datetime.timedelta) -> None:
        self.seconds = max(1, math.ceil(wait.total_seconds()))
        self.headers = {"Retry-After": str(self.seconds)}
        super().__init__(f"That has been tried too often. Try again in {humanize.naturaldelta(self.seconds)}.")


def throttle(*key: object, limit: int, per: datetime.timedelta) -> None:
    """Count one use of `key`, or raise `Throttled` if it has had `limit`. The window opens with its first use.

    Call it before a write opens, as a rollback would take the count back too.
    """
    now, digest = timezone.now(), salted_hmac("throttle", repr(key), algorithm="sha256").hexdigest()
    window = Throttle.objects.filter(digest=digest, ends_at__gt=now).first()
    if window is None:
        Throttle.objects.filter(ends_at__lte=now).delete()
        window = Throttle.objects.get_or_create(digest=digest, defaults={"ends_at": now + per})[0]
    # The update decides between two processes. Someone who is already over the limit causes no write at all.
    if window.count >= limit or not Throttle.objects.filter(pk=digest, count__lt=limit).update(count=F("count") + 1):
        raise Throttled(window.ends_at - now)
    undo_if_busy(lambda: Throttle.objects.filter(pk=digest, count__gt=0).update(count=F("count") - 1))


class ThrottledMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Throttled):
            return None
        response = render(request, "429.html", {"exception": exception}, status=429)
        response["Retry-After"] = exception.seconds
        return response
