"""Past finals and their champions."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from league.core.database.bulk import batches
from league.models import League, Player, Venue
from league.models.areas import Area
from points.engine.periods import Period
from points.finals.keys import heat_lookups, split_key
from points.finals.periods import final_names
from points.finals.series import Series
from points.models import FrozenPlace
from tournaments.models import Finish, Game


@dataclass(frozen=True)
class PastFinal:
    key: str
    name: str
    period: Period
    closed: bool
    # When and where it was played or, until a result is in, is to be.
    held_on: datetime.date | None
    venue: Venue | None
    # The games marked as this final, in the order played. The last decides it.
    games: Sequence[Game]
    # More than one if they tied, and none until a result is in.
    champions: Sequence[Player]
    # Blank for a league-wide final. For a heat, `key` is the heat's.
    heat: str = ""

    @property
    def final_key(self) -> str:
        return split_key(self.key)[0]


def past_finals(league: League, key: str | None = None) -> list[PastFinal]:
    """Newest first: each final or heat that was played, and each closed one in which anyone earned a seat."""
    seated = FrozenPlace.objects.filter(part=FrozenPlace.Part.SEATS, period=OuterRef("pk"))
    with_seats = league.final_periods.filter(Exists(seated)).defer("rules")
    found = []
    for own_key in final_names(league) if key is None else [key]:
        series = Series(league, own_key)
        rows = with_seats.filter(**heat_lookups(own_key) if series.is_heat else {"final": own_key})
        heats: dict[tuple[Period, Area | None], list[Game]] = {(row.period, row.area): [] for row in rows}
        for heat_key, games in series.games_by_heat().items():
            if finished := [game for game in games if game.status == Game.Status.FINISHED]:
                heats[heat_key] = finished
        winners = _winners(games[-1] for games in heats.values() if games)
        for (period, area), own in heats.items():
            if area is not None and (area == series.area or not series.is_heat):
                heat = series if area == series.area else series.heat(area)
                found.append(_past_final(heat, period, own, winners[own[-1].pk if own else 0]))
    found.sort(key=lambda final: (final.final_key, final.heat.casefold()) if final.heat else ("", ""))
    return sorted(found, key=lambda final: final.period.end, reverse=True)


def _winners(games: Iterable[Game]) -> dict[int, list[Player]]:
    winners = defaultdict(list)
    for batch in batches(games):
        for finish in Finish.objects.filter(game__in=batch, place=1).select_related("player").order_by("pk"):
            winners[finish.game_id].append(finish.player)
    return winners


def _past_final(series: Series, period: Period, games: list[Game], champions: list[Player]) -> PastFinal:
    row, closed = series.rows.get(period.end), period in series.closed
    held_on, venue = (row.held_on, row.venue) if row else (None, None)
    if games:
        held_on, venue = games[-1].event.date, games[-1].event.venue
    name = row.name if row and closed else series.name
    return PastFinal(series.key, name, period, closed, held_on, venue, games, champions, series.heat_name)
