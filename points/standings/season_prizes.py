"""What pools and finals have paid. It is on the ledger and in `season_prizes`, and puts nobody on a board."""

import datetime
from collections import Counter
from typing import NamedTuple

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
    whose = {"player": player} if player else {}
    found = []
    for one in dates.limit(LedgerPayout.objects.filter(league=league, **whose)).select_related("venue").order_by("pk"):
        reason = line_reason("payout", one.pool, one.payout, one.place, one.item)
        where = Area(one.region_id, one.venue_id, one.weekday)
        found.append(SeasonPrize(one.player_id, one.date, where, one.amount, reason, one.venue))
    finals = dates.limit(Game.objects.finished().filter(league=league, final__gt=""), "event__date")
    typed = Finish.objects.filter(game__in=finals, guest=False, disqualified=False, player__guest=False, **whose)
    for finish in typed.exclude(prize=0).select_related("game__event__venue").order_by("pk"):
        game = finish.game
        final = rulebook(league).on(game.event.date).finals.get(game.final)
        reason = line_reason("final_prize", final.name if final else title(game.final))
        event, amount = game.event, to_units(finish.prize)
        found.append(SeasonPrize(finish.player_id, event.date, WHOLE_LEAGUE, amount, reason, event.venue, game))
    if found and area != WHOLE_LEAGUE:
        areas = Areas(league)
        return [prize for prize in found if areas.holds(area, prize.area)]
    return found


def prize_totals(league: League, dates: DateRange, area: Area = WHOLE_LEAGUE) -> dict[int, int]:
    """Each winner's `season_prizes`, in units."""
    totals: Counter[int] = Counter()
    for prize in season_prizes(league, dates, area):
        totals[prize.player] += prize.amount
    return dict(totals)
