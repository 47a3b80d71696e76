"""Rescoring a whole league beside its live scores, so that readers and hosts carry on meanwhile."""

from collections.abc import Callable

from django.db import transaction

from league.changes.writing import Write, writing
from league.core.database.bulk import batches, refresh_statistics
from league.core.database.waiting import Pauses
from league.core.errors import Refused
from league.models import League, Player, User
from league.rules.engine.facts import Remark
from league.rules.engine.rulebook import Rulebook
from league.rules.versions import rulebook
from points.models import Score, ScoreBook
from points.scores import compute
from points.scores.rows import Row, store_rows
from tournaments.models import Finish
from tournaments.results.scoring import EVENTS_PER_BATCH

Progress = Callable[[int, int], None]
_TRIES = 5
_ROWS_PER_DELETE = 20_000
# A commit writes every page that it touched, so a few large ones cost far less than many small ones.
_EVENTS_PER_COMMIT = 5 * EVENTS_PER_BATCH


class _Overtaken(Exception):
    """The rules changed while this book was being filled."""


def rebuild(
    league: League,
    user: User | None = None,
    *,
    propose: Callable[[], Rulebook] | None = None,
    install: Callable[[Write], None] | None = None,
    progress: Progress | None = None,
) -> None:
    """Score everything again, by the stored rules or by those that `propose` gives and `install` stores.

    The switch is one short write. Until then nothing visible has changed, so the work can be killed and repeated.
    """
    for _ in range(_TRIES):
        league.refresh_from_db()
        stamp = league.rules_stamp
        draft = _DraftBook(league, propose() if propose else rulebook(league))
        try:
            draft.fill(progress)
            with writing(league, user) as write:
                if league.rules_stamp != stamp:
                    raise _Overtaken
                draft.catch_up()
                if install:
                    install(write)
                draft.go_live()
                write.rules_changed()
        except _Overtaken:
            _discard(league, draft.id)
        except Refused:
            _discard(league, draft.id)
            raise
        else:
            # The book just retired, and any that a killed rescore left behind.
            for old in ScoreBook.objects.filter(league=league, live=False, pk__lt=draft.id):
                _discard(league, old.pk)
            return
    raise Refused("The rules kept changing during the rescore. Try again.")


class _DraftBook:
    def __init__(self, league: League, rules: Rulebook) -> None:
        self.league, self.rules = league, rules
        self.revision = league.revision
        self.id = ScoreBook.objects.create(league=league).pk
        self.events, self.players = _events_by_venue(league), compute.player_ids(league)
        self.problems: dict[int, list[Remark]] = {}

    def fill(self, progress: Progress | None) -> None:
        done = 0
        for batch in batches(self.events, _EVENTS_PER_COMMIT):
            self._score_events(batch)
            done += len(batch)
            if progress:
                progress(done, len(self.events))
        for batch in batches(self.players):
            self._store(compute.score_players(self.rules, batch))
        if len(self.events) >= compute.MANY_EVENTS:
            # PostgreSQL would take a book that it has never seen for an empty one, and read all of it for each lookup.
            refresh_statistics(Score)

    def catch_up(self) -> None:
        """Under the lock, redo whatever was written or removed since the filling began."""
        league, scores = self.league, Score.objects.filter(book_id=self.id)
        events = set(self.events) - set(compute.event_ids(league))
        events.update(league.events.filter(revision__gt=self.revision).values_list("pk", flat=True))
        players = set(self.players) - set(compute.player_ids(league))
        players.update(Player.objects.filter(league=league, revision__gt=self.revision).values_list("pk", flat=True))
        for batch in batches(events, EVENTS_PER_BATCH):
            players.update(scores.filter(event_id__in=batch).values_list("player_id", flat=True))
            players.update(Finish.objects.filter(game__event_id__in=batch).values_list("player_id", flat=True))
            scores.filter(event_id__in=batch).delete()
            self.problems = {event: own for event, own in self.problems.items() if event not in batch}
            self._score_events(batch)
        for batch in batches(compute.with_referrers(players)):
            scores.filter(player_id__in=batch, event=None).delete()
            self._store(compute.score_players(self.rules, batch))
        if self.problems:
            by_date = (event for event in compute.event_ids(league) if event in self.problems)
            raise Refused(*compute.in_words({event: self.problems[event] for event in by_date}))

    def go_live(self) -> None:
        ScoreBook.objects.filter(league=self.league, live=True).update(live=False)
        if not ScoreBook.objects.filter(pk=self.id).update(live=True):
            raise _Overtaken

    def _score_events(self, events: list[int]) -> None:
        """In one commit. They are read a batch at a time, as their results take more memory than their scores."""
        rows: list[Row] = []
        for batch in batches(events, EVENTS_PER_BATCH):
            computed = compute.score_events(self.rules, batch)
            self.problems |= computed.problems
            rows += computed.rows
        self._store(rows)

    def _store(self, rows: list[Row]) -> None:
        if rows:
            with transaction.atomic():
                store_rows(self.id, rows)


def _events_by_venue(league: League) -> list[int]:
    """A venue's games have mostly the same players, so in this order a batch touches few pages of their index."""
    return list(league.events.order_by("venue_id", "date").values_list("pk", flat=True))


def _discard(league: League, book_id: int) -> None:
    """In pieces, so that SQLite's one writer is never held for long."""
    scores, pause = Score.objects.filter(book_id=book_id), Pauses()
    for batch in batches(_events_by_venue(league), _EVENTS_PER_COMMIT):
        scores.filter(event_id__in=batch).delete()
        pause()
    while Score.objects.filter(pk__in=scores.values("pk")[:_ROWS_PER_DELETE]).delete()[0] == _ROWS_PER_DELETE:
        pause()
    ScoreBook.objects.filter(pk=book_id).delete()
