import datetime

import pytest

from league.changes.writing import writing
from league.models import Venue
from points.finals.closing import close_through
from points.finals.overrides import schedule
from tests.support.invitations import cup_league, last_month
from tests.support.leagues import staff


@pytest.fixture
def league(settings):
    """Ann and Bob have the seats, and Cy and Di are in line. The final is at The Anchor in 20 days."""
    settings.SITE_URL = "https://league.example"
    league = cup_league()
    Venue.objects.update(address="1 Quay Street")
    with writing(league) as write:
        held_on, time = league.today() + datetime.timedelta(20), datetime.time(19, 30)
        schedule(write, "cup", last_month(league), held_on, Venue.objects.get(), time=time, seat_limit=2)
    list(close_through(league, "cup", last_month(league)))
    return league


@pytest.fixture
def manager(league, client):
    client.force_login(staff(league))
    return client
