from django.db import models

from league.core.fixed_point import FigureField
from league.models import League
from league.models.areas import InArea
from tournaments.models.awards import NOTE_LENGTH
from tournaments.models.games import KEY_LENGTH


class PoolEntry(InArea):
    """Money put into a pool, or taken out, by hand. Its area is its heat's."""

    league = models.ForeignKey(League, models.CASCADE, related_name="pool_entries")
    date = models.DateField()
    pool = models.CharField(max_length=KEY_LENGTH)
    amount = FigureField(help_text="With a minus sign for money taken out.")
    note = models.CharField(max_length=NOTE_LENGTH, help_text="Shown on the pool's page.")

    class Meta:
        verbose_name_plural = "pool entries"

    def __str__(self) -> str:
        return f"{self.pool}, {self.date}: {self.note}"
