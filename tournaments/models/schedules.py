import calendar
import datetime
from collections.abc import Iterator

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from league.models import Host, League, Player, Venue
from league.models.constraints import runs_forward
from tournaments.models.games import KEY_LENGTH


class Schedule(models.Model):
    """A venue's regular night. `tournaments.calendar.schedules` turns it into expected events."""

    league = models.ForeignKey(League, models.CASCADE, related_name="schedules")
    venue = models.ForeignKey(Venue, models.CASCADE, related_name="schedules")
    weekday = models.PositiveSmallIntegerField("day", choices=list(enumerate(calendar.day_name)))
    time = models.TimeField("start time", help_text="In the league's time zone.")
    every_weeks = models.PositiveSmallIntegerField(
        "weeks apart",
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(8)],
        help_text="1 for every week, 2 for every other week.",
    )
    start = models.DateField("first day", help_text="Results are expected from this day on.")
    end = models.DateField("last day", null=True, blank=True, help_text="Blank while it carries on.")
    note = models.CharField(max_length=200, blank=True, help_text="Shown to players, such as “Sign up by 6:45”.")
    # A key of the rules' games, which game night and the game screen then offer first.
    kind = models.CharField(max_length=KEY_LENGTH, blank=True, default="", db_default="")
    host = models.ForeignKey(Host, models.SET_NULL, null=True, blank=True, related_name="schedules")
    dealers = models.ManyToManyField(Player, blank=True, related_name="+")
    # The last day whose event has been made.
    made_through = models.DateField(null=True, editable=False)

    class Meta:
        verbose_name = "weekly schedule"
        ordering = ["weekday", "time"]
        constraints = [runs_forward("schedule_runs_forward", may_be_endless=True)]

    def __str__(self) -> str:
        return f"{self.venue}, {self.in_words()}"

    def in_words(self) -> str:
        day, clock = self.get_weekday_display(), f"{self.time:%H:%M}"
        return f"{day}s at {clock}" if self.every_weeks == 1 else f"{day} at {clock}, every {self.every_weeks} weeks"

    def dates(self, first: datetime.date, last: datetime.date) -> Iterator[datetime.date]:
        """Its nights from `first` to `last`, both included."""
        step = 7 * self.every_weeks
        opening = self.start.toordinal() + (self.weekday - self.start.weekday()) % 7
        begin = max(opening, first.toordinal() + (opening - first.toordinal()) % step)
        return map(datetime.date.fromordinal, range(begin, min(last, self.end or last).toordinal() + 1, step))
