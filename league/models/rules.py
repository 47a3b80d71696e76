"""The dated rule models. `league.rules.versions` writes them, always a whole version at a time.

They carry the label `points`, which names their tables, their migrations and their addresses in the admin.

A rule's settings are kept as the TOML that a rules file would hold: unlike JSON in PostgreSQL, it keeps the order
of keys and the digits of a decimal, and both change scores.
"""

import datetime
from decimal import Decimal

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from league.core.fixed_point import FigureField, exact
from league.models.leagues import League
from league.models.venues import Venue

FROM_THE_START = datetime.date.min


class RuleSet(models.Model):
    """One version of a league's rules, in force from its date until the next version's."""

    league = models.ForeignKey(League, models.CASCADE, related_name="rule_sets")
    start = models.DateField("in force from", default=FROM_THE_START)
    settings = models.TextField(blank=True)
    created_at = models.DateTimeField("saved", auto_now_add=True)

    class Meta:
        app_label = "points"
        verbose_name = "rules"
        verbose_name_plural = "rules"
        ordering = ["start"]
        constraints = [models.UniqueConstraint(fields=["league", "start"], name="one_rule_set_per_day")]

    def __str__(self) -> str:
        return "Rules from the start" if self.start == FROM_THE_START else f"Rules from {self.start}"


class Rule(models.Model):
    """One keyed section of the rules. Ids keep their order."""

    rule_set = models.ForeignKey(RuleSet, models.CASCADE, related_name="+")
    key = models.CharField(max_length=60)
    settings = models.TextField(blank=True)

    class Meta:
        app_label = "points"
        abstract = True
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.key


class GameKind(Rule):
    pass


class BountyRule(Rule):
    pass


class AwardRule(Rule):
    pass


class BoardRule(Rule):
    pass


class FinalRule(Rule):
    pass


class PointTier(models.Model):
    """The point table of one kind of game, from one size of field."""

    kind = models.ForeignKey(GameKind, models.CASCADE, related_name="tiers")
    from_players = models.PositiveIntegerField()
    settings = models.TextField(blank=True)

    class Meta:
        app_label = "points"
        ordering = ["from_players"]

    def __str__(self) -> str:
        return f"{self.kind} from {self.from_players} players"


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

    class Meta:
        app_label = "points"
        ordering = ["-start", "pk"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(end__gte=models.F("start")),
                name="promotion_runs_forward",
                violation_error_message="The last day is before the first.",
            ),
            models.CheckConstraint(
                condition=models.Q(points__isnull=False) | models.Q(wins__isnull=False),
                name="promotion_multiplies_something",
                violation_error_message="Give a multiplier for points, for wins or for both.",
            ),
        ]

    def __str__(self) -> str:
        days = str(self.start) if self.start == self.end else f"{self.start} to {self.end}"
        return f"{self.name or self.offer}, {days}"

    @property
    def offer(self) -> str:
        factors = (("points", self.points), ("wins", self.wins))
        return ", ".join(f"{what} × {exact(factor)}" for what, factor in factors if factor is not None).capitalize()
