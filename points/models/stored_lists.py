from django.db import models

from league.models import League


class StoredList(models.Model):
    """An open period's list, or one heat's, as `points.store_lists` last worked it out. It is disposable."""

    league = models.ForeignKey(League, models.CASCADE, related_name="+", db_index=False)
    # The final's key or the heat's, and the period's last day.
    key = models.CharField(max_length=90)
    end = models.DateField()
    # What it was worked out for: the league's counters and date, and a digest of all that it read besides scores.
    rules_stamp = models.UUIDField()
    revision = models.BigIntegerField()
    standings_revision = models.BigIntegerField()
    day = models.DateField()
    inputs = models.CharField(max_length=32)
    # A digest of the inputs that `tops` depends on.
    setting = models.CharField(max_length=32)
    # For a heat that has tops: the id of everyone who has had a score in it.
    players = models.JSONField(null=True)
    # As `points.engine.packed_race` writes them: the list with its stacks and rollovers, and the top of each race.
    outcome = models.TextField()
    tops = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "key", "end"], name="one_stored_list")]

    def __str__(self) -> str:
        return f"{self.key} to {self.end}"
