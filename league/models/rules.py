"""Promotions, and the date of a league's first rules. The dated rules themselves are in `league.rules.models`."""

import calendar
import datetime
from collections.abc import Iterable
from decimal import Decimal

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from league.core.fixed_point import FigureField, exact
from league.core.phrases import listed
from league.models.constraints import runs_forward
from league.models.leagues import League
from league.models.venues import Venue

FROM_THE_START = datetime.date.min
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


def weekdays_as_text(days: Iterable[int]) -> str:
    return " ".join(WEEKDAYS[day] for day in sorted(set(days)))


class Promotion(models.Model):
    league = models.ForeignKey(League, models.CASCADE, related_name="promotions")
    name = models.CharField(max_length=100, blank=True)
    start = models.DateField("first day")
    end = models.DateField("last day")
    venue = models.ForeignKey(
        Venue, models.RESTRICT, null=True, blank=True, related_name="promotions", help_text="Blank for all venues."
    )
    points = FigureField(
        "points times",
        null=True,
        blank=True,
        validators=[MinValueValidator(Decimal(0)), MaxValueValidator(Decimal(1000))],
        help_text="Multiplies the points for playing and for the place. 2 is a double-point day.",
    )
    wins = models.PositiveSmallIntegerField(
        "wins times",
        null=True,
        blank=True,
        validators=[MaxValueValidator(1000)],
        help_text="Multiplies the wins of a game played to its end.",
    )
    # Such as "wed sat". Blank for every day.
    weekdays = models.CharField("only on", max_length=27, blank=True, default="")

    class Meta:
        app_label = "points"
        ordering = ["-start", "pk"]
        constraints = [
            runs_forward("promotion_runs_forward"),
            models.CheckConstraint(
                condition=models.Q(points__isnull=False) | models.Q(wins__isnull=False),
                name="promotion_multiplies_something",
                violation_error_message="Give a multiplier for points, for wins or for both.",
            ),
        ]

    def __str__(self) -> str:
        days = str(self.start) if self.start == self.end else f"{self.start} to {self.end}"
        return f"{self.name or self.offer}, {days}" + (f", on {self.days_in_words}" if self.weekdays else "")

    @property
    def weekday_numbers(self) -> tuple[int, ...]:
        return tuple(map(WEEKDAYS.index, self.weekdays.split()))

    @property
    def days_in_words(self) -> str:
        return listed(f"{calendar.day_name[day]}s" for day in self.weekday_numbers)

    @property
    def offer(self) -> str:
        factors = (("points", self.points), ("wins", self.wins))
        return ", ".join(f"{what} × {exact(factor)}" for what, factor in factors if factor is not None).capitalize()
