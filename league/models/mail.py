import re
import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from league.models.leagues import League
from league.models.players import Player


class Topic(models.TextChoices):
    """The emails that someone may turn off. Each label completes "emails about"."""

    RESULTS = "results", "your results"
    SEATS = "seats", "a seat won or lost"
    CANCELLATIONS = "cancellations", "cancelled games at your bar"
    REMINDERS = "reminders", "reminders for hosts"


class Email(models.Model):
    """One message to one person, in the outbox. The row outlives its text, so that the message is never sent again."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        FAILED = "failed"
        DROPPED = "dropped"

    # Empty for a message about a login, which may belong to several leagues.
    league = models.ForeignKey(League, models.CASCADE, null=True, related_name="emails")
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="emails")
    address = models.TextField("to")
    # What the message is about, such as "result 2026-03-31".
    key = models.TextField()
    # Of the league, the key and the recipient.
    digest = models.CharField(max_length=64, unique=True)
    topic = models.CharField(max_length=20, blank=True)
    # The secret in its unsubscribe link. It is stored, so that the link outlasts a restore on a new machine.
    code = models.UUIDField(default=uuid.uuid4, db_index=True)
    subject = models.TextField()
    text = models.TextField()
    html = models.TextField()
    # Each is a file name, its text and its media type.
    attachments = models.JSONField(default=list)
    # Its links let their holder act as the recipient.
    secret = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State.choices, default=State.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    queued_at = models.DateTimeField("queued", default=timezone.now)
    next_try_at = models.DateTimeField("next try", default=timezone.now)
    expires_at = models.DateTimeField(null=True)
    sent_at = models.DateTimeField("sent", null=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["state", "next_try_at"])]

    def __str__(self) -> str:
        return self.subject

    @property
    def shown_text(self) -> str:
        """What staff may read."""
        private = r"https?://\S+" if self.secret else r"https?://\S+/unsubscribe/\S+"
        home = settings.SITE_URL + (self.league.get_absolute_url() if self.league else "/")
        return re.sub(private, lambda link: home if link[0] == home else "(private link)", self.text)


class OptOut(models.Model):
    """A topic that a player has turned off. Someone who is not a player is known by their address."""

    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="opt_outs")
    address = models.TextField(blank=True)
    topic = models.CharField(max_length=20)

    def __str__(self) -> str:
        return f"no emails about {Topic(self.topic).label}"
