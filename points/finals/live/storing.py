"""Storing the lists of a league's open periods, for every web process to read.

It is no write: it changes no fact, takes no lock on the league, and stores each list with the revision that it is for.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from django.db import transaction

from league.core.database.bulk import batches, raw_rows
from league.core.database.snapshots import one_moment
from league.models import League
from league.rules.models import RuleSet
from points.engine.boards import PLAYER
from points.engine.finals import Results
from points.engine.packed_race import pack_outcome, pack_tops
from points.engine.periods import Period
from points.engine.top_race import Tops, has_tops
from points.finals.live.reading import Moment, caught_up, digests, stored, stored_tops
from points.finals.periods import final_names
from points.finals.qualifying.inputs import changes_to
from points.finals.qualifying.races import qualifying_inputs, run_race
from points.finals.series import Series
from points.models import Score, StoredList
from points.standings.boards import changed_since

# Of each final, the latest. Any before them are worked out when they are asked for.
_MOST_PERIODS = 6
# After each run a league rests for so many times as long as it took, which leaves the processor to pages and saves.
_REST = 9
_COLUMNS = [*Moment._fields, "inputs", "setting", "players", "outcome", "tops"]
# By league: what this process last stored, and when it may do so again.
_last_runs: dict[int, tuple[Moment, float]] = {}


class _Changed(NamedTuple):
    players: set[int]
    # Where they have scores in the period, with who has.
    venues: dict[int, set[int]]


def store_if_due(league: League) -> None:
    now = Moment(league.rules_stamp, league.revision, league.standings_revision, league.today())
    started = time.monotonic()
    done, rested = _last_runs.get(league.pk, (None, started))
    if now != done and started >= rested:
        try:
            store_lists(league)
        finally:
            _last_runs[league.pk] = now, time.monotonic() + min(300, _REST * (time.monotonic() - started))


def store_lists(league: League) -> None:
    """Only those that may have changed are worked out again."""
    fresh, still_right = [], defaultdict(list)
    with one_moment():
        now, rows = Moment.of(league), StoredList.objects.filter(league=league)
        old = {(row.key, row.end): row for row in rows.defer("outcome", "tops")}
        changes = cache(partial(_changed, league))
        for heat, period in _open_lists(league, now):
            row = old.pop((heat.key, period.end), None)
            row = row if row and (row.rules_stamp, row.day) == (now.rules_stamp, now.day) else None
            if row and row.revision == now.revision:
                continue
            inputs = qualifying_inputs(heat, period, heat.final(period))
            changed = changes(period, row.revision) if row and row.players is not None else None
            if row and row.inputs == digests(inputs)[0] and _is_untouched(heat, period, row, changed, now):
                still_right[row.revision].append(row.pk)
            else:
                fresh.append(_worked_out(heat, period, now, inputs, row, changed))
    if not (fresh or still_right or old):
        return
    with transaction.atomic():
        for batch in batches(row.pk for row in old.values()):
            rows.filter(pk__in=batch, revision__lte=now.revision).delete()
        for revision, ids in still_right.items():
            for batch in batches(ids):
                # Another worker may have stored it meanwhile.
                rows.filter(pk__in=batch, revision=revision, rules_stamp=now.rules_stamp).update(**now._asdict())
        unique = ["league", "key", "end"]
        StoredList.objects.bulk_create(fresh, update_conflicts=True, unique_fields=unique, update_fields=_COLUMNS)


def _open_lists(league: League, now: Moment) -> Iterator[tuple[Series, Period]]:
    for key in final_names(league) if RuleSet.objects.filter(league=league).exists() else ():
        series = Series(league, key).together()
        for period in [one for one in series.through(now.day) if one not in series.closed_periods][-_MOST_PERIODS:]:
            yield from ((heat, period) for heat in series.heats(period))


def _changed(league: League, period: Period, revision: int) -> _Changed | None:
    if (players := changed_since(league, revision)) is None:
        return None
    scores, venues = Score.objects.live(league).filter(date__range=period), defaultdict(set)
    for batch in batches(players):
        for venue, player in raw_rows(scores.filter(player_id__in=batch), "venue_id", "player_id"):
            venues[venue].add(player)
    return _Changed(set(players), venues)


def _playing(heat: Series, changed: _Changed) -> set[int]:
    return {player for venue in heat.areas.venues(heat.area) or () for player in changed.venues.get(venue, ())}


def _is_untouched(heat: Series, period: Period, row: StoredList, changed: _Changed | None, now: Moment) -> bool:
    if row.standings_revision == now.standings_revision:
        return True
    if changed is None or not changed.players.isdisjoint(row.players):
        return False
    # A new decision by a manager needs the stack of a player who may not be on the list.
    return not (_playing(heat, changed) or changes_to(heat, period))


def _worked_out(
    heat: Series, period: Period, now: Moment, inputs: Results, row: StoredList | None, changed: _Changed | None
) -> StoredList:
    rules, players, (digest, setting) = heat.rules(period), None, digests(inputs)
    with_tops = has_tops(rules, heat.final(period))
    # The day's first run reads everything, which also lengthens tops that have worn short.
    earlier = stored_tops(stored(heat, period, now)) if row and with_tops else None
    race = caught_up(heat, period, inputs, setting, earlier)
    if race and row and changed:
        players = sorted({*row.players, *_playing(heat, changed)})
    elif race is None:
        race = run_race(heat, period, rules, inputs)
        players = sorted({score[PLAYER] for score in race.results.scores}) if heat.is_heat and with_tops else None
    fresh = StoredList(league=heat.league, key=heat.key, end=period.end, players=players, **now._asdict())
    fresh.inputs, fresh.setting = digest, setting
    fresh.outcome = pack_outcome(race, race.selection({change.player for change in changes_to(heat, period)}))
    fresh.tops = pack_tops(Tops.of(race)) if with_tops else ""
    return fresh
