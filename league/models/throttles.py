from django.db import models


class Throttle(models.Model):
    """How often one thing has been done in the current window. `league.access.throttling` keeps these."""

    # Of the key, which may hold an email address or a visitor's IP address.
    digest = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    ends_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.count} until {self.ends_at}"
