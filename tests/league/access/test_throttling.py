import datetime
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from league.access.throttling import Throttled, throttle
from league.models import Throttle

HOUR = datetime.timedelta(hours=1)


def allowed(*key, limit=2):
    try:
        throttle(*key, limit=limit, per=HOUR)
    except Throttled:
        return False
    return True


def test_each_key_has_its_own_limit(db):
    assert [allowed("sign in", who) for who in "aaab"] == [True, True, False, True]


def test_a_refusal_says_how_long_is_left(db):
    throttle("key", limit=1, per=HOUR)
    Throttle.objects.update(ends_at=timezone.now() + datetime.timedelta(minutes=10))
    with pytest.raises(Throttled, match="Try again in 10 minutes") as refusal:
        throttle("key", limit=1, per=HOUR)
    assert 590 < int(refusal.value.headers["Retry-After"]) <= 600


def test_a_new_window_starts_afresh_and_clears_those_that_have_ended(db):
    assert [allowed(who, limit=1) for who in "aab"] == [True, False, True]
    Throttle.objects.update(ends_at=timezone.now())
    assert allowed("a", limit=1)
    assert Throttle.objects.count() == 1


def test_the_key_is_not_stored(db):
    allowed("dana@example.com")
    assert "dana" not in str(list(Throttle.objects.values()))


@pytest.mark.database
def test_uses_at_the_same_moment_never_pass_the_limit(transactional_db):
    def use(_):
        try:
            return allowed("key", limit=5)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(use, range(16))) == 5
