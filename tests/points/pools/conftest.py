import datetime

import pytest

from league.models import League
from tests.support.leagues import make_league, play
from tests.support.pools import KITTY


@pytest.fixture(autouse=True)
def today(db, monkeypatch):
    monkeypatch.setattr(League, "today", lambda league: datetime.date(2026, 1, 28))


@pytest.fixture
def league():
    """January's kitty holds 100 + 5 x 4 = 120. Ann leads Bob, Cy and Di, and the fixed prizes leave 70."""
    league = make_league(KITTY, "home")
    play(league, "2026-01-06", "Ann", "Bob", "Cy", "Di")
    return league
