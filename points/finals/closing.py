"""Closing periods and reopening them.

Each period is closed in one write, under the league's lock, after looking again at whether it is still open. So two
workers, or one that was killed and its successor, leave exactly one list.
"""

import datetime
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain

from django.conf import settings
from django.db.models import Q
from django.utils import timezone
from django.utils.module_loading import import_string

from league.changes.writing import Write, writing
from league.core.database.bulk import batches, insert_rows
from league.core.database.waiting import Pauses
from league.core.errors import Refused
from league.models import League, User
from league.rules.engine.reasons import Reason
from league.rules.engine.stages import feeders_first
from league.rules.versions import rulebook, rules_text
from points.engine.periods import Period
from points.engine.seats import QualifierEntry, Selection, Wins, with_changes
from points.finals.games.links import unlink_games
from points.finals.keys import split_key
from points.finals.lists import read_list
from points.finals.periods import State, final_names
from points.finals.pools.freezing import freeze_payouts
from points.finals.qualifying.inputs import changes_to
from points.finals.qualifying.races import run_race
from points.finals.seasons import seasons_changed
from points.finals.series import Series
from points.models import (
    Credit,
    DoorCheckIn,
    FinalPeriod,
    FrozenPlace,
    FrozenPool,
    FrozenWins,
    SeatInvitation,
    SeatOverride,
)

# A mistyped year would otherwise close thousands of periods.
_MOST_YEARS_AHEAD = 10
_PARTS = FrozenPlace.Part.values


def due_finals(league: League, today: datetime.date) -> list[str]:
    """Each comes after those that feed it."""
    keys = dict.fromkeys([*feeders_first(rulebook(league).on()), *final_names(league)])
    return [key for key in keys if Series(league, key).due(today)]


def close_due(
    league: League, key: str, today: datetime.date | None = None, user: User | None = None
) -> Iterator[FinalPeriod]:
    """Close, oldest first, each period that is past its days of grace. Its feeders go first."""
    day = _not_far_ahead(league, today or league.today())
    final = rulebook(league).on().finals.get(key)
    feeders = dict.fromkeys(route.final for route in final.routes if route.final) if final else {}
    first = (row for feeder in feeders for row in close_due(league, feeder, day, user))
    return chain(first, _close_each(league, key, user, lambda series: series.due(day)))


def close_through(league: League, key: str, day: datetime.date, user: User | None = None) -> Iterator[FinalPeriod]:
    """Close the period that holds a day and all earlier ones, now."""
    _not_far_ahead(league, day)
    return _close_each(league, key, user, lambda series: series.unclosed_through(day))


def _not_far_ahead(league: League, day: datetime.date) -> datetime.date:
    if day.year > league.today().year + _MOST_YEARS_AHEAD:
        raise Refused(f"{day} is more than {_MOST_YEARS_AHEAD} years ahead. Check the year.")
    return day


def _close_each(
    league: League, key: str, user: User | None, choose: Callable[[Series], list[Period]]
) -> Iterator[FinalPeriod]:
    periods: deque[Period] = deque()
    revision, pause = None, Pauses()
    while revision is None or periods:
        pause()
        with writing(league, user) as write:
            # Reading every period again for each one would make catching up slower with each.
            if revision != league.revision - 1:
                series = Series(league, split_key(key)[0])
                periods = deque(choose(series))
            if not periods:
                return
            row = _close(write, series, periods.popleft())
            series._note_closed(row)
            for hook in settings.AFTER_CLOSING:
                import_string(hook)(write, series.key, row.period)
            revision = league.revision
        yield row


def _close(write: Write, series: Series, period: Period) -> FinalPeriod:
    heats = series.together().heats(period)
    selections, seats, problems = [], 0, []
    for heat in heats:
        race, changes = run_race(heat, period, series.rules(period)), changes_to(heat, period)
        # As the race gave it. The manager's changes are laid over it when it is read.
        selections.append(race.selection({change.player for change in changes}))
        decided = with_changes(selections[-1], changes).seats
        seats += len(decided)
        if any(seat.stack is None for seat in decided):
            problems += read_list(heat, period, race).problems
    if problems:
        raise Refused(*problems)
    freeze_payouts(series, period)
    *rows, row = _closed_rows(write, series, [*heats, series], period)
    _freeze_lists(list(zip(rows, selections, strict=True)))
    row.rules = rules_text(write.league, period.end)
    row.season_id = season.id if (season := series.calendar.season_of(period)) else None
    row.save(update_fields=["rules", "season"])
    carried = sum(count.carried_out for selection in selections for count in selection.wins.values())
    write.log("closed", row, after={"seats": str(seats), "wins carried out": str(carried)})
    write.standings_changed = True
    return row


def _closed_rows(write: Write, series: Series, heats: list[Series], period: Period) -> list[FinalPeriod]:
    rows = series.rows_of(heats, period)
    closed = {"start": period.start, "name": series.final(period).name, "state": State.CLOSED}
    closed |= {"closed_at": timezone.now(), "differences": 0, "reviewed_revision": write.league.revision}
    for heat, row in zip(heats, rows, strict=True):
        vars(row).update(closed)
        # Records of periods that a change of rules has made part of this one.
        if absorbed := [old.pk for old in heat.rows.values() if period.start <= old.end < period.end]:
            for model in (SeatOverride, DoorCheckIn, SeatInvitation):
                model.objects.filter(period__in=absorbed).update(period=row)
            FinalPeriod.objects.filter(pk__in=absorbed).delete()
    for batch in batches(row.pk for row in rows):
        FinalPeriod.objects.filter(pk__in=batch).update(**closed)
    return rows


def _freeze_lists(lists: list[tuple[FinalPeriod, Selection]]) -> None:
    _freeze((row.pk, part, getattr(selection, part)) for row, selection in lists for part in _PARTS)
    counts = ((row.pk, player, *count) for row, selection in lists for player, count in selection.wins.items())
    insert_rows(FrozenWins, ("period_id", "player_id", *Wins._fields), counts)


def freeze(row: FinalPeriod, part: str, places: Iterable[QualifierEntry]) -> None:
    _freeze([(row.pk, part, places)])


def _freeze(parts: Iterable[tuple[int, str, Iterable[QualifierEntry]]]) -> None:
    columns = ("period_id", "part", "player_id", "route", "where", "reason", "reason_data", "stack", "working")
    stored = cache(lambda reason: (str(reason), json.dumps(reason.data) if isinstance(reason, Reason) else ""))
    rows = ((pk, part, *one[:3], *stored(one.reason), *one[4:]) for pk, part, places in parts for one in places)
    insert_rows(FrozenPlace, columns, rows)


def reopen(write: Write, key: str, day: datetime.date, reason: str = "") -> list[FinalPeriod]:
    """Reopen the period that holds a day and all later ones. Their dates, venues and overrides stay."""
    series = Series(write.league, split_key(key)[0])
    start = series.holding(day).start
    rows = [row for row in series.closed.values() if row.end >= start]
    for row in rows:
        write.log("reopened", row, {"state": State.CLOSED}, {"state": State.REOPENED}, reason=reason)
        write.standings_changed = True
    # The corrections now count where they belong, so what was credited for them goes.
    whole = FinalPeriod.objects.filter(Q(pk__in=[row.pk for row in rows]) | Q(heat_of__in=rows))
    Credit.objects.filter(source__in=whole).delete()
    FrozenPlace.objects.filter(period__in=whole).delete()
    FrozenWins.objects.filter(period__in=whole).delete()
    FrozenPool.objects.filter(period__in=rows).delete()
    whole.update(state=State.REOPENED, closed_at=None, rules="")
    unlink_games(write.league, series.key)
    if any(row.season_id for row in rows):
        seasons_changed(write)
    return rows
