"""What is said, asked and published when a result turns out to be wrong."""

from django.db import models
from django.utils import timezone

from league.models import League, Player, User, Venue
from tournaments.models.games import Game

REASON_LENGTH = 500


class Correction(models.Model):
    """A change to a result that was already public. The game's page lists them."""

    class Cause(models.TextChoices):
        # The labels stand in for a reason where none was given.
        EDITED = "edited", ""
        IMPORTED = "imported", "It was updated from a results sheet."
        REOPENED = "reopened", "The host reopened it and confirmed it again."
        VOIDED = "voided", ""
        RESTORED = "restored", ""

    game = models.ForeignKey(Game, models.CASCADE, related_name="corrections")
    date = models.DateField()
    cause = models.CharField(max_length=10, choices=Cause.choices, default=Cause.EDITED)
    reason = models.CharField(max_length=REASON_LENGTH, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Correction of {self.game}"


class _Answered(models.Model):
    """Something that waits for a manager's answer."""

    class State(models.TextChoices):
        OPEN = "open", "Waiting"
        ACCEPTED = "accepted", "Corrected"
        DECLINED = "declined", "Declined"
        WITHDRAWN = "withdrawn", "Withdrawn"

    # Of the form that made it: the same form sent twice is stored once.
    token = models.UUIDField(unique=True, editable=False)
    made_at = models.DateTimeField("sent", default=timezone.now)
    state = models.CharField(max_length=10, choices=State.choices, default=State.OPEN)
    answer = models.CharField(max_length=REASON_LENGTH, blank=True)
    answered_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN


class Dispute(_Answered):
    """A player's “Something wrong?” about a game or a line of points. Its token is also their link to the answer."""

    league = models.ForeignKey(League, models.CASCADE, related_name="disputes")
    date = models.DateField()
    venue = models.ForeignKey(Venue, models.SET_NULL, null=True, related_name="disputes")
    game = models.ForeignKey(Game, models.SET_NULL, null=True, related_name="disputes")
    # Whose points it is about.
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="disputes")
    name = models.CharField("from", max_length=100, blank=True)
    email = models.EmailField(blank=True)
    message = models.TextField(max_length=2000)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"dispute about {self.date}" + (f" at {self.venue}" if self.venue else "")


class ChangeRequest(_Answered):
    """A change that a host may not make, kept until a manager approves or declines it."""

    league = models.ForeignKey(League, models.CASCADE, related_name="change_requests")
    date = models.DateField()
    venue = models.ForeignKey(Venue, models.CASCADE, related_name="change_requests")
    # None for a new game, and for awards outside any game.
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="change_requests")
    asked_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    reason = models.CharField(max_length=REASON_LENGTH)
    # A packed `tournaments.corrections.changes.Change`. Its players are read through `merged_into`.
    change = models.JSONField()

    class Meta:
        verbose_name = "approval"
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"request to change {self.date} at {self.venue}"
