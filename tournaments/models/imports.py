import zlib

from django.conf import settings
from django.db import models

from league.models import League, Venue


class Import(models.Model):
    """One run of the importer, with its files. Written only by `tournaments.imports`."""

    class What(models.TextChoices):
        RESULTS = "results"
        PLAYERS = "players"
        VENUES = "venues"
        AWARDS = "awards"
        ADJUSTMENTS = "adjustments"
        POOL_ENTRIES = "pool_entries", "Pool entries"

    class State(models.TextChoices):
        DRAFT = "draft", "Not applied"
        APPLIED = "applied"
        UNDONE = "undone"

    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name="by")
    what = models.CharField(max_length=20, choices=What.choices)
    title = models.TextField("files")
    state = models.CharField(max_length=10, choices=State.choices, default=State.DRAFT)
    created_at = models.DateTimeField("when", auto_now_add=True)
    applied_at = models.DateTimeField(null=True)
    summary = models.CharField("result", max_length=200, blank=True)
    # The fields of `Options`, what the preview page shows, and the fields of `Journal`.
    options = models.JSONField(default=dict)
    preview = models.JSONField(default=dict)
    journal = models.JSONField(default=dict)
    # The id of the latest job that previews, applies or undoes it.
    job_id = models.BigIntegerField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.get_what_display()} from {self.title}"


class ImportFile(models.Model):
    """Kept in the database, where every web server and worker can read it and a refusal leaves nothing behind."""

    record = models.ForeignKey(Import, models.CASCADE, related_name="files")
    name = models.CharField(max_length=200)
    size = models.BigIntegerField()
    packed = models.BinaryField()
    # The fields of `Answers`.
    answers = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.name

    def content(self) -> bytes:
        return zlib.decompress(self.packed)


class ColumnChoice(models.Model):
    """What a heading means on one venue's sheets, or with no venue on the league's, as a person corrected it."""

    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    venue = models.ForeignKey(Venue, models.CASCADE, null=True, related_name="+")
    what = models.CharField(max_length=20, choices=Import.What.choices)
    heading = models.TextField()
    column = models.CharField(max_length=30, blank=True)

    def __str__(self) -> str:
        return f"{self.heading}: {self.column or 'not used'}"
