from django.db import models
from django.utils import timezone

from league.models.leagues import League
from league.models.venues import Venue


class ApiKey(models.Model):
    """A program's way into one league's API. It is an `Actor`."""

    league = models.ForeignKey(League, models.CASCADE, related_name="api_keys")
    name = models.CharField(max_length=100, help_text="What it is for, such as “The Anchor's clock”.")
    may_write = models.BooleanField("may post results", default=False, help_text="Otherwise it can only read.")
    venue = models.ForeignKey(
        Venue,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="api_keys",
        help_text="With a venue, it posts only that venue's games, and they are treated as a host's.",
    )
    # Of the key, which is not kept.
    digest = models.CharField(max_length=64, unique=True, editable=False)
    made_at = models.DateTimeField("made", default=timezone.now, editable=False)
    last_used_on = models.DateField("last used", null=True, editable=False)
    revoked_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "API key"
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"API key “{self.name}”"

    @property
    def user(self) -> None:
        return None

    def covers(self, venue_id: int | None) -> bool:
        return self.may_write and self.venue_id in (None, venue_id)

    def manages(self, venue_id: int | None) -> bool:
        return self.may_write and self.venue_id is None
