"""Past finals and their champions."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from league.core.names import natural_order
from league.models import League, Player, Venue
from points.engine.periods import Period
from points.finals.series import Series, final_names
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


def past_finals(league: League, key: str | None = None) -> list[PastFinal]:
    """Newest first: each period whose final was played, and each closed one in which anyone earned a seat."""
    played = Game.objects.finished().filter(league=league).exclude(final="").select_related("event__venue")
    games = sorted(played, key=lambda game: (game.event.date, natural_order(game.label)))
    winners = defaultdict(list)
    for finish in Finish.objects.filter(game__in=[game.pk for game in games], place=1).select_related("player"):
        winners[finish.game_id].append(finish.player)
    seated = FrozenPlace.objects.filter(part=FrozenPlace.Part.SEATS, period=OuterRef("pk"))
    with_seats = set(league.final_periods.filter(Exists(seated)).values_list("pk", flat=True))
    found = []
    for own_key in final_names(league) if key is None else [key]:
        series = Series(league, own_key)
        by_period: dict[Period, list[Game]] = {p: [] for p, row in series.closed.items() if row.pk in with_seats}
        for game in games:
            if game.final == own_key and (period := series.played_for(game.event.date, game.final_period)):
                by_period.setdefault(period, []).append(game)
        for period, own in by_period.items():
            row, closed = series.rows.get(period.end), period in series.closed
            held_on, venue = (row.held_on, row.venue) if row else (None, None)
            if own:
                held_on, venue = own[-1].event.date, own[-1].event.venue
            name = row.name if row and closed else series.name
            found.append(
                PastFinal(own_key, name, period, closed, held_on, venue, own, winners[own[-1].pk if own else 0])
            )
    return sorted(found, key=lambda final: final.period.end, reverse=True)
