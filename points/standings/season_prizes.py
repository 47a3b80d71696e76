"""What pools and finals have paid. It is on the ledger and in `season_prizes`, and puts nobody on a board."""

import datetime
from collections import Counter
from typing import Any, NamedTuple

from django.db.models import QuerySet

from league.core.database.prepared import prepared
from league.core.date_ranges import DateRange
from league.core.fixed_point import to_units
from league.models import League, Player, Venue
from league.models.areas import WHOLE_LEAGUE, Area
from league.roster.areas import Areas
from league.rules.engine.keys import title
from league.rules.engine.reasons import line_reason
from league.rules.versions import rulebook
from points.models import LedgerPayout
from tournaments.models import Finish, Game


class SeasonPrize(NamedTuple):
    player: int
    date: datetime.date
    # Of the race or the heat, wherever its final was played.
    area: Area
    # In units.
    amount: int
    reason: str
    venue: Venue | None
    # The final that it was typed on.
    game: Game | None = None


def season_prizes(
    league: League, dates: DateRange, area: Area = WHOLE_LEAGUE, player: Player | None = None
) -> list[SeasonPrize]:
    """Those of the races and finals inside an area."""
    owner = ("player", player.pk) if player else ("league", league.pk)
    if not _any_prize(owner[1], owner[0], dates):
        return []
    whose = {"player": player} if player else {}
    found = []
    for one in dates.limit(LedgerPayout.objects.filter(league=league, **whose)).select_related("venue").order_by("pk"):
        reason = line_reason("payout", one.pool, one.payout, one.place, one.item)
        where = Area(one.region_id, one.venue_id, one.weekday)
        found.append(SeasonPrize(one.player_id, one.date, where, one.amount, reason, one.venue))
    finals = dates.limit(Game.objects.finished().filter(league=league, final__gt=""), "event__date")
    typed = Finish.objects.filter(game__in=finals, guest=False, disqualified=False, player__guest=False, **whose)
    finishes = list(typed.exclude(prize=0).select_related("game__event__venue").order_by("pk"))
    if not (found or finishes):
        return []
    areas = Areas(league)
    for finish in finishes:
        game = finish.game
        final = rulebook(league).on(game.final_period or game.event.date).finals.get(game.final)
        reason = line_reason("final_prize", final.name if final else title(game.final))
        event, amount = game.event, to_units(finish.prize)
        named = Area(venue=event.venue_id, weekday=event.night_weekday) if game.area == WHOLE_LEAGUE else game.area
        heat = areas.holding(named, final.per if final else "league") or named
        found.append(SeasonPrize(finish.player_id, event.date, heat, amount, reason, event.venue, game))
    return [prize for prize in found if areas.holds(area, prize.area)]


@prepared
def _any_prize(pk: int, owner: str, dates: DateRange) -> QuerySet[Any, Any]:
    """A quick look, for a player or a league, as most have none."""
    payouts = dates.limit(LedgerPayout.objects.filter(**{owner: pk})).order_by().values_list("pk")
    finals = Finish.objects.filter(game__final__gt="", **{"player" if owner == "player" else "game__league": pk})
    return payouts.union(dates.limit(finals.exclude(prize=0), "game__event__date").values_list("pk"), all=True)[:1]


def prize_totals(league: League, dates: DateRange, area: Area = WHOLE_LEAGUE) -> dict[int, int]:
    """Each winner's `season_prizes`, in units."""
    totals: Counter[int] = Counter()
    for prize in season_prizes(league, dates, area):
        totals[prize.player] += prize.amount
    return dict(totals)
