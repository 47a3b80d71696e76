import calendar
import datetime

from django.conf import settings
from django.db import models

from league.core.names import NAME_LENGTH, NUMBER_LENGTH
from league.models.constraints import runs_forward
from league.models.leagues import League
from league.models.named import Named
from league.models.venues import Venue

DISPLAY_NAME_LENGTH = 40
# Lets PostgreSQL search by prefix whatever the database's collation. SQLite ignores it.
_BY_PREFIX = ["int8_ops", "text_pattern_ops"]


class PlayerQuerySet(models.QuerySet["Player"]):
    def current(self) -> "PlayerQuerySet":
        """Without the duplicates that were merged away, which are kept so that a merge can be undone."""
        return self.filter(merged_into__isnull=True)


class Player(Named):
    # The last word of the key, so that a type-ahead finds a surname by index.
    surname_key = models.TextField(editable=False)
    number = models.CharField(max_length=NUMBER_LENGTH, blank=True, help_text="Leave blank for a provisional one.")
    provisional = models.BooleanField(default=False, editable=False)
    guest = models.BooleanField(default=False, help_text="Counts in the field, but earns nothing and is never ranked.")
    referred_by = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="referred", db_index=False
    )
    email = models.EmailField(blank=True, help_text="Never public.")
    phone = models.CharField(max_length=40, blank=True, help_text="Never public.")
    # As in 1990-03-14, or --03-14 where the year is not known.
    birthday = models.CharField(max_length=10, blank=True, default="", db_default="")
    home_venue = models.ForeignKey(Venue, models.SET_NULL, null=True, blank=True, related_name="+", db_index=False)
    display_name = models.CharField(
        max_length=DISPLAY_NAME_LENGTH,
        blank=True,
        default="",
        db_default="",
        help_text="Shown in public in place of the name. A player who signs in can choose it.",
    )
    # Standing facts, as keys of the rules. The awards' are joined by a slash, which no key has.
    wears_bounty = models.CharField(max_length=60, blank=True, default="", db_default="")
    standing_awards = models.TextField(blank=True, default="", db_default="")
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, editable=False, related_name="+", db_index=False)
    anonymised = models.BooleanField(default=False, editable=False)
    # The league's revision when this player's name or figures last changed. Cached boards catch up by it.
    revision = models.BigIntegerField(default=0, editable=False)

    objects = PlayerQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["league", "key"], name="player_by_name", opclasses=_BY_PREFIX),
            models.Index(fields=["league", "surname_key"], name="player_by_surname", opclasses=_BY_PREFIX),
            models.Index(fields=["league", "revision"]),
            models.Index(
                fields=["league", "display_name"],
                name="player_by_display_name",
                condition=models.Q(display_name__gt=""),
            ),
            # Without the blanks: SQLite takes an index of mostly one value for useless, and reads every player.
            models.Index(
                fields=["referred_by"], name="player_by_referrer", condition=models.Q(referred_by__isnull=False)
            ),
            models.Index(
                fields=["merged_into"], name="player_by_keeper", condition=models.Q(merged_into__isnull=False)
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["league", "number"],
                condition=models.Q(merged_into__isnull=True),
                name="one_player_per_number",
            )
        ]

    def set_keys(self) -> None:
        super().set_keys()
        self.surname_key = self.key.rpartition(" ")[2]

    @property
    def standing_award_keys(self) -> list[str]:
        return self.standing_awards.split("/") if self.standing_awards else []

    def has_birthday_on(self, day: datetime.date) -> bool:
        """In a year without 29 February, that birthday falls on the 28th."""
        own = self.birthday[-5:]
        return f"{day:%m-%d}" == ("02-28" if own == "02-29" and not calendar.isleap(day.year) else own)


class PlayerAlias(Named):
    """Another name for a player, another number, or both."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="aliases")
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    number = models.CharField(max_length=NUMBER_LENGTH, blank=True)
    # The number was a merged player's provisional one, so it still gives way to a real one.
    provisional = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = "alias"
        verbose_name_plural = "aliases"
        indexes = [
            models.Index(fields=["league", "key"], name="alias_by_name", opclasses=_BY_PREFIX),
            models.Index(fields=["league", "number"]),
        ]

    def __str__(self) -> str:
        return self.name or f"#{self.number}"


class SuspensionQuerySet(models.QuerySet["Suspension"]):
    def covering(self, day: datetime.date) -> "SuspensionQuerySet":
        return self.filter(models.Q(end__isnull=True) | models.Q(end__gte=day), start__lte=day)

    def in_league(self, league: League) -> "SuspensionQuerySet":
        """Not as a join, for which SQLite would go through all of the league's players."""
        return self.filter(models.Exists(Player.objects.filter(pk=models.OuterRef("player_id"), league=league)))


class Suspension(models.Model):
    player = models.ForeignKey(Player, models.CASCADE, related_name="suspensions")
    start = models.DateField("first day")
    end = models.DateField("last day", null=True, blank=True, help_text="Blank for a ban.")
    reason = models.TextField(blank=True, help_text="Never public.")
    given_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+")
    venue = models.ForeignKey(
        "Venue", models.SET_NULL, null=True, blank=True, related_name="+", help_text="Where it happened."
    )
    # A host's suspension is in force at once, and then a manager confirms, extends or lifts it.
    awaits_review = models.BooleanField(default=False, db_default=False, editable=False)
    reviewed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+"
    )

    objects = SuspensionQuerySet.as_manager()

    class Meta:
        ordering = ["-start"]
        constraints = [runs_forward("suspension_runs_forward", may_be_endless=True)]

    def __str__(self) -> str:
        if self.end is None:
            return f"{self.player}: banned from {self.start}"
        return f"{self.player}: suspended from {self.start} to {self.end}"
