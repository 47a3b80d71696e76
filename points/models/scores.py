"""Stored scores and boards. They are disposable: a rebuild from the facts gives the same rows."""

from typing import Any

from django.db import models

from league.models import League, Player, Venue
from tournaments.models import Event, Game


class ScoreBook(models.Model):
    """A whole set of a league's scores. A rescore fills a new book beside the live one, then switches."""

    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    live = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league"], condition=models.Q(live=True), name="one_live_book")]

    def __str__(self) -> str:
        return f"Scores of {self.league}"


class ScoreQuerySet(models.QuerySet["Score"]):
    def live(self, league: League) -> "ScoreQuerySet":
        """The book is looked up inside the statement, so a reader sees the old scores or the new, never a mix."""
        return self.filter(book_id=models.Subquery(ScoreBook.objects.filter(league=league, live=True).values("pk")))


# A book is filled outside the league's lock, while the facts may change, so the database doesn't police these links.
_LOOSE: dict[str, Any] = {
    "on_delete": models.DO_NOTHING,
    "db_constraint": False,
    "db_index": False,
    "related_name": "+",
}


class Score(models.Model):
    """One row of `league.rules.engine.facts.Score`. Points and money are in units (millionths)."""

    book = models.ForeignKey(ScoreBook, **_LOOSE)
    player = models.ForeignKey(Player, **_LOOSE)
    # None for adjustments and referrals, which are rescored by player.
    event = models.ForeignKey(Event, null=True, **_LOOSE)
    game = models.ForeignKey(Game, null=True, **_LOOSE)
    venue = models.ForeignKey(Venue, null=True, **_LOOSE)
    date = models.DateField()
    kind = models.CharField(max_length=60, blank=True)
    place = models.IntegerField(null=True)
    games = models.IntegerField()
    knockouts = models.IntegerField()
    bounties = models.IntegerField()
    points = models.BigIntegerField()
    wins = models.BigIntegerField()
    cards = models.BigIntegerField()
    chips = models.BigIntegerField()
    final_chips = models.BigIntegerField()
    spent = models.BigIntegerField()
    prizes = models.BigIntegerField()
    bounty_money = models.BigIntegerField()
    # JSON, as `points.scores.rows` writes it.
    board_points = models.TextField(blank=True)
    lines = models.TextField()

    objects = ScoreQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["book", "date"]),
            models.Index(fields=["book", "player", "date"]),
            models.Index(fields=["book", "event"]),
        ]

    def __str__(self) -> str:
        return f"{self.player} on {self.date}"


class StoredBoard(models.Model):
    """Everyone's totals on a large board, as they were at one revision. A reader adds what has changed since."""

    league = models.ForeignKey(League, models.CASCADE, related_name="+", db_index=False)
    # A digest of all that decides the totals, the league's rules stamp included. Boards that differ only in their
    # order share a row.
    key = models.CharField(max_length=32)
    start = models.DateField(null=True)
    end = models.DateField(null=True)
    # The league's `standings_revision`.
    revision = models.BigIntegerField()
    players = models.IntegerField()
    # What the totals depend on besides each player's own scores, as `points.standings.reading.Basis` has it.
    basis = models.JSONField()
    totals = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "key"], name="one_stored_board_per_key")]

    def __str__(self) -> str:
        return f"A board of {self.league}, from {self.start or 'the start'} to {self.end or 'the end'}"
