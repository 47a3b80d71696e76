import uuid

from django.db import models

from league.models import Email, Player
from points.models.finals import FinalPeriod, SeatOverride


class SeatInvitation(models.Model):
    """One player's link to one final or heat, and their reply. Like an override, it is read through `merged_into`."""

    class Reply(models.TextChoices):
        YES = "yes", "Coming"
        NO = "no", "Not coming"
        MISSED = "missed", "Missed the deadline"

    period = models.ForeignKey(FinalPeriod, models.CASCADE, related_name="invitations")
    player = models.ForeignKey(Player, models.RESTRICT, related_name="+")
    # What the link is signed with. The secret key would not do: a restore on a new machine would end every link.
    code = models.UUIDField(default=uuid.uuid4, unique=True)
    # When it was emailed, or handed to a manager to pass on. None while nobody has been given the link.
    invited_at = models.DateTimeField(null=True)
    email = models.ForeignKey(Email, models.SET_NULL, null=True, related_name="+")
    # The time and place that the email gave, to tell whether they have changed since.
    announced = models.TextField(blank=True)
    reply_by = models.DateField(null=True)
    reply = models.CharField(max_length=10, choices=Reply.choices, blank=True)
    replied_at = models.DateTimeField(null=True)
    withdrawal = models.ForeignKey(SeatOverride, models.SET_NULL, null=True, related_name="+")
    # Whether an alternate moved up when the seat was withdrawn.
    replaced = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Invitation of {self.player} to {self.period}"
