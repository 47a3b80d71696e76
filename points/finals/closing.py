"""Closing periods and reopening them.

Each period is closed in one write, under the league's lock, after looking again at whether it is still open. So two
workers, or one that was killed and its successor, leave exactly one list.
"""

import datetime
import json
from collections.abc import Callable, Iterable, Iterator

from django.utils import timezone

from league.changes.writing import Write, writing
from league.core.bulk import insert_rows
from league.core.errors import Refused
from league.models import League, User
from league.rules.engine.reasons import Reason
from league.rules.files import to_toml
from league.rules.versions import document_on
from points.engine.periods import Period
from points.engine.seats import QualifierEntry, Wins
from points.finals.lists import read_list
from points.finals.pools.freezing import freeze_payouts
from points.finals.series import Series, State, final_names
from points.models import Credit, DoorCheckIn, FinalPeriod, FrozenPlace, FrozenPool, FrozenWins, SeatOverride

# A mistyped year would otherwise close thousands of periods.
_MOST_YEARS_AHEAD = 10


def due_finals(league: League, today: datetime.date) -> list[str]:
    return [key for key in final_names(league) if Series(league, key).due(today)]


def close_due(
    league: League, key: str, today: datetime.date | None = None, user: User | None = None
) -> Iterator[FinalPeriod]:
    """Close, oldest first, each period that is past its days of grace. It stops at a reopened one."""
    day = _not_far_ahead(league, today or league.today())
    return _close_each(league, key, user, lambda series: series.due(day))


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
    more = True
    while more:
        with writing(league, user) as write:
            series = Series(league, key)
            periods = choose(series)
            if not periods:
                return
            row = _close(write, series, periods[0])
        yield row
        more = len(periods) > 1


def _close(write: Write, series: Series, period: Period) -> FinalPeriod:
    listing = read_list(series, period)
    if listing.problems or listing.race is None:
        raise Refused(*listing.problems)
    selection = listing.race.selection({change.player for change in listing.changes})

    row = series.row(period)
    freeze_payouts(series, period)
    # Records of periods that a change of rules has made part of this one.
    if absorbed := [old.pk for old in series.rows.values() if period.start <= old.end < period.end]:
        for model in (SeatOverride, DoorCheckIn):
            model.objects.filter(period__in=absorbed).update(period=row)
        FinalPeriod.objects.filter(pk__in=absorbed).delete()
    row.start, row.name, row.state, row.closed_at = period.start, listing.final.name, State.CLOSED, timezone.now()
    row.rules = to_toml(document_on(write.league, period.end))
    row.differences, row.reviewed_revision = 0, write.league.revision
    row.save()
    for part in FrozenPlace.Part.values:
        freeze(row, part, getattr(selection, part))
    counts = ((row.pk, player, *count) for player, count in selection.wins.items())
    insert_rows(FrozenWins, ("period_id", "player_id", *Wins._fields), counts)
    carried = sum(count.carried_out for count in selection.wins.values())
    write.log("closed", row, after={"seats": str(len(listing.seats)), "wins carried out": str(carried)})
    write.standings_changed = True
    return row


def freeze(row: FinalPeriod, part: str, places: Iterable[QualifierEntry]) -> None:
    columns = ("period_id", "part", "player_id", "route", "where", "reason", "stack", "working", "reason_data")
    insert_rows(FrozenPlace, columns, ((row.pk, part, *_as_stored(place)) for place in places))


def _as_stored(place: QualifierEntry) -> tuple[object, ...]:
    data = json.dumps(place.reason.data) if isinstance(place.reason, Reason) else ""
    return (*place._replace(reason=str(place.reason)), data)


def reopen(write: Write, key: str, day: datetime.date, reason: str = "") -> list[FinalPeriod]:
    """Reopen the period that holds a day and all later ones. Their dates, venues and overrides stay."""
    series = Series(write.league, key)
    start = series.holding(day).start
    rows = [row for row in series.closed.values() if row.end >= start]
    for row in rows:
        write.log("reopened", row, {"state": State.CLOSED}, {"state": State.REOPENED}, reason=reason)
        write.standings_changed = True
    # The corrections now count where they belong, so what was credited for them goes.
    Credit.objects.filter(source__in=rows).delete()
    FrozenPlace.objects.filter(period__in=rows).delete()
    FrozenWins.objects.filter(period__in=rows).delete()
    FrozenPool.objects.filter(period__in=rows).delete()
    FinalPeriod.objects.filter(pk__in=[row.pk for row in rows]).update(state=State.REOPENED, closed_at=None, rules="")
    return rows
