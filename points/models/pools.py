"""Pools. Their money is worked out from the games and entries; what was frozen, and what was paid, is stored.

As with finals, rows keep pointing at a player who is later merged away, and are read through `merged_into`.
"""

from django.db import models

from league.core.fixed_point import FigureField
from league.models import League, Player, Region, Venue
from league.models.areas import InArea
from points.models.finals import FinalPeriod


class FrozenPool(InArea):
    """The boards' part of one heat's pool, as it stood when its period was closed."""

    period = models.ForeignKey(FinalPeriod, models.CASCADE, related_name="pools")
    pool = models.CharField(max_length=60)
    # The fixed amounts of the boards' races, won or not.
    set_aside = FigureField()

    def __str__(self) -> str:
        return f"{self.pool} in {self.period}"


class FrozenPayout(InArea):
    """One prize from a board. Its area is its race's, and ids keep the order."""

    frozen_pool = models.ForeignKey(FrozenPool, models.CASCADE, related_name="payouts")
    # Among the payouts of the rules that the period was closed under, from 0.
    row = models.PositiveIntegerField()
    place = models.PositiveIntegerField()
    player = models.ForeignKey(Player, models.RESTRICT, related_name="+")
    amount = FigureField()
    item = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.player} from {self.frozen_pool}"


class Payment(InArea):
    """A payout, or what was left of one, marked as paid. It outlasts a reopening. Its area is its race's."""

    league = models.ForeignKey(League, models.CASCADE, related_name="payments")
    pool = models.CharField(max_length=60)
    # The middle day of the period, which stays inside it when a season's dates are moved.
    period_day = models.DateField()
    payout = models.TextField()
    player = models.ForeignKey(Player, models.RESTRICT, related_name="+")
    place = models.PositiveIntegerField()
    # Below 0 for money that was handed back.
    amount = FigureField()
    item = models.TextField(blank=True)
    paid_on = models.DateField()
    paid_by = models.CharField(max_length=150)

    class Meta:
        verbose_name = "payout"
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.payout}: {self.player}"


class LedgerPayout(models.Model):
    """A payout that is frozen, or whose final is played. Like a score it is disposable, and its links are loose."""

    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    player = models.ForeignKey(Player, models.DO_NOTHING, db_constraint=False, related_name="+")
    region = models.ForeignKey(Region, models.DO_NOTHING, db_constraint=False, null=True, related_name="+")
    venue = models.ForeignKey(Venue, models.DO_NOTHING, db_constraint=False, null=True, related_name="+")
    weekday = models.PositiveSmallIntegerField(null=True)
    date = models.DateField()
    # The names of the pool and of its payout.
    pool = models.TextField()
    payout = models.TextField()
    place = models.PositiveIntegerField()
    # In units.
    amount = models.BigIntegerField()
    item = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.payout} on {self.date}"
