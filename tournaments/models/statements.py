from decimal import Decimal
from typing import Any

from django.core.validators import DecimalValidator, MaxValueValidator, MinValueValidator
from django.db import models

from league.core.fixed_point import FigureField
from league.models import Host, League, Venue

LARGEST_FEE = 1_000_000


def _fee(**more: Any) -> FigureField:
    limits: list[Any] = [MinValueValidator(0), MaxValueValidator(LARGEST_FEE), DecimalValidator(None, 2)]
    return FigureField(default=0, validators=limits, **more)


class _Rate(models.Model):
    league = models.ForeignKey(League, models.CASCADE, related_name="%(class)ss")
    start = models.DateField("first day", null=True, blank=True, help_text="Blank for “from the start”.")

    class Meta:
        abstract = True

    @property
    def since(self) -> str:
        return f"from {self.start or 'the start'}"


class VenueRate(_Rate):
    """What a venue pays, from one day until its next rates begin. Its first rates also cover its past."""

    venue = models.ForeignKey(Venue, models.CASCADE, related_name="rates")
    fee_per_night = _fee()
    fee_per_player = _fee()

    class Meta:
        verbose_name = "venue fee"

    def __str__(self) -> str:
        return f"{self.venue}'s fees {self.since}"


class HostRate(_Rate):
    """What a host is paid for a night. One that names no host is for those who have no rate of their own."""

    host = models.ForeignKey(
        Host, models.CASCADE, null=True, blank=True, related_name="rates", help_text="Blank for every host."
    )
    pay_per_night = _fee()

    def __str__(self) -> str:
        return f"{self.host or 'Every host'}'s pay {self.since}"


class Statement(models.Model):
    """One month of what a venue owes, or a host is owed. Once it is issued, only `paid_on` changes."""

    league = models.ForeignKey(League, models.CASCADE, related_name="statements")
    venue = models.ForeignKey(Venue, models.RESTRICT, null=True, related_name="statements")
    host = models.ForeignKey(Host, models.RESTRICT, null=True, related_name="statements")
    # The venues' statements and the hosts' are each numbered from 1.
    number = models.PositiveIntegerField()
    # Its first day.
    month = models.DateField()
    issued_on = models.DateField()
    name = models.TextField()
    # The venue's contact and address, a line each.
    addressed_to = models.TextField(blank=True)
    currency = models.CharField(max_length=4, blank=True)
    # The fields of each `Line`, and of the `Turnout` of each of the last twelve months.
    lines = models.JSONField(default=list)
    attendance = models.JSONField(default=list)
    amount = FigureField(default=Decimal(0))
    paid_on = models.DateField(null=True)

    class Meta:
        ordering = ["-month", "number"]
        constraints = [
            models.UniqueConstraint(
                fields=["league", "number"], condition=models.Q(host=None), name="one_venue_statement_per_number"
            ),
            models.UniqueConstraint(
                fields=["league", "number"], condition=models.Q(venue=None), name="one_host_statement_per_number"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.title}: {self.name}, {self.month:%B %Y}"

    @property
    def title(self) -> str:
        return f"{'Pay statement' if self.host_id else 'Statement'} {self.number}"
