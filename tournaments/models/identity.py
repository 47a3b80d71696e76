from django.db import models
from django.utils import timezone

from league.models import League, Player


class PlayerMerge(models.Model):
    """A merge that stands, with what it takes to undo it."""

    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    kept = models.ForeignKey(Player, models.CASCADE, related_name="merges")
    duplicate = models.OneToOneField(Player, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    # `tournaments.identity.players` writes and reads it.
    moved = models.JSONField(default=dict)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.duplicate} merged into {self.kept}"


class DistinctPair(models.Model):
    """Two players with close names who, a manager says, are different people."""

    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    one = models.ForeignKey(Player, models.CASCADE, related_name="+")
    other = models.ForeignKey(Player, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.one} and {self.other}"
