"""Who has won what from a pool, and marking it paid.

A payment records what was handed over. If a late result then changes the payout, the difference is owed again.
"""

import datetime
import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from league.changes.writing import Write, snapshot
from league.core.database.bulk import batches
from league.core.date_ranges import DateRange
from league.core.errors import Refused
from league.core.fixed_point import from_units
from league.models import League, Player
from league.models.areas import Area
from league.roster.areas import Areas
from league.rules.engine.pools import Pool
from points.finals.pools.accounts import Account, Books, accounts_on, last_settled_day
from points.finals.pools.periods import PoolCalendar, PoolPeriod, pool_names
from points.finals.qualifying.inputs import survivors
from points.models import Payment


@dataclass
class Winning:
    """What one player has from one payout in one race."""

    payout: str
    # The payout's name, numbered if an earlier one has the same.
    label: str
    heat: str
    area: Area
    race: str
    place: int
    player: Player
    amount: Decimal = Decimal(0)
    item: str = ""
    # Until it is frozen, a board's payout is only as things stand, and can't be marked paid.
    settled: bool = True
    payments: list[Payment] = field(default_factory=list)

    @property
    def is_won(self) -> bool:
        """False for one that was paid and has since gone to someone else."""
        return bool(self.amount or self.item)

    @property
    def paid(self) -> Decimal:
        return sum((payment.amount for payment in self.payments), Decimal(0))

    @property
    def owed(self) -> Decimal:
        return self.amount - self.paid

    @property
    def overpaid(self) -> Decimal:
        return max(Decimal(0), -self.owed)

    @property
    def paid_on(self) -> datetime.date | None:
        """None until it is paid in full."""
        if self.payments and not self.owed and self.payments[-1].item == self.item:
            return self.payments[-1].paid_on
        return None

    @property
    def token(self) -> str:
        """Names it in a form. It changes with what is owed, so that a page that is out of date pays nothing."""
        state = (self.label, self.area, self.player.pk, self.place, f"{self.owed:.6f}", self.item, len(self.payments))
        return hashlib.blake2b(repr(state).encode(), digest_size=8).hexdigest()


def _labels(pool: Pool) -> Iterator[str]:
    names = [payout.name for payout in pool.payouts]
    for row, name in enumerate(names):
        yield f"{name} ({names[: row + 1].count(name)})" if name in names[:row] else name


def winnings(league: League, key: str, day: datetime.date | None = None) -> list[Winning]:
    """Those of the period that holds a day, then any that were paid and are no longer won."""
    within = PoolCalendar(league, key).holding(day or league.today())
    return _winnings(league, within, accounts_on(league, key, within.period.end))


def winnings_by_period(league: League, key: str, dates: DateRange) -> Iterator[tuple[list[Account], list[Winning]]]:
    """For each period that has one of the days, oldest first, as far as the league's records go."""
    every = Books(league, key).through(dates.end or datetime.date.max)
    for period, own in groupby(every, lambda account: account.within.period):
        if period.end >= (dates.start or period.end):
            accounts = list(own)
            yield accounts, _winnings(league, accounts[0].within, accounts)


class UnpaidPeriod(NamedTuple):
    """What is owed from one period of one pool."""

    within: PoolPeriod
    payouts: int
    amount: Decimal


def unpaid_periods(league: League) -> Iterator[UnpaidPeriod]:
    for key in pool_names(league) if league.rule_sets.exists() else ():
        for accounts, found in winnings_by_period(league, key, DateRange(None, last_settled_day(league, key))):
            if owed := [one.owed for one in found if one.settled and one.is_won and not one.paid_on and one.owed >= 0]:
                yield UnpaidPeriod(accounts[0].within, len(owed), sum(owed, Decimal(0)))


def _winnings(league: League, within: PoolPeriod, accounts: Sequence[Account]) -> list[Winning]:
    payments = list(league.payments.filter(pool=within.pool.key, period_day__range=within.period))
    now = survivors(payment.player_id for payment in payments)
    players = _players(accounts, now.values())
    labels = list(_labels(within.pool))
    found: list[Winning] = []
    # One player can have two alike: from two finals of one period, or after a merge.
    alike: dict[tuple[str, Area, int], list[Winning]] = defaultdict(list)
    for account in accounts:
        for race in account.races:
            about = (race.payout.name, labels[race.row], account.heat, race.area, race.name)
            for prize in sorted(race.prizes, key=lambda one: (one.place, players[one.player].name.casefold())):
                won = (prize.place, players[prize.player], from_units(prize.amount), prize.item, race.settled)
                found.append(Winning(*about, *won))
                same = alike[labels[race.row], race.area, prize.player]
                found[-1].label += f" #{len(same) + 1}" * bool(same)
                same.append(found[-1])
    by_identity = {(one.label, one.area, one.player.pk): one for one in found}
    areas = Areas(league) if payments else None
    for payment in payments:
        player = players[now[payment.player_id]]
        identity = (payment.payout, payment.area, player.pk)
        if areas and identity not in by_identity:
            heat, race_name = areas.name(areas.holding(payment.area, within.per) or Area()), areas.name(payment.area)
            found.append(Winning(payment.payout, payment.payout, heat, payment.area, race_name, payment.place, player))
            by_identity[identity] = found[-1]
        by_identity[identity].payments.append(payment)
    return found


def _players(accounts: Sequence[Account], others: Collection[int]) -> dict[int, Player]:
    ids = {prize.player for account in accounts for race in account.races for prize in race.prizes} | {*others}
    return {player.pk: player for batch in batches(ids) for player in Player.objects.filter(pk__in=batch)}


def mark_paid(
    write: Write, key: str, day: datetime.date, tokens: Collection[str], paid_on: datetime.date, paid_by: str
) -> list[Payment]:
    """Record that what is owed on these payouts of the period that holds a day was handed over."""
    period = PoolCalendar(write.league, key).holding(day).period
    owed = {one.token: one for one in winnings(write.league, key, day) if one.settled and not one.paid_on}
    if not tokens:
        raise Refused("Tick the payouts that were paid.")
    if not owed.keys() >= set(tokens):
        raise Refused("A payout was paid or changed after this page was opened, so none was marked. Check them again.")
    payments = []
    for one in (one for token, one in owed.items() if token in tokens):
        payment = Payment(league=write.league, pool=key, payout=one.label, player=one.player, place=one.place)
        payment.period_day, payment.area = period.start + (period.end - period.start) / 2, one.area
        payment.amount, payment.item, payment.paid_on, payment.paid_by = one.owed, one.item, paid_on, paid_by
        payment.save()
        write.log("paid", payment, after=snapshot(payment))
        payments.append(payment)
    return payments


def take_back(write: Write, payment: int) -> None:
    """Undo a payment that was marked by mistake."""
    found = write.league.payments.filter(pk=payment).first()
    if found is None:
        raise Refused("This payment has already been taken back.")
    write.log("removed", found, snapshot(found))
    found.delete()
