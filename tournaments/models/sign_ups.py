import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone

from league.core.names import NAME_LENGTH
from league.models import League, Player, Venue


def _new_token() -> str:
    return secrets.token_urlsafe(9)


class Poster(models.Model):
    """A QR code on a venue's wall. Nobody can sign up without one, and deleting it stops its code."""

    league = models.ForeignKey(League, models.CASCADE, related_name="posters")
    venue = models.ForeignKey(Venue, models.CASCADE, related_name="+")
    token = models.CharField(max_length=20, unique=True, default=_new_token, editable=False)
    made_at = models.DateTimeField("made", default=timezone.now, editable=False)

    class Meta:
        verbose_name = "sign-up poster"
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Poster for {self.venue}"

    def get_absolute_url(self) -> str:
        return reverse("site:poster", args=[self.league.slug, self.token])


class SignUp(models.Model):
    """What a newcomer typed. It is also the record that they accepted the house rules and confirmed their age."""

    league = models.ForeignKey(League, models.CASCADE, related_name="sign_ups")
    venue = models.ForeignKey(Venue, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    name = models.CharField(max_length=NAME_LENGTH)
    email = models.EmailField()
    referrer = models.CharField(max_length=NAME_LENGTH, blank=True)
    # The age that they said they had reached. 0 where neither the rules nor the venue give one.
    minimum_age = models.PositiveIntegerField(default=0)
    # Empty while it waits for a manager to say who they are.
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="sign_ups")
    on_desk = models.BooleanField(default=False)

    class Meta:
        verbose_name = "sign-up"
        ordering = ["-id"]

    def __str__(self) -> str:
        # Without the name, which would stay in the change log after a sign-up was turned down.
        return f"a sign-up at {self.venue}" if self.venue else "a sign-up"
