"""From a pool's money to each player's prize. Money is in units."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import groupby, zip_longest
from typing import NamedTuple

from league.rules.engine.numbers import UNIT, units
from league.rules.engine.pools import Payout

_CENT = UNIT // 100


class Balance(NamedTuple):
    """One pool, in one heat, over one period."""

    carried_in: int = 0
    added: int = 0
    from_games: int = 0
    by_hand: int = 0
    prizes: int = 0

    @property
    def money(self) -> int:
        """Before prizes."""
        return self.carried_in + self.added + self.from_games + self.by_hand

    @property
    def carried_out(self) -> int:
        return self.money - self.prizes


class Finisher(NamedTuple):
    place: int
    player: int
    # False for someone who is skipped, so that those behind move up.
    eligible: bool = True


class Prize(NamedTuple):
    place: int
    player: int
    amount: int
    item: str = ""


def set_aside(payout: Payout, races: int) -> int:
    """The fixed amounts of a row's races, won yet or not."""
    return races * sum(map(units, payout.amounts))


def place_amounts(payout: Payout, races: int, left: int, rounding: Decimal) -> list[int]:
    """What each place wins in one of a row's races, when the fixed amounts of all rows leave `left` to be shared."""
    shared: list[int] = []
    if payout.share is not None:
        money, step = max(0, left) * Fraction(payout.share) / 100 / races, units(rounding)
        shared = [money * Fraction(percent) / 100 // step * step for percent in payout.percent]
        shared[0] += (money - sum(shared)) // _CENT * _CENT
    columns = zip_longest(map(units, payout.amounts), shared, [0] * payout.places, fillvalue=0)
    return list(map(sum, columns))


def award(amounts: Sequence[int], items: Sequence[str], finishers: Iterable[Finisher]) -> Iterator[Prize]:
    """`finishers` come best first, and are read only as far as the last paid place."""
    skipped = 0
    for place, group in groupby(finishers, lambda finisher: finisher.place):
        paid_place = max(1, place - skipped)
        if paid_place > len(amounts):
            return
        level = list(group)
        winners = [finisher.player for finisher in level if finisher.eligible]
        skipped += len(level) - len(winners)
        covered = slice(paid_place - 1, paid_place - 1 + len(winners))
        if winners:
            each, item = sum(amounts[covered]) // len(winners) // _CENT * _CENT, "; ".join(items[covered])
            yield from (Prize(paid_place, player, each, item) for player in winners if each or item)


def in_paying_order(placed: Iterable[Finisher], disqualified: int) -> Iterator[Finisher]:
    """A final's result, best first.

    The disqualified have no place on a sheet. So a place that nobody holds is taken to be theirs while any are left,
    and those behind move up. Any other belongs to a player who is not listed, and stays unpaid.
    """
    free, closed_up = 1, 0
    for place, group in groupby(sorted(placed), lambda finisher: finisher.place):
        level = list(group)
        closed_up = min(disqualified, closed_up + max(0, place - free))
        yield from (finisher._replace(place=max(place, free) - closed_up) for finisher in level)
        free = max(place, free) + len(level)
