"""Closes the demo's past periods and invents the finals that were played."""

import calendar
import datetime
from dataclasses import replace

from league.changes.writing import Write
from league.models import Venue
from points.demo.results import Inventor
from points.finals.closing import close_due
from points.finals.lists import qualifiers
from points.finals.overrides import schedule
from points.finals.series import Series, final_names
from tournaments.results.games import GameSave
from tournaments.results.submitting import save_games


def hold_finals(write: Write, inventor: Inventor, venue: Venue) -> None:
    league, today = write.league, write.league.today()
    for key in final_names(league):
        for period in (row.period for row in list(close_due(league, key))):
            day = _final_day(period.end)
            schedule(write, key, period.end, day, venue)
            seated = {seat.player for seat in qualifiers(league, key, period.end).seats}
            present = [regular for regular in inventor.regulars if regular.player in seated]
            if day < today and len(present) > 5:
                game = inventor.game(day, venue.pk, present, "final")
                save_games(write, [GameSave(replace(game, final=key))])
        schedule(write, key, today, _final_day(Series(league, key).holding(today).end), venue)


def _final_day(end: datetime.date) -> datetime.date:
    """The first Saturday after the days of grace."""
    earliest = end + datetime.timedelta(days=5)
    return earliest + datetime.timedelta(days=(calendar.SATURDAY - earliest.weekday()) % 7)
