"""Pools and payouts as tables, for a file or a terminal."""

import datetime
from collections.abc import Iterable, Iterator

from league.core.date_ranges import DateRange
from league.core.errors import Refused
from league.core.fixed_point import from_units
from league.core.tabular import Cell
from league.models import League
from points.finals.pools.accounts import Account, accounts_on
from points.finals.pools.payments import Winning, winnings_by_period
from points.finals.pools.periods import PoolCalendar, pool_names

FIGURES = ("carried_in", "added", "from_games", "by_hand", "prizes", "carried_out")
POOL_COLUMNS = ("pool", "heat", "from", "to", *FIGURES)
PAYOUT_COLUMNS = ("payout", "heat", "race", "place", "player", "number", "amount", "item", "paid")


def every_account_on(league: League, day: datetime.date) -> list[Account]:
    """Of the pools that have a period on a day. Raises `Refused` if there are pools and none has."""
    running, problems = [], []
    for key in pool_names(league):
        try:
            running.append(PoolCalendar(league, key).holding(day).pool.key)
        except Refused as refusal:
            problems += refusal.problems
    if problems and not running:
        raise Refused(*dict.fromkeys(problems))
    return [account for key in running for account in accounts_on(league, key, day)]


def pool_rows(accounts: Iterable[Account]) -> Iterator[list[Cell]]:
    for one in accounts:
        figures = (from_units(getattr(one.balance, name)) for name in FIGURES)
        yield [one.within.pool.key, one.heat, *one.within.period, *figures]


def payout_rows(winnings: Iterable[Winning]) -> Iterator[list[Cell]]:
    for one in winnings:
        if one.is_won:
            who = (one.player.name, one.player.number)
            yield [one.payout, one.heat, one.race, one.place, *who, one.amount, one.item, one.paid_on]


def accounts_in(league: League, dates: DateRange) -> Iterator[Account]:
    """Every pool's, for each period that has one of the days."""
    for key in pool_names(league):
        for accounts, _ in winnings_by_period(league, key, dates):
            yield from accounts


def dated_payout_rows(league: League, dates: DateRange) -> Iterator[list[Cell]]:
    """As `payout_rows`, after the pool and its period's days, and with who paid at the end."""
    for key in pool_names(league):
        for accounts, found in winnings_by_period(league, key, dates):
            for one in found:
                paid_by = one.payments[-1].paid_by if one.paid_on else ""
                yield from ([key, *accounts[0].within.period, *row, paid_by] for row in payout_rows([one]))
