from django.db import models
from django.urls import reverse
from django.utils import timezone

from league.models import League, Venue


class Post(models.Model):
    """A notice or, with a venue and a night, that night's recap."""

    league = models.ForeignKey(League, models.CASCADE, related_name="posts", db_index=False)
    title = models.CharField(max_length=120)
    text = models.TextField(
        max_length=10_000, help_text="Plain text. A blank line starts a paragraph, and web addresses become links."
    )
    venue = models.ForeignKey(
        Venue, models.SET_NULL, null=True, blank=True, related_name="+", help_text="If it is about one venue."
    )
    night = models.DateField(
        "recap of", null=True, blank=True, help_text="The date of a night at that venue. Its winners are shown too."
    )
    pinned_until = models.DateField(
        null=True, blank=True, help_text="Keeps it at the top of the league's home through this day."
    )
    posted_at = models.DateTimeField("posted", default=timezone.now, editable=False)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-posted_at", "-pk"]
        indexes = [models.Index(fields=["league", "posted_at"])]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("site:post", args=[self.league.slug, self.pk])
