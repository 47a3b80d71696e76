"""Before a period is closed: the venues whose results look missing."""

import datetime
import math
import statistics
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from league.models import League, Venue
from points.engine.periods import Period
from tournaments.calendar.schedules import awaited, started_before
from tournaments.models import Award, Game

# How far before a period to look for the habit of a venue that has no schedule, and how many events make one.
_LOOK_BACK = datetime.timedelta(weeks=8)
_HABIT = 3


@dataclass(frozen=True)
class Gap:
    venue: Venue
    # The date whose result is missing, or the likeliest.
    date: datetime.date
    text: str


def missing_results(league: League, period: Period) -> list[Gap]:
    """Expected events with no result, running or waiting games, and breaks in an unscheduled venue's habit."""
    events = league.events.filter(date__range=period).select_related("venue")
    running = events.filter(Exists(Game.objects.filter(event=OuterRef("pk"), status=Game.Status.RUNNING)))
    gaps = {event.pk: Gap(event.venue, event.date, "A game was started and never finished") for event in running}
    for event in events.filter(games__status=Game.Status.WAITING):
        gaps[event.pk] = Gap(event.venue, event.date, "A result is waiting for approval")
    for event in awaited(events.filter(started_before(league, timezone.now()))):
        gaps.setdefault(event.pk, Gap(event.venue, event.date, "A game was expected and has no result"))
    return sorted([*gaps.values(), *_broken_habits(league, period)], key=lambda gap: (gap.venue.key, gap.date))


def _broken_habits(league: League, period: Period) -> list[Gap]:
    since = period.start - min(_LOOK_BACK, period.start - datetime.date.min)
    last_day = min(period.end, league.today() - datetime.timedelta(1))
    # An event that was cancelled, or that is reported by one of the other checks, is no break.
    known = Q(cancelled=True) | Q(time__isnull=False) | Q(Exists(Award.objects.filter(event=OuterRef("pk"))))
    known |= Q(Exists(Game.objects.filter(event=OuterRef("pk"))))
    venues = Venue.objects.filter(league=league).exclude(schedules__start__lte=period.start).in_bulk()
    dates_at = defaultdict(list)
    events = league.events.filter(known, date__range=(since, last_day)).order_by("date")
    for venue, date in events.values_list("venue_id", "date"):
        dates_at[venue].append(date)
    gaps = []
    for venue, dates in dates_at.items():
        if venue not in venues or len(dates) < _HABIT:
            continue
        steps = [later - earlier for earlier, later in pairwise(dates)]
        # A week at least: a venue that plays on two days running has not missed the day after.
        usual = max(statistics.median_low(steps), datetime.timedelta(weeks=1))
        habit = "every week" if usual.days == 7 else f"every {usual.days} days or so"
        for earlier, step in zip(dates, steps, strict=False):
            if step >= usual * 1.8 and earlier + step - usual >= period.start:
                text = f"No result between {_short(earlier)} and {_short(earlier + step)}; it plays {habit}"
                gaps.append(Gap(venues[venue], _first_missed(earlier, usual, period), text))
        if last_day >= period.start and last_day - dates[-1] >= usual:
            text = f"No result since {_short(dates[-1])}; it plays {habit}"
            gaps.append(Gap(venues[venue], min(_first_missed(dates[-1], usual, period), last_day), text))
    return gaps


def _first_missed(played: datetime.date, usual: datetime.timedelta, period: Period) -> datetime.date:
    """The habit's next date, passing over those of earlier periods."""
    return played + usual * max(1, math.ceil((period.start - played) / usual))


def _short(day: datetime.date) -> str:
    return f"{day.day} {day:%b}"
