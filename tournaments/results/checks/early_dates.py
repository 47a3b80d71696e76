"""Dates so long before a league's results that the year is probably mistyped."""

import datetime

from league.models import League
from tournaments.models import Game

_LONG_BEFORE = datetime.timedelta(days=2 * 366)


def _first_result(league: League) -> datetime.date | None:
    """No later than today, as the only result so far may itself have the wrong year."""
    played = league.events.filter(games__status=Game.Status.FINISHED).order_by("date")
    first = played.values_list("date", flat=True).first()
    return first and min(first, league.today())
