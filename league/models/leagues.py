import datetime
import uuid
import zoneinfo

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.utils import timezone

from league.models.constraints import runs_forward, unique_in_league

# First parts of the site's own addresses.
RESERVED_SLUGS = frozenset({"admin", "api", "static", "healthz", "accounts", "night"})
CODE_PAGES = {
    "cp1252": "Western European (Windows)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp1257": "Baltic (Windows)",
    "cp932": "Japanese (Windows)",
    "cp936": "Chinese (Windows)",
    "cp949": "Korean (Windows)",
    "cp850": "Western European (DOS)",
    "mac_roman": "Western European (Mac)",
}


def validate_unreserved(slug: str) -> None:
    if slug.lower() in RESERVED_SLUGS:
        raise ValidationError(f"“{slug}” is an address of the site itself. Choose another.")


def validate_time_zone(name: str) -> None:
    try:
        zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise ValidationError(f"“{name}” is not a time zone. Use a name such as America/Chicago.") from None


class League(models.Model):
    slug = models.SlugField("address", unique=True, validators=[validate_unreserved], help_text="As in /riverside/.")
    name = models.CharField(max_length=100)
    time_zone = models.CharField(max_length=64, default="UTC", validators=[validate_time_zone])
    currency = models.CharField(max_length=4, default="$", blank=True, help_text="The sign shown before money.")
    code_page = models.CharField(
        "encoding of imported files",
        max_length=12,
        blank=True,
        choices={"": "Automatic", **CODE_PAGES},
        help_text="For text files that are not Unicode. Choose one if imported names show the wrong letters.",
    )

    colour = models.CharField(
        max_length=7, default="#0f6b4f", validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z", "Use the form #0f6b4f.")]
    )
    logo = models.FileField(upload_to="logos", blank=True)
    tagline = models.CharField(max_length=200, blank=True)
    house_rules = models.TextField(blank=True, help_text="Shown beside “How scoring works”.")

    short_names = models.BooleanField(default=False, help_text="Show players in public as first name and initial.")
    hide_money = models.BooleanField(default=False, help_text="Keep buy-ins, prizes and profit off public pages.")
    private = models.BooleanField(default=False, help_text="Only people with a login to this league can see it.")

    # The defaults are those of a league that is older than these settings. `create_league` gives a new one its own.
    host_edit_days = models.PositiveSmallIntegerField(
        "days that hosts may edit a result",
        null=True,
        blank=True,
        help_text="With 3, a Tuesday game can be edited through Friday. After that, hosts ask a manager. "
        "Leave it blank for no limit.",
    )
    results_need_approval = models.BooleanField(
        "hosts' results wait for approval", default=False, help_text="A game counts once a manager has approved it."
    )
    closed_periods_locked = models.BooleanField(
        "keep hosts out of closed periods",
        default=False,
        help_text="Either of the settings above turns this on. It then stays on.",
    )

    # Goes into the secret of every TV link, so that a change withdraws them all.
    tv_links_replaced_at = models.DateTimeField(null=True, editable=False)

    # Moves with every write; raising it is what takes the league's lock.
    revision = models.BigIntegerField(default=0, editable=False)
    # The revision, and the time, of the last write that could change a board.
    standings_revision = models.BigIntegerField(default=0, editable=False)
    standings_changed_at = models.DateTimeField(null=True, editable=False)
    # Replaced when the rules or the whole set of scores are. It is random, so a rollback can't reuse one.
    rules_stamp = models.UUIDField(default=uuid.uuid4, editable=False)
    last_provisional_number = models.BigIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/{self.slug}/"

    @property
    def limits_hosts(self) -> bool:
        return self.closed_periods_locked or self.results_need_approval or self.host_edit_days is not None

    def today(self) -> datetime.date:
        return timezone.localdate(timezone=zoneinfo.ZoneInfo(self.time_zone))


class Season(models.Model):
    league = models.ForeignKey(League, models.CASCADE, related_name="seasons")
    name = models.CharField(max_length=100)
    start = models.DateField("first day")
    end = models.DateField("last day")

    class Meta:
        ordering = ["-start", "name"]
        constraints = [unique_in_league("name", "one_season_per_name", "season"), runs_forward("season_runs_forward")]

    def __str__(self) -> str:
        return self.name
