"""Rescoring what one write touched, inside its transaction."""

from collections import Counter
from collections.abc import Iterable
from operator import itemgetter

from django.db.models import QuerySet, Sum

from league.changes.writing import Write
from league.core.database.bulk import batches, raw_rows, refresh_statistics
from league.core.errors import Refused
from league.models import Player
from league.roster.finding import player_names
from league.rules.engine.facts import Remark
from league.rules.versions import rulebook
from points.models import Score, ScoreBook, StoredBoard
from points.scores.compute import MANY_EVENTS, in_words, score_events, score_players, with_referrers
from points.scores.rows import COLUMNS, Row, store_rows
from tournaments.models import Award, Event, Finish, Game
from tournaments.results.scoring import EVENTS_PER_BATCH

# A row that differs only in these, as after a drink chip, changes no board.
_ON_BOARDS = [name for name in COLUMNS if name not in ("chips", "lines")]
_on_boards = itemgetter(*map(COLUMNS.index, _ON_BOARDS))
_player_and_cards = itemgetter(*map(COLUMNS.index, ("player_id", "cards")))


def rescore_changed(write: Write) -> None:
    league, book = write.league, rulebook(write.league)
    book_id = ScoreBook.objects.get(league=league, live=True).pk
    scores = Score.objects.filter(book_id=book_id)
    changed = write.players | write.regraded
    # Guests and players on no board can still be someone's referral.
    involved = set(changed)
    spenders: set[int] = set()
    problems: dict[int, list[Remark]] = {}
    warnings: dict[int, list[Remark]] = {}

    events = write.events | _events_of(write.regraded)
    if len(events) >= MANY_EVENTS:
        refresh_statistics(Player, Event, Game, Finish)
    for batch in batches(sorted(events), EVENTS_PER_BATCH):
        computed = score_events(book, batch)
        problems |= computed.problems
        warnings |= computed.warnings
        changed |= _replace(book_id, scores.filter(event_id__in=batch), computed.rows, spenders)
        Event.objects.filter(pk__in=batch).update(revision=league.revision)
        for model, path in ((Finish, "game__event_id__in"), (Award, "event_id__in")):
            players = model.objects.filter(**{path: batch}).order_by().distinct()
            involved.update(pk for (pk,) in raw_rows(players, "player_id"))
    if problems:
        raise Refused(*in_words(problems))
    if len(events) >= MANY_EVENTS:
        refresh_statistics(Score)

    for batch in batches(sorted(with_referrers(involved | changed))):
        # Asked for by player alone: "event is null" would send SQLite through every such row of the book.
        own = raw_rows(scores.filter(player_id__in=batch), "pk", "event_id")
        old = Score.objects.filter(pk__in=[pk for pk, event in own if event is None])
        changed |= _replace(book_id, old, score_players(book, batch), spenders)

    for batch in batches(changed):
        Player.objects.filter(pk__in=batch).update(revision=league.revision)
    if any(Player.objects.filter(pk__in=batch, anonymised=True).exists() for batch in batches(write.players)):
        # They hold names.
        StoredBoard.objects.filter(league=league).delete()
    write.standings_changed |= bool(changed)
    write.warnings += [*in_words(warnings), *_overspent(scores, spenders)]


def rescore_so_far(write: Write) -> None:
    """Bring the scores of a write's events up to date, and leave every warning and all else to its end."""
    if events := write.events - write.rescored:
        early = Write(write.league, write.user, events)
        rescore_changed(early)
        write.standings_changed |= early.standings_changed
        write.rescored |= events


def _events_of(players: set[int]) -> set[int]:
    events: set[int] = set()
    for batch in batches(players):
        events.update(Finish.objects.filter(player_id__in=batch).values_list("game__event_id", flat=True))
        events.update(Award.objects.filter(player_id__in=batch).values_list("event_id", flat=True))
    return events


def _replace(book_id: int, old: QuerySet[Score], new: list[Row], spenders: set[int]) -> set[int]:
    """Swap the rows. Returns the players whose figures differ, and notes those who may have spent cards."""
    before = Counter(raw_rows(old, *_ON_BOARDS))
    if before:
        old.delete()
        after = Counter(map(_on_boards, new))
        changed = {player for player, *_ in (before - after) + (after - before)}
    else:
        changed = {player for player, _ in map(_player_and_cards, new)}
    store_rows(book_id, new)
    spenders.update(player for player, cards in map(_player_and_cards, new) if cards < 0 and player in changed)
    return changed


def _overspent(scores: QuerySet[Score], players: Iterable[int]) -> list[str]:
    short: dict[int, int] = {}
    for batch in batches(players):
        totals = scores.filter(player_id__in=batch).values("player_id").annotate(left=Sum("cards")).filter(left__lt=0)
        short.update(totals.values_list("player_id", "left"))
    return [
        f"{name} has spent more cards than they have earned ({-short[pk]} more)"
        for pk, name in player_names(short).items()
    ]
