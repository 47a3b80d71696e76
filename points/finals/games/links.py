"""Keeping each final's game linked to the record of its heat, or of its period where there are no heats.

Whatever could move a game unlinks it, and the end of the same write links it again.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from django.db.models import Exists, F, OuterRef, QuerySet

from league.changes.writing import Write
from league.core.database.bulk import batches
from league.core.database.prepared import prepared
from league.core.errors import Refused
from league.models import League
from league.models.areas import Area
from points.engine.periods import Period
from points.finals.periods import State
from points.finals.series import Series
from points.models import FinalPeriod
from tournaments.identity.relations import relations
from tournaments.models import Game


def unlink_changed(write: Write) -> None:
    """For the `AFTER_WRITE` setting. An event's date, venue and weekday decide the heat."""
    for batch in batches(write.events):
        Game.objects.filter(event__in=batch).exclude(period=None).update(period=None)


def unlink_games(league: League, key: str = "") -> None:
    """After a change to the periods of one final, or of all. Records that held nothing but games go too."""
    own = {"final": key} if key else {}
    _finals(league).filter(**own).update(period=None)
    undecided = {"held_on": None, "venue": None, "time": None, "seat_limit": None, "not_played": False}
    unused = league.final_periods.filter(state=State.OPEN, **own, **undecided)
    if not unused.exists():
        return
    for _, field in relations(FinalPeriod):
        unused = unused.filter(~Exists(field.model._base_manager.filter(**{field.name: OuterRef("pk")})))
    # Heats first, which can leave their period unused.
    unused.exclude(heat_of=None).delete()
    unused.delete()


def link_games(write: Write) -> None:
    """For the `BEFORE_COMMIT` setting."""
    if write.has_new_rules:
        unlink_games(write.league)
    if not _one_final(write.league.pk):
        return
    regional = write.league.final_periods.filter(heat_region__gt=0)
    by_default = Game.objects.filter(period__in=regional, heat_region=None)
    # A venue may have moved to another region.
    moved = by_default.exclude(event__venue__region=F("period__heat_region"), event__venue__region__isnull=False)
    games = [*_finals(write.league).filter(period=None).select_related("event"), *moved.select_related("event")]
    for series, heats in _by_heat(write.league, games):
        for period, own in heats.items():
            rows = series.rows_of([series.heat(area) for area in own], period)
            for row, played in zip(rows, own.values(), strict=True):
                Game.objects.filter(pk__in=[game.pk for game in played]).update(period=row)
                for game in played:
                    game.period_id = None
    if homeless := [game.pk for game in games if game.period_id]:
        Game.objects.filter(pk__in=homeless).update(period=None)


def mislinked_games(league: League) -> int:
    """How many finals' games are linked to a heat other than the one that they were entered for."""
    games = list(_finals(league).exclude(period=None).select_related("event", "period").defer("period__rules"))
    return len(games) - sum(
        bool(game.period and (game.period.final, game.period.end, game.period.area) == (series.key, period.end, area))
        for series, heats in _by_heat(league, games)
        for period, own in heats.items()
        for area, played in own.items()
        for game in played
    )


def _finals(league: League | int) -> QuerySet[Game]:
    return Game.objects.filter(league=league, final__gt="")


_one_final = prepared(lambda league: _finals(league).order_by().values_list("pk")[:1])


def _by_heat(league: League, games: list[Game]) -> Iterator[tuple[Series, dict[Period, dict[Area, list[Game]]]]]:
    """Without those that belong to none, as where the rules have dropped their final."""
    for key in sorted({game.final for game in games}):
        with suppress(Refused):
            series = Series(league, key)
            heats: dict[Period, dict[Area, list[Game]]] = defaultdict(lambda: defaultdict(list))
            for game in (game for game in games if game.final == key):
                period = series.played_for(game.event.date, game.final_period)
                if period and (area := series.area_of(game, period)) is not None:
                    heats[period][area].append(game)
            yield series, heats
