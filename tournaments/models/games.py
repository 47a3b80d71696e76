import calendar

from django.db import models

from league.core.fixed_point import FigureField
from league.models import Host, League, Player, Venue
from league.models.areas import InHeat

KEY_LENGTH = 60
LABEL_LENGTH = 60


class Event(models.Model):
    """One date at one venue. Pages call it a night."""

    league = models.ForeignKey(League, models.CASCADE, related_name="events", db_index=False)
    venue = models.ForeignKey(Venue, models.RESTRICT, related_name="events", db_index=False)
    date = models.DateField()
    time = models.TimeField(
        "start time", null=True, blank=True, help_text="With a time, the night is announced and a result is expected."
    )
    # Whether a weekly schedule gave it that time.
    scheduled = models.BooleanField(default=False, editable=False)
    cancelled = models.BooleanField(default=False)
    weekday = models.PositiveSmallIntegerField(
        "stands in for",
        null=True,
        blank=True,
        choices=list(enumerate(calendar.day_name)),
        help_text="For a game that was moved from its usual day. It then counts for that venue night.",
    )
    note = models.CharField(max_length=200, blank=True, help_text="Shown to players.")
    host = models.ForeignKey(Host, models.SET_NULL, null=True, blank=True, related_name="events", db_index=False)
    dealers = models.ManyToManyField(Player, blank=True, related_name="+")
    # Whether a person chose those. If not, they follow the schedule and whoever runs the night.
    rota_by_hand = models.BooleanField(default=False, db_default=False, editable=False)
    # The league's revision when its results last changed. A rescore catches up by it.
    revision = models.BigIntegerField(default=0, editable=False)

    class Meta:
        indexes = [models.Index(fields=["league", "date"])]
        constraints = [models.UniqueConstraint(fields=["venue", "date"], name="one_event_per_night")]

    def __str__(self) -> str:
        return f"{self.date} at {self.venue}"

    @property
    def night_weekday(self) -> int:
        """The weekday of the venue night that it counts for."""
        return self.date.weekday() if self.weekday is None else self.weekday


def scoring_games(path: str = "") -> models.Q:
    """As `GameQuerySet.scoring`, from a model that reaches its game by `path`, such as "game__"."""
    scores = models.Q((f"{path}final", "")) | models.Q((f"{path}scores_as_kind", True))
    return models.Q((f"{path}status", Game.Status.FINISHED)) & scores


class GameQuerySet(models.QuerySet["Game"]):
    def finished(self) -> "GameQuerySet":
        return self.filter(status=Game.Status.FINISHED)

    def confirmed(self) -> "GameQuerySet":
        """With those whose result is in, but waits for approval."""
        return self.filter(status__in=(Game.Status.FINISHED, Game.Status.WAITING))

    def scoring(self) -> "GameQuerySet":
        """The games that are on the boards: finished, and not a final unless the rules give it a kind."""
        return self.filter(scoring_games())


class Game(InHeat):
    """Written only by `tournaments.results.games`."""

    class Status(models.TextChoices):
        RUNNING = "running"
        # For a manager's approval. It has its result, which counts for nothing yet.
        WAITING = "waiting"
        FINISHED = "finished"
        VOID = "void"

    league = models.ForeignKey(League, models.CASCADE, related_name="games")
    event = models.ForeignKey(Event, models.CASCADE, related_name="games", db_index=False)
    label = models.CharField("game", max_length=LABEL_LENGTH, default="1")
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.FINISHED)
    kind = models.CharField(max_length=KEY_LENGTH)
    # For a final: its heat or, with no heats, its period. It is set at the end of the write, from the next two fields
    # and the heat that the game names, which are what was entered.
    period = models.ForeignKey(
        "points.FinalPeriod", models.SET_NULL, null=True, editable=False, related_name="games", db_index=False
    )
    final = models.CharField(max_length=KEY_LENGTH, blank=True)
    # The last day of the period that the final was entered for. None stands for the last that ended before the game.
    final_period = models.DateField(null=True, blank=True)
    # Whether the rules of its date give this final a `kind`. A change of rules keeps it true to them.
    scores_as_kind = models.BooleanField(default=False)
    players = models.PositiveIntegerField("field", default=0)
    tables = models.PositiveIntegerField(default=1)
    remaining = models.PositiveIntegerField(null=True, blank=True)
    buy_in = FigureField(null=True, blank=True)
    # Whether its `Wearer` rows have been worked out, even if there are none.
    has_wearers = models.BooleanField(default=False, db_default=False, editable=False)
    # Rises with each change, so that an edit made from an older copy can be refused.
    version = models.PositiveIntegerField(default=1)
    # Whether the last change was typed by a person, and so would be lost to a sheet imported over it.
    by_hand = models.BooleanField(default=False)
    # If a host entered it: the day from which their time to edit it runs, where that is after the game.
    host_entered_on = models.DateField(null=True, editable=False)
    # Of the form that last saved it: the same form sent twice is stored once.
    token = models.UUIDField(null=True, unique=True, editable=False)

    objects = GameQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["league", "final"]),
            # Few games are finals. SQLite won't use an index of a column that nearly every row has the same value in.
            models.Index(fields=["league", "period"], condition=models.Q(final__gt=""), name="final_games"),
            models.Index(fields=["period"], condition=models.Q(period__isnull=False), name="games_by_period"),
        ]
        constraints = [models.UniqueConstraint(fields=["event", "label"], name="one_game_per_label")]

    def __str__(self) -> str:
        return f"{self.event}, game {self.label}"

    @property
    def is_confirmed(self) -> bool:
        return self.status in (self.Status.FINISHED, self.Status.WAITING)


class Finish(models.Model):
    """One player in one game. `tournaments.results.drafts.FinishDraft` explains the fields."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="finishes", db_index=False)
    player = models.ForeignKey(Player, models.RESTRICT, related_name="finishes")
    place = models.PositiveIntegerField(null=True)
    disqualified = models.BooleanField(default=False)
    guest = models.BooleanField(default=False)
    knockouts = models.PositiveIntegerField(null=True)
    bounty_worn = models.CharField(max_length=KEY_LENGTH, blank=True)
    bounties = models.PositiveIntegerField(default=0)
    rebuys = models.PositiveIntegerField(default=0)
    addons = models.PositiveIntegerField(default=0)
    spent = FigureField(null=True)
    prize = FigureField(default=0)
    adjustment = FigureField(default=0)
    points = FigureField(null=True)

    class Meta:
        verbose_name_plural = "finishes"
        constraints = [models.UniqueConstraint(fields=["game", "player"], name="one_finish_per_player")]

    def __str__(self) -> str:
        return f"{self.player} in {self.game}"


class Knockout(models.Model):
    """One player's part in one bust-out. Players who shared it have the same `bust`, in the order named."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="knockouts")
    loser = models.ForeignKey(Player, models.RESTRICT, related_name="knockouts_taken")
    by = models.ForeignKey(Player, models.RESTRICT, related_name="knockouts_given")
    # 0 for the bust-out that ended the loser's game; 1, 2 and so on for those after which they bought in again.
    bust = models.PositiveIntegerField(default=0)
    position = models.PositiveSmallIntegerField(default=0)
    # Collected before a rebuy. The bounty worn at the end is the finish's.
    bounty = models.CharField(max_length=KEY_LENGTH, blank=True)

    def __str__(self) -> str:
        return f"{self.by} knocked out {self.loser}"


class Wearer(models.Model):
    """A player on whom a bounty placed itself for one game. They wear it only if they play, and not as a guest."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="wearers", db_index=False)
    bounty = models.CharField(max_length=KEY_LENGTH)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "bounty", "player"], name="one_wearer_per_bounty")]

    def __str__(self) -> str:
        return f"{self.bounty} on {self.player} in {self.game}"
