from django.db import models

from league.models import League, Player
from league.rules.vocabulary import vocabulary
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
        name = vocabulary(self.league, self.event.date).awards.get(self.award, self.award)
        return f"{name} for {self.player}, {self.event}"
