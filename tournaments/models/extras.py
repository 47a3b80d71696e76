from django.db import models

from league.figures import FigureField
from league.models import League, Player, Venue
from tournaments.models.games import KEY_LENGTH, Event, Game

NOTE_LENGTH = 500


class Award(models.Model):
    """A claim to one of the rules' awards. The rules decide what it earns; ids give the order of recording."""

    league = models.ForeignKey(League, models.CASCADE, related_name="awards")
    event = models.ForeignKey(Event, models.CASCADE, related_name="awards")
    game = models.ForeignKey(Game, models.CASCADE, null=True, blank=True, related_name="awards")
    player = models.ForeignKey(Player, models.RESTRICT, related_name="awards")
    award = models.CharField(max_length=KEY_LENGTH)
    count = models.PositiveIntegerField(default=1)
    hand = models.CharField(max_length=5, blank=True)
    note = models.CharField(max_length=NOTE_LENGTH, blank=True)

    def __str__(self) -> str:
        return f"{self.award} for {self.player}, {self.event}"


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
