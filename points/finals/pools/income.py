"""From the database to the engine: what games and entries put into a pool."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from django.db.models import BigIntegerField, Count, Q, Sum
from django.db.models.functions import Cast

from league.changes.writing import is_writing
from league.core.errors import Refused
from league.core.fixed_point import from_units, to_units
from league.core.revision_cache import RevisionCache
from league.models import League
from league.models.areas import Area
from league.rules.engine.formulas.compiler import FormulaError
from league.rules.engine.pools import GameTotals
from league.rules.engine.rulebook import Rulebook
from points.engine.periods import Period
from points.finals.pools.periods import PoolPeriod
from tournaments.models import Finish, Game


class PlayedGame(NamedTuple):
    date: datetime.date
    # Its venue night.
    area: Area
    kind: str
    # None for a final, which gives nothing.
    totals: GameTotals | None


# Sized in venue nights.
_sums: RevisionCache[dict[Area, int]] = RevisionCache(30_000)


def from_games_by_night(league: League, periods: Sequence[PoolPeriod]) -> Iterator[Mapping[Area, int]]:
    """For each period, in units. Its games are added up again only after one of its events has changed."""
    for within in periods:
        events = league.events.filter(date__range=within.period)
        sums = (Sum(column) for column in ("revision", "venue", "weekday"))
        version = within.closed, events.aggregate(Count("id"), Count("weekday"), *sums)
        key = league.rules_stamp, within.pool.key, within.period
        if (found := _sums.get(key, version)) is None:
            found = defaultdict(int)
            for game in _played_games(league, within.series.book, within.period):
                found[game.area] += part_of(game, within)
            if not is_writing():
                _sums.put(key, version, found, 1 + len(found))
        yield found


def _played_games(league: League, book: Rulebook, period: Period) -> Iterator[PlayedGame]:
    games = Game.objects.scoring().filter(event__league=league, event__date__range=period)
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
