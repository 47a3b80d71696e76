"""Finals. A live list is worked out from the scores; only what people decided, and what was closed, is stored.

Rows keep pointing at a player who is later merged away, and are read through `merged_into`.
"""

from django.db import models

from league.core.fixed_point import FigureField
from league.models import League, Player, Season, Venue
from league.models.areas import InHeat
from points.engine import periods, seats


class FinalPeriod(InHeat):
    """One period of one final, or one heat of such a period. It is stored once closed, or decided about."""

    class State(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"
        # Open again, and left so by the daily closing.
        REOPENED = "reopened"

    league = models.ForeignKey(League, models.CASCADE, related_name="final_periods")
    final = models.CharField(max_length=60)
    name = models.TextField()
    start = models.DateField("first day")
    end = models.DateField("last day")
    state = models.CharField(max_length=10, choices=State.choices, default=State.OPEN)
    held_on = models.DateField("date of the final", null=True, blank=True)
    venue = models.ForeignKey(Venue, models.SET_NULL, null=True, blank=True, related_name="+")
    # For a heat: the period that it is part of, whose days, state and rules it shares.
    heat_of = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="heats")
    season = models.ForeignKey(Season, models.SET_NULL, null=True, blank=True, related_name="+")
    time = models.TimeField("start time", null=True, blank=True)
    seat_limit = models.PositiveIntegerField(null=True, blank=True)
    # So that the finals which it feeds no longer wait for its result.
    not_played = models.BooleanField(default=False)
    closed_at = models.DateTimeField(null=True)
    # The whole rules file that the closed list came from.
    rules = models.TextField(blank=True)
    # How many players' lines no longer matched the results when `points.finals.review` last looked; the league's
    # revision then; and its revision when a result in the period last changed.
    differences = models.PositiveIntegerField(default=0)
    reviewed_revision = models.BigIntegerField(default=0)
    touched_revision = models.BigIntegerField(default=0)

    class Meta:
        verbose_name = "final"
        ordering = ["end"]
        constraints = [
            models.UniqueConstraint(
                fields=["league", "final", "end"], condition=models.Q(heat_of=None), name="one_period_per_last_day"
            )
        ]

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.name, self.named_heat, self.period.title)))

    @property
    def key(self) -> str:
        """The final's key, or its heat's."""
        return self.area.key_of(self.final)

    @property
    def period(self) -> periods.Period:
        return periods.Period(self.start, self.end)


class FrozenPlace(models.Model):
    """A line of a closed list, before any overrides: a `points.engine.seats.QualifierEntry`. Ids keep the order."""

    class Part(models.TextChoices):
        SEATS = "seats"
        ALTERNATES = "alternates"
        BARRED = "barred"
        OTHERS = "others"

    period = models.ForeignKey(FinalPeriod, models.CASCADE, related_name="places")
    part = models.CharField(max_length=10, choices=Part.choices)
    player = models.ForeignKey(Player, models.RESTRICT, related_name="+")
    route = models.TextField(blank=True)
    where = models.TextField(blank=True)
    # As JSON, the reason's code and values. A list that the first release closed has only the words.
    reason_data = models.TextField(blank=True, default="")
    reason = models.TextField(blank=True)
    stack = FigureField(null=True)
    working = models.TextField()
    # For a seat granted after closing: the wins that its stack was worked out from.
    wins = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return f"{self.player} in {self.period}"


class FrozenWins(models.Model):
    """One player's wins in a closed period, seated or not."""

    period = models.ForeignKey(FinalPeriod, models.CASCADE, related_name="wins")
    player = models.ForeignKey(Player, models.RESTRICT, related_name="+")
    carried_in = models.BigIntegerField()
    earned = models.BigIntegerField()
    carried_out = models.BigIntegerField()

    def __str__(self) -> str:
        return f"Wins of {self.player} in {self.period}"


class SeatOverride(models.Model):
    """A manager's decision, laid over the list whether it is live or closed. Ids keep the order."""

    class Action(models.TextChoices):
        GRANT = seats.GRANT, "Seat granted"
        WITHDRAW = seats.WITHDRAW, "Seat withdrawn"
        STACK = seats.SET_STACK, "Stack changed"

    period = models.ForeignKey(FinalPeriod, models.CASCADE, related_name="overrides")
    player = models.ForeignKey(Player, models.RESTRICT, related_name="+")
    action = models.CharField(max_length=10, choices=Action.choices)
    stack = FigureField(default=0)
    move_up = models.BooleanField(default=True)
    # The ids of the alternates who were suspended at the time, so that the same player always moves up.
    passed_over = models.JSONField(default=list)
    reason = models.TextField(help_text="Never public.")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.get_action_display()}: {self.player}, {self.period}"


class Credit(models.Model):
    """What a correction to a closed period came to for one player. It counts in finals only, never on a board."""

    source = models.ForeignKey(FinalPeriod, models.CASCADE, related_name="credits")
    player = models.ForeignKey(Player, models.RESTRICT, related_name="+")
    # A day of the period that it was credited to. None for what was let go at the player's latest correction.
    day = models.DateField(null=True)
    wins = models.BigIntegerField(default=0)
    chips = FigureField(default=0)
    # 1 for a seat that is owed, and -1 where a further correction takes that back.
    seats = models.SmallIntegerField(default=0)
    # The corrected figures that this settled, so that only a further change is offered again.
    settled = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Credit to {self.player} from {self.source}"


class DoorCheckIn(models.Model):
    period = models.ForeignKey(FinalPeriod, models.CASCADE, related_name="check_ins")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.player} at {self.period}"
