from django.db import models

from league.models import Player, Venue


class Promise(models.Model):
    """A player's "I'll be there". It names no event, as a schedule makes and remakes those."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="promises")
    venue = models.ForeignKey(Venue, models.CASCADE, related_name="promises", db_index=False)
    date = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["venue", "date", "player"], name="one_promise_per_night")]

    def __str__(self) -> str:
        return f"{self.player} at {self.venue} on {self.date}"
