"""The queue of players who may be one person: their names are close, and they never met in a game.

Comparing names is the slow part, so the close pairs are kept in the process, and only new or changed names are
compared again.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from league.changes.writing import Write, is_writing
from league.core.database.bulk import batches, raw_rows
from league.models import League, Player
from league.roster.similar_names import NameIndex, close_pairs
from tournaments.identity.players import numbered
from tournaments.models import DistinctPair, Finish

MOST_LISTED = 100
_LEAGUES_REMEMBERED = 100

# Two players' ids, the lower first.
Pair = tuple[int, int]


class _Known(NamedTuple):
    revision: int
    names: dict[int, str]
    close: set[Pair]
    queue: list[Pair]


_known: dict[UUID, _Known] = {}


def likely_duplicates(league: League) -> list[Pair]:
    """At most `MOST_LISTED`, those with the newest player first. Until the league's next write it costs one query."""
    stamp, revision = League.objects.values_list("rules_stamp", "revision").get(pk=league.pk)
    known = _known.get(stamp)
    if known and known.revision == revision and not is_writing():
        return known.queue
    names, close = _compare(league, known)
    queue = list(islice(_unsettled(league, close), MOST_LISTED))
    if not is_writing():
        if len(_known) >= _LEAGUES_REMEMBERED:
            _known.clear()
        _known[stamp] = _Known(revision, names, close, queue)
    return queue


def tell_apart(write: Write, one: Player, other: Player) -> None:
    """Record that these are two people, which takes them out of the queue."""
    if one != other and not _told_apart(one, other).exists():
        DistinctPair.objects.create(league=write.league, one=one, other=other)
        write.log("told apart", one, after={"not the same person as": numbered(other)})


def restore_pair(write: Write, one: Player, other: Player) -> None:
    if _told_apart(one, other).delete()[0]:
        write.log("changed", one, before={"not the same person as": numbered(other)})


def _told_apart(one: Player, other: Player) -> QuerySet[DistinctPair]:
    return DistinctPair.objects.filter(Q(one=one, other=other) | Q(one=other, other=one))


def _compare(league: League, known: _Known | None) -> tuple[dict[int, str], set[Pair]]:
    players = Player.objects.filter(league=league)
    if known is None:
        names = dict(raw_rows(players, "pk", "name"))
        return names, close_pairs(names.items())
    touched = (players.filter(revision__gt=known.revision), players.filter(pk__gt=max(known.names, default=0)))
    changed = {pk: name for rows in touched for pk, name in raw_rows(rows, "pk", "name") if known.names.get(pk) != name}
    if not changed:
        return known.names, known.close
    names, index = known.names | changed, NameIndex(changed.items())
    close = {pair for pair in known.close if changed.keys().isdisjoint(pair)}
    for pk, name in names.items():
        close.update((min(pk, other), max(pk, other)) for other in index.close_to(name) if other != pk)
    return names, close


def _unsettled(league: League, close: set[Pair]) -> Iterator[Pair]:
    distinct = raw_rows(DistinctPair.objects.filter(league=league), "one", "other")
    open_pairs = close - {(min(pair), max(pair)) for pair in distinct}
    for batch in batches(sorted(open_pairs, key=lambda pair: pair[::-1], reverse=True), 2 * MOST_LISTED):
        players = Player.objects.current().filter(pk__in={pk for pair in batch for pk in pair}, anonymised=False)
        standing = set(players.values_list("pk", flat=True))
        games = defaultdict(set)
        for player, game in raw_rows(Finish.objects.filter(player__in=standing), "player", "game"):
            games[player].add(game)
        yield from ((a, b) for a, b in batch if a in standing and b in standing and games[a].isdisjoint(games[b]))
