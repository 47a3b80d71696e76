from django.db import models

from league.core.fixed_point import FigureField
from league.models import League, Player, Venue
from tournaments.models.awards import NOTE_LENGTH


class Adjustment(models.Model):
    """An opening balance, a paper card or a correction. It is outside any game."""

    league = models.ForeignKey(League, models.CASCADE, related_name="adjustments")
    date = models.DateField()
    player = models.ForeignKey(Player, models.RESTRICT, related_name="adjustments")
    venue = models.ForeignKey(Venue, models.RESTRICT, null=True, blank=True, related_name="adjustments")
    points = FigureField(default=0)
    games = models.IntegerField(default=0, help_text="With games, the points also count toward the average.")
    wins = models.IntegerField(default=0)
    cards = models.IntegerField(default=0)
    final_chips = models.IntegerField(default=0)
    note = models.CharField(max_length=NOTE_LENGTH, help_text="Shown on the player's page.")

    def __str__(self) -> str:
        return f"{self.player}, {self.date}: {self.note}"
