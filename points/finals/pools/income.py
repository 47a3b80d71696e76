"""From the database to the engine: what games and entries put into a pool."""

import datetime
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from django.db.models import BigIntegerField, Count, Q, Sum
from django.db.models.functions import Cast

from league.core.errors import Refused
from league.core.fixed_point import from_units, to_units
from league.models import League
from league.models.areas import Area
from league.rules.engine.formulas.compiler import FormulaError
from league.rules.engine.pools import GameTotals
from league.rules.engine.rules import Rulebook
from points.finals.pools.periods import PoolPeriod
from tournaments.models import Finish, Game


class PlayedGame(NamedTuple):
    date: datetime.date
    # Its venue night.
    area: Area
    kind: str
    # None for a final, which gives nothing.
    totals: GameTotals | None


def played_games(league: League, book: Rulebook, last: datetime.date) -> Iterator[PlayedGame]:
    """Every game on the boards up to a day, oldest first."""
    games = Game.objects.scoring().filter(league=league, event__date__lte=last)
    at_list_price = Q(spent=None)
    sums = (
        Finish.objects.filter(game__in=games)
        .values_list("game")
        .annotate(
            typed=Cast(Sum("spent"), BigIntegerField()),
            buy_ins=Count("pk", filter=at_list_price),
            priced_rebuys=Sum("rebuys", filter=at_list_price, default=0),
            priced_addons=Sum("addons", filter=at_list_price, default=0),
            all_rebuys=Sum("rebuys"),
            all_addons=Sum("addons"),
        )
    )
    bought = {game: figures for game, *figures in sums}
    columns = ("pk", "event__date", "event__venue", "event__weekday", "kind", "final", "players", "buy_in")
    rows = games.order_by("event__date").values_list(*columns)
    for pk, day, venue, weekday, key, final, players, own_buy_in in rows:
        totals = None
        if not final and pk in bought and (kind := book.on(day).kinds.get(key)):
            typed, buy_ins, priced_rebuys, priced_addons, rebuys, addons = bought[pk]
            buy_in = kind.buy_in if own_buy_in is None else own_buy_in
            rebuy, addon = (buy_in if price is None else price for price in (kind.rebuy, kind.addon))
            pot = from_units(typed or 0) + buy_ins * buy_in + priced_rebuys * rebuy + priced_addons * addon
            totals = GameTotals(players, buy_in, pot, rebuys, addons)
        yield PlayedGame(day, Area(venue=venue, weekday=day.weekday() if weekday is None else weekday), key, totals)


def part_of(game: PlayedGame, within: PoolPeriod) -> int:
    """In units. It follows the rules of the game's day, unless those were rewritten after its period was closed."""
    book, key = within.series.book, within.pool.key
    rewritten = within.closed and book.on(within.period.end).pools.get(key) != within.pool
    pool = within.pool if rewritten else book.on(game.date).pools.get(key)
    try:
        return to_units(pool.part_of(game.kind, game.totals) if pool and game.totals else Decimal(0))
    except FormulaError as error:
        raise Refused(f"A game of {game.date} can't give to the pool “{key}”: {error}") from None
