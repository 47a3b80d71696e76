import pytest

from league.core.database import saves_first
from league.models import League

pytestmark = pytest.mark.django_db


class Clock:
    """Time passes only in sleeps. `meanwhile` is what the save does during each."""

    def __init__(self, meanwhile):
        self.now, self.meanwhile = 0, meanwhile

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        self.meanwhile()


@pytest.mark.parametrize(("meanwhile", "waited"), [(League.objects.exists, 0.5), (lambda: None, 0.15)])
def test_a_page_gives_way_briefly_to_a_save_and_less_to_one_that_is_itself_waiting(monkeypatch, meanwhile, waited):
    monkeypatch.setattr(saves_first, "time", clock := Clock(meanwhile))
    with saves_first.saving():
        League.objects.exists()
        saves_first.give_way()
    saves_first.give_way()
    assert clock.now == pytest.approx(waited, abs=0.011)
