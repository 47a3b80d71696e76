"""Getting an open period's race by the cheapest way that is up to date.

That is the stored list, if nothing has changed since; or else the tops of an earlier race, brought up to date from the
scores of the players who changed; or else all the period's scores.
"""

import datetime
import hashlib
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from league.core.revision_cache import RevisionCache
from league.models import League
from points.engine.finals import Race, Results
from points.engine.packed_race import PackedRace, unpack_tops
from points.engine.periods import Period
from points.engine.top_race import TopRace, Tops, has_tops
from points.engine.tops import TooShort
from points.finals.qualifying.races import qualifying_inputs, run_race, with_scores
from points.finals.series import Series
from points.models import StoredList
from points.standings.boards import changed_since


class Moment(NamedTuple):
    """Read before anything else, so that a write that lands in between is picked up again next time."""

    rules_stamp: UUID
    revision: int
    standings_revision: int
    day: datetime.date

    @classmethod
    def of(cls, league: League) -> "Moment":
        counters = League.objects.values_list("rules_stamp", "revision", "standings_revision").get(pk=league.pk)
        league.rules_stamp = counters[0]
        return cls(*counters, league.today())


class Earlier(NamedTuple):
    revision: int
    setting: str
    tops: Tops


# Sized in players, and by final or heat.
_races: RevisionCache[Race] = RevisionCache(60_000)
_tops: RevisionCache[Earlier] = RevisionCache(60_000)
LEAST_PLAYERS = 200


def digests(inputs: Results) -> tuple[str, str]:
    """Of all that a race reads besides scores, and of the part that its tops depend on."""
    races = sorted((per, sorted(names.items())) for per, names in inputs.races.items())
    setting = _digest(races, sorted(inputs.carried.items()), inputs.currency)
    players = sorted(inputs.suspended), sorted(inputs.elsewhere), sorted(inputs.unused_stacks.items())
    return _digest(setting, players, inputs.feeds, sorted(inputs.pools.items())), setting


def _digest(*values: Any) -> str:
    return hashlib.blake2b(repr(values).encode(), digest_size=16).hexdigest()


def stored(series: Series, period: Period, now: Moment) -> QuerySet[StoredList]:
    return StoredList.objects.filter(league=series.league, key=series.key, end=period.end, rules_stamp=now.rules_stamp)


def live_race(series: Series, period: Period, now: Moment) -> Race:
    rules, final, key = series.rules(period), series.final(period), (now.rules_stamp, series.key, period)
    outcomes = stored(series, period, now).filter(day=now.day).values_list("outcome", flat=True)
    for text in outcomes.filter(revision=now.revision):
        return PackedRace(rules, final, text, partial(_run, series, period, now))
    inputs = qualifying_inputs(series, period, final)
    # Most writes, such as a rebuy on game night, change no score.
    digest = digests(inputs)[0]
    if race := _races.get(key, (now.standings_revision, now.day, digest)):
        return race
    for text in outcomes.filter(standings_revision=now.standings_revision, inputs=digest):
        return PackedRace(rules, final, text, partial(_run, series, period, now, inputs))
    return _run(series, period, now, inputs)


def _run(series: Series, period: Period, now: Moment, inputs: Results | None = None) -> Race:
    """It keeps the race, and its tops for the next result."""
    inputs = inputs or qualifying_inputs(series, period, series.final(period))
    key, (digest, setting) = (now.rules_stamp, series.key, period), digests(inputs)
    version = now.standings_revision, now.day, digest
    if race := _races.get(key, version):
        return race
    rules = series.rules(period)
    if has_tops(rules, series.final(period)):
        race = (
            caught_up(series, period, inputs, setting, _tops.get(key))
            or caught_up(series, period, inputs, setting, stored_tops(stored(series, period, now)))
            # Only its tops are kept, so that memory doesn't grow with the league.
            or _dealt(series, period, inputs, Tops.of(run_race(series, period, rules, inputs)))
        )
        _tops.put(key, None, Earlier(now.revision, setting, Tops.of(race)), max(LEAST_PLAYERS, race.players))
    else:
        race = run_race(series, period, rules, inputs)
    return _races.put(key, version, race, max(LEAST_PLAYERS, race.players))


def stored_tops(rows: QuerySet[StoredList]) -> Earlier | None:
    found = rows.exclude(tops="").values_list("revision", "setting", "tops")
    return next((Earlier(revision, setting, unpack_tops(text)) for revision, setting, text in found), None)


def caught_up(series: Series, period: Period, inputs: Results, setting: str, earlier: Earlier | None) -> Race | None:
    """None if the earlier tops don't reach. `setting` is the second of the inputs' `digests`."""
    if earlier is None or earlier.setting != setting:
        return None
    if (changed := changed_since(series.league, earlier.revision)) is None:
        return None
    rules, tops = series.rules(period), earlier.tops
    with suppress(TooShort):
        if changed:
            results = with_scores(series, period, rules, inputs, changed)
            tops = tops.updated(rules, series.final(period), set(changed), results)
        return _dealt(series, period, inputs, tops)
    return None


def _dealt(series: Series, period: Period, inputs: Results, tops: Tops) -> Race:
    rules = series.rules(period)
    return TopRace(rules, series.final(period), inputs, tops, partial(with_scores, series, period, rules, inputs))
