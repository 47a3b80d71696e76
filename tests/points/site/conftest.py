import datetime

import pytest

from league.models import League
from tests.support.leagues import make_league, play


@pytest.fixture(autouse=True)
def calendar(db, monkeypatch):
    """It is Friday 20 March 2026 in every league, until a test calls this with another day."""

    def turn_to(day):
        monkeypatch.setattr(League, "today", lambda league: datetime.date.fromisoformat(day))

    turn_to("2026-03-20")
    return turn_to


@pytest.fixture
def league():
    """In March, at 40 for playing and 100, 80, 70 for the places: Bob 260, Ann 250, Cy 230."""
    league = make_league(name="Riverside")
    play(league, "2026-02-10", "Cy Young", "Ann Archer")
    play(league, "2026-03-03", "Ann Archer", {"player": "Bob Baker", "eliminated_by": ["Ann Archer"]}, "Cy Young")
    play(league, "2026-03-17", "Bob Baker", "Cy Young", "Ann Archer", at="The Bell")
    return league
