from django.conf import settings
from django.db import models

from league.models import Player
from tournaments.models.games import Game


class NightStep(models.Model):
    """One tap on a host's screen. Steps are only ever added: an undo is a step too. Written by `night.recording`."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="steps", db_index=False)
    # Its place in the game's log, from 1.
    number = models.PositiveIntegerField()
    at = models.DateTimeField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=20)
    # Players are ids here, never names, so renaming or anonymising one needs no change to the log.
    data = models.JSONField(default=dict)
    # Set on a check-in, so that a player who has no finish yet can't be deleted from under a running game.
    player = models.ForeignKey(Player, models.RESTRICT, null=True, related_name="check_ins")
    # The same tap sent twice has the same token, and is stored once.
    token = models.UUIDField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="one_step_per_number"),
            models.UniqueConstraint(fields=["game", "token"], name="one_step_per_token"),
        ]

    def __str__(self) -> str:
        return f"{self.game}, step {self.number}: {self.kind}"
