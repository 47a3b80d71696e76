"""Prize pools in words, and the links to them. With money hidden, the public sees none of it."""

import datetime
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from league.core.errors import Refused
from league.core.fixed_point import exact, from_units, money
from league.core.phrases import listed, ordinal
from league.rules.engine.pools import Payout, Pool
from league.rules.engine.rules import Rules
from points.engine.periods import Period
from points.finals.pools.accounts import accounts_on
from points.site.presenters.formatting import limit_in_words
from points.site.presenters.rule_descriptions import formula_text
from points.site.requests.league_request import LeagueRequest, query_string

_EACH = {"league": "", "region": " in each region", "venue": " at each venue", "night": " on each venue night"}
_VARIABLES = {
    "players": "the size of the field",
    "buy_in": "the buy-in",
    "pot": "all that everyone paid",
    "rebuys": "the game's rebuys",
    "addons": "the game's add-ons",
}


class PoolLink(NamedTuple):
    name: str
    address: str
    period: Period
    money: Decimal


def pool_links(request: LeagueRequest, day: datetime.date, final: str = "") -> list[PoolLink]:
    """Of the pools that are running on a day: all of them, or one final's."""
    links = []
    for key, pool in request.book.on(day).pools.items() if request.privacy.shows_money else ():
        with suppress(Refused):
            if final in ("", pool.final) and (accounts := accounts_on(request.league, key, day)):
                period, total = accounts[0].within.period, sum(account.balance.money for account in accounts)
                address = request.url("pool", key) + query_string({"period": period.end})
                links.append(PoolLink(pool.name, address, period, from_units(total)))
    return links


def pools_in_words(request: LeagueRequest, rules: Rules) -> list[tuple[Pool, list[str], list[tuple[str, str]]]]:
    currency = request.league.currency
    return [
        (
            pool,
            list(_pool_in_words(pool, rules, currency)),
            [(payout.name, " ".join(_payout_in_words(payout, pool, rules, currency))) for payout in pool.payouts],
        )
        for pool in (rules.pools.values() if request.privacy.shows_money else ())
    ]


def _pool_in_words(pool: Pool, rules: Rules, currency: str) -> Iterator[str]:
    final = rules.finals[pool.final]
    yield f"There is a pool{_EACH[final.per]} for each period of the {final.name}."
    games = "game" if pool.kinds is None else f"{listed((rules.kinds[k].name.lower() for k in pool.kinds), 'or')} game"
    source = "which comes off the night's prizes" if pool.from_pot else "which doesn't come off the night's prizes"
    if pool.per_game.names and pool.kinds != ():
        meanings = listed(f"“{name}” is {_VARIABLES[name]}" for name in pool.per_game.names)
        yield f"Each {games} puts in {formula_text(pool.per_game)}, {source}. Here {meanings}."
    elif pool.kinds != () and (part := pool.per_game({})) > 0:
        yield f"Each {games} puts in {money(part, currency)}, {source}."
    if pool.added:
        yield f"The league or a sponsor adds {money(pool.added, currency)} in each period that has a game."
    if any(payout.share is not None for payout in pool.payouts):
        yield "Fixed prizes are set aside first, and the shares are of what is left."
        if pool.rounding > Decimal("0.01"):
            yield f"Shares are rounded down to {money(pool.rounding, currency)}, and first place takes the difference."
    yield "Tied players split the prizes of the places that they cover."
    yield "Guests, and players who are disqualified or suspended on the day of the final, are skipped."
    yield "Whatever is not paid out goes on to the next period."


def _payout_in_words(payout: Payout, pool: Pool, rules: Rules, currency: str) -> Iterator[str]:
    if payout.final:
        yield f"By the result of the {rules.finals[payout.final].name}."
    else:
        yield f"By the {rules.boards[payout.board].name} board{_EACH[payout.per]}."
    for limit in payout.limits:
        yield f"Only where this holds: {limit_in_words(limit, rules)}."
    if not payout.only_if:
        yield "It is switched off."
    if payout.amounts:
        yield f"{_by_place([money(amount, currency) for amount in payout.amounts])}."
    if payout.share is not None:
        split = _by_place([f"{exact(percent)}%" for percent in payout.percent])
        per = rules.finals[payout.final].per if payout.final else payout.per
        evenly = ", divided evenly among the races" * (per not in ("league", rules.finals[pool.final].per))
        yield f"A share of {exact(payout.share)}%{evenly}: {split}."
    yield from (f"{ordinal(place)} wins: {item}." for place, item in enumerate(payout.items, 1))


def _by_place(prizes: list[str]) -> str:
    return listed(f"{prize} for {ordinal(place)}" for place, prize in enumerate(prizes, 1))
