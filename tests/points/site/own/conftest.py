import datetime

import pytest

from league.changes.writing import writing
from tests.support.leagues import day, player, venue
from tests.support.pages import change
from tournaments.calendar.schedules import save_schedule
from tournaments.models import Schedule


@pytest.fixture
def ann(league):
    found = player(league, "Ann Archer")
    change(league, found, email="ann@example.org")
    return found


@pytest.fixture
def anchor(league):
    """It has a game each Friday at 19:30, from today."""
    found = venue(league)
    with writing(league) as write:
        save_schedule(write, Schedule(venue=found, weekday=4, time=datetime.time(19, 30), start=day("2026-03-20")))
    return found
