"""What a manager has still to do for the finals, besides closing periods."""

import datetime
from collections.abc import Iterator
from typing import NamedTuple

from league.models import League
from league.rules.versions import rulebook
from points.engine.periods import Period
from points.finals.series import Series

_NOTICE = datetime.timedelta(days=14)


class DueHeat(NamedTuple):
    key: str
    title: str
    period: Period
    # None if it has no date yet. Otherwise the date has passed, and there is no result.
    held_on: datetime.date | None


def finals_without_a_next_season(league: League, today: datetime.date) -> list[str]:
    """The names of the finals whose last season ends within 14 days, or has ended."""
    by_season = (Series(league, key) for key, final in rulebook(league).on(today).finals.items() if final.seasons)
    return [series.name for series in by_season if next(series.calendar.onward(today + _NOTICE), None) is None]


def due_heats(league: League, today: datetime.date) -> Iterator[DueHeat]:
    """Of the last period of each final that has heats or is one of several stages."""
    finals = rulebook(league).on(today).finals
    staged = {
        key for final in finals.values() for route in final.routes if route.final for key in (final.key, route.final)
    }
    for series in (Series(league, key) for key, final in finals.items() if final.per != "league" or key in staged):
        if period := series.calendar.ended_before(today):
            for heat in series.heats(period):
                held_on = heat.held_on(period)
                if (held_on is None or held_on < today) and heat.awaits_result(period):
                    yield DueHeat(heat.key, ", ".join(filter(None, (heat.name, heat.heat_name))), period, held_on)
