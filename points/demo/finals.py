"""Closes the demo's past periods and invents the finals that were played."""

import calendar
import datetime
from dataclasses import replace

from league.changes.writing import Write
from league.core.date_ranges import DateRange
from league.models import Venue
from league.rules.engine.stages import feeders_first
from league.rules.versions import rulebook
from points.demo.results import Inventor
from points.engine.periods import Period
from points.finals.closing import close_due
from points.finals.lists import qualifiers
from points.finals.overrides import schedule
from points.finals.pools.payments import mark_paid, winnings_by_period
from points.finals.series import Series
from tournaments.results.games import GameSave
from tournaments.results.submitting import save_games


def hold_finals(write: Write, inventor: Inventor, venue: Venue) -> None:
    """Each stage is played a week after those that feed it. `venue` holds the finals of the whole league."""
    league = write.league
    for stage, key in enumerate(feeders_first(rulebook(league).on())):
        list(close_due(league, key))
        series = Series(league, key)
        for period in series.through(league.today()):
            fed = any(route.final for route in series.final(period).routes)
            day = _final_day(period.end) + datetime.timedelta(weeks=stage * fed)
            for heat in series.heats(period):
                own = heat.areas.venues(heat.area)
                _hold(write, inventor, heat, period, day, Venue.objects.get(pk=min(own)) if own else venue)


def _hold(write: Write, inventor: Inventor, heat: Series, period: Period, day: datetime.date, venue: Venue) -> None:
    schedule(write, heat.key, period.end, day, venue)
    if period in heat.closed and day < write.league.today():
        seated = {seat.player for seat in qualifiers(write.league, heat.key, period.end).seats}
        present = [regular for regular in inventor.regulars if regular.player in seated]
        if len(present) > 5:
            game = inventor.game(day, venue.pk, present, "final")
            save_games(write, [GameSave(replace(game, final=heat.final_key))])
        else:
            schedule(write, heat.key, period.end, day, venue, not_played=True)


def pay_old_prizes(write: Write) -> None:
    """Those of the last three months are left for the visitor to mark paid."""
    until = write.league.today() - datetime.timedelta(weeks=13)
    for key in rulebook(write.league).on().pools:
        for accounts, won in list(winnings_by_period(write.league, key, DateRange(None, until))):
            end, tokens = accounts[0].within.period.end, [one.token for one in won if one.settled]
            if tokens and end < until:
                mark_paid(write, key, end, tokens, _final_day(end) + datetime.timedelta(weeks=1), "The treasurer")


def _final_day(end: datetime.date) -> datetime.date:
    """The first Saturday after the days of grace."""
    earliest = end + datetime.timedelta(days=5)
    return earliest + datetime.timedelta(days=(calendar.SATURDAY - earliest.weekday()) % 7)
