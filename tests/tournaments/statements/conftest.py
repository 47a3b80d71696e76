import pytest

from tests.support.leagues import make_league, play, player
from tests.support.sheets import load


@pytest.fixture
def league(db):
    """In March the Anchor has two nights, of three players and two, and the Bell one night of two."""
    league = make_league("[games.regular]\nplayed = 1", "bars")
    sheet = "venue,region,email,fee_per_night,fee_per_player\nThe Anchor,North,pat@example.org,50,1.5\nBell,South,,20,"
    load(league, sheet, "venues")
    player(league, "Hal", guest=True)
    play(league, "2026-03-03", "Ann", "Bob", "Hal")
    play(league, "2026-03-03", "Ann", "Cy", {"player": "Di", "guest": True}, label="2")
    play(league, "2026-03-31", "Ann", "Bob")
    play(league, "2026-03-05", "Ann", "Eve", at="Bell")
    play(league, "2026-04-07", "Ann", "Fay")
    return league
