"""The key that a request carries."""

import datetime
from contextlib import nullcontext

from django.http import HttpRequest
from ninja.errors import HttpError

from league.access.api_keys import find_api_key
from league.access.throttling import throttle
from league.core.database.waiting import unless_busy
from league.models import ApiKey

REQUESTS_PER_MINUTE = 300


def check_key(request: HttpRequest) -> None:
    """Look up and throttle any key. It writes, so it comes before the answer's reading starts."""
    scheme, _, secret = request.headers.get("Authorization", "").strip().partition(" ")
    if scheme.lower() != "bearer":
        return
    if (key := find_api_key(secret.strip())) is None:
        raise HttpError(401, "This key is not known, or has been revoked.")
    # Reading never waits for someone else's change, even to be counted.
    with nullcontext() if request.method == "POST" else unless_busy():
        throttle("api key", key.digest, limit=REQUESTS_PER_MINUTE, per=datetime.timedelta(minutes=1))
        if key.last_used_on != (today := key.league.today()):
            ApiKey.objects.filter(pk=key.pk).update(last_used_on=today)
    vars(request)["_api_key"] = key


def key_of(request: HttpRequest) -> ApiKey | None:
    key: ApiKey | None = vars(request).get("_api_key")
    return key
