"""Storing the boards' payouts of a period that is being closed."""

from league.core.fixed_point import from_units
from points.engine.periods import Period
from points.finals.pools.accounts import accounts_on
from points.finals.series import Series
from points.models import FrozenPayout, FrozenPool


def freeze_payouts(series: Series, period: Period) -> None:
    """Call it in the write that closes the period, while its record is still open."""
    keys = [key for key, pool in series.rules(period).pools.items() if pool.final == series.key]
    for account in [account for key in keys for account in accounts_on(series.league, key, period.end)]:
        frozen = FrozenPool(period=series.row(period), pool=account.within.pool.key)
        frozen.area, frozen.set_aside = account.area, from_units(account.set_aside)
        frozen.save()
        payouts = []
        for race in account.races:
            for place, player, amount, item in race.prizes if race.payout.board else ():
                payout = FrozenPayout(frozen_pool=frozen, row=race.row, place=place, player_id=player, item=item)
                payout.area, payout.amount = race.area, from_units(amount)
                payouts.append(payout)
        FrozenPayout.objects.bulk_create(payouts)
