from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from league.core.names import NAME_LENGTH
from league.models.constraints import unique_in_league
from league.models.named import Named


class Region(Named):
    class Meta:
        ordering = ["key"]
        constraints = [unique_in_league("key", "one_region_per_name", "region")]


class Venue(Named):
    region = models.ForeignKey(Region, models.SET_NULL, null=True, blank=True, related_name="venues")
    tables = models.PositiveIntegerField(
        default=1, validators=[MinValueValidator(1), MaxValueValidator(100_000)], help_text="The default for new games."
    )
    address = models.CharField(max_length=200, blank=True)
    minimum_age = models.PositiveSmallIntegerField(null=True, blank=True, help_text="If higher than the league's.")
    contact = models.CharField(max_length=NAME_LENGTH, blank=True, db_default="", default="")
    email = models.EmailField(blank=True, db_default="", default="", help_text="Its statements go here. Never public.")
    phone = models.CharField(max_length=40, blank=True, db_default="", default="", help_text="Never public.")
    # The secret of the owner's link, or blank. It is kept so that the link can be emailed, and outlasts a restore.
    owner_token = models.CharField(max_length=32, blank=True, db_default="", default="", editable=False)

    class Meta:
        ordering = ["key"]
        constraints = [unique_in_league("key", "one_venue_per_name", "venue")]


class VenueAlias(Named):
    venue = models.ForeignKey(Venue, models.CASCADE, related_name="aliases")

    class Meta:
        verbose_name = "alias"
        verbose_name_plural = "aliases"
        constraints = [models.UniqueConstraint(fields=["league", "key"], name="one_venue_per_alias")]
