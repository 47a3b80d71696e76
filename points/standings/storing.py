"""Storing the totals of large boards, so that no page has to add them up.

Nothing depends on a board being stored, or on how lately: a reader catches up with what has changed since. So this
runs in the background, outside the league's lock, and also fills the table after an upgrade, a restore or a rescore.
"""

import datetime
import math
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product

from league.core.date_ranges import ALL_TIME, DateRange, month_of
from league.core.phrases import counted
from league.core.revision_cache import RevisionCache
from league.core.snapshots import one_moment
from league.models import League, Player, Region, Venue
from league.models.areas import Area
from league.rules.engine.rules import Board
from league.rules.versions import rulebook
from points.engine.packing import Packed
from points.engine.periods import Calendar
from points.models import Score, StoredBoard
from points.standings.boards import BoardFilter, catches_up, read_totals, rules_for, storage_key
from points.standings.catching_up import BoardAt, changes_since, contenders, differing
from points.standings.earlier_days import chart_days, week_before

# A board with fewer scores than this is read in a few milliseconds.
_LEAST_SCORES = 2000
# A stored board is brought up to date once more players than this have changed.
_MOST_BEHIND = 300
# By rules stamp, the revision and the day at which nothing was left to do.
_finished: RevisionCache[bool] = RevisionCache(1000)


def store_boards(league: League, seconds: float = math.inf) -> bool:
    """Store those that are missing or far behind, the most read first. Returns False if the time ran out first."""
    deadline = time.monotonic() + seconds
    league.refresh_from_db()
    stamp, version = league.rules_stamp, (league.standings_revision, league.today())
    if _finished.get(stamp, version):
        return True
    rows = StoredBoard.objects.filter(league=league)
    stored, behind, wanted = dict(rows.values_list("key", "revision")), _behind_before(league), set()
    for board_filter in _worth_storing(league):
        key = storage_key(stamp, board_filter)
        due = key not in wanted and stored.get(key, -1) < behind
        if due and (time.monotonic() > deadline or not _store(league, board_filter, key)):
            return False
        wanted.add(key)
    for key in stored.keys() - wanted:
        rows.filter(key=key).delete()
    return _finished.put(stamp, version, True)


def _behind_before(league: League) -> int:
    """A board that was stored before this revision is far behind, or holds a name that has been erased."""
    changed = Player.objects.filter(league=league).order_by("-revision").values_list("revision", "anonymised")
    latest = list(changed[: _MOST_BEHIND + 1])
    return max((revision for at, (revision, erased) in enumerate(latest) if erased or at == _MOST_BEHIND), default=0)


def _store(league: League, board_filter: BoardFilter, key: str) -> bool:
    """Returns False if the rules have changed meanwhile."""
    board, rows = board_filter.board, StoredBoard.objects.filter(league=league, key=key)
    read = partial(read_totals, league, board_filter)
    with one_moment():
        now = League.objects.filter(pk=league.pk, rules_stamp=league.rules_stamp)
        if (revision := now.values_list("standings_revision", flat=True).first()) is None:
            return False
        old = BoardAt.stored(row, board) if (row := rows.first()) else None
        changes = changes_since(league, old, read) if old else None
        if old is None or changes is None:
            _, basis, packed = BoardAt.read(league, revision, board, read)
        else:
            basis, packed = changes.basis, old.packed.replaced(changes.players, changes.fresh)
    if old and packed.loose == 0 and changes:
        # Only if the row is still the one that was read.
        rows.filter(revision=old.revision).update(revision=revision, basis=basis)
        return True
    totals = (Packed.of(packed, board) if packed.loose else packed).to_bytes()
    values = {"revision": revision, "players": len(packed), "basis": basis, "totals": totals}
    new = StoredBoard(league=league, key=key, **vars(board_filter.dates), **values)
    StoredBoard.objects.bulk_create([new], update_conflicts=True, unique_fields=["league", "key"], update_fields=values)
    return True


def _worth_storing(league: League) -> Iterator[BoardFilter]:
    """The large boards that pages show, and the earlier ones behind their arrows and charts."""
    days = Score.objects.live(league).values_list("date", flat=True)
    first, last, today = days.order_by("date").first(), days.order_by("-date").first(), league.today()
    if not (first and last and days[_LEAST_SCORES - 1 :].exists()):
        return
    rows = StoredBoard.objects.filter(league=league)
    stored = dict(rows.values_list("key", "players"))

    @cache
    def is_large(dates: DateRange, venues: frozenset[int] | None) -> bool:
        return BoardFilter(Board("", ""), dates, venues).score_parts(league)[0][_LEAST_SCORES - 1 :].exists()

    for (venues, area), dates in product(_areas(league), _ranges(league)):
        rules = rules_for(league, dates)
        for board in filter(catches_up, rules.boards.values()):
            whole = BoardFilter(board, dates, venues, area).rolled(league)
            if (key := storage_key(league.rules_stamp, whole)) not in stored and not is_large(whole.dates, venues):
                continue
            yield whole
            earlier = [week_before(dates, today)]
            if area is None and (today in dates or board.key == rules.default_board):
                players = stored.get(key) or rows.filter(key=key).values_list("players", flat=True).first()
                earlier += chart_days(dates, first, last, players or 1)[:-1]
            for day in filter(None, earlier):
                part = replace(whole, dates=DateRange(dates.start, day)).rolled(league)
                if storage_key(league.rules_stamp, part) in stored or is_large(part.dates, venues):
                    yield part


def _areas(league: League) -> list[tuple[frozenset[int] | None, Area | None]]:
    """The whole league, and each region with its venues."""
    venues = defaultdict(set)
    for venue, region in Venue.objects.filter(league=league, region__isnull=False).values_list("pk", "region"):
        venues[region].add(venue)
    return [(None, None), *((frozenset(own), Area(region=region)) for region, own in venues.items())]


def _ranges(league: League) -> list[DateRange]:
    """All time, the seasons, and the months and finals' periods that have events. The running ones come first."""
    book, today = rulebook(league), league.today()
    days = list(league.events.order_by().values_list("date", flat=True).distinct())
    found = {ALL_TIME, *map(month_of, days), *(DateRange(season.start, season.end) for season in book.seasons)}
    for calendar in (Calendar(book, key) for key in book.on(today).finals):
        found.update(DateRange(*period) for day in days if (period := calendar.holding(day)))
    return sorted(found, key=lambda dates: (today in dates, dates.start or datetime.date.min), reverse=True)


def misstored_boards(league: League) -> Iterator[str]:
    """Each stored board that would give a reader other totals than the scores do. Call it inside `one_moment`."""
    rows = StoredBoard.objects.filter(league=league)
    boards = dict.fromkeys(board for _, rules in rulebook(league).versions for board in rules.boards.values())
    areas = _areas(league)
    for pk, key, *days in rows.order_by("pk").values_list("pk", "key", "start", "end"):
        filters = (BoardFilter(board, DateRange(*days), *area) for board in boards for area in areas)
        # No reader looks for a row that matches none of these.
        board_filter = next((one for one in filters if storage_key(league.rules_stamp, one) == key), None)
        if board_filter and (fault := _fault(league, rows.get(pk=pk), board_filter)):
            where = Region.objects.filter(pk=board_filter.area.region or 0).first() or "the league"
            yield f"the stored {board_filter.board.name} board of {where}, {_in_words(*days)}, {fault}"


def _in_words(start: datetime.date | None, end: datetime.date | None) -> str:
    return " ".join([*[f"from {start}"] * bool(start), *[f"to {end}"] * bool(end)]) or "for all time"


def _fault(league: League, row: StoredBoard, board_filter: BoardFilter) -> str:
    read = partial(read_totals, league, board_filter)
    try:
        stored = BoardAt.stored(row, board_filter.board)
    except (zlib.error, ValueError, TypeError):
        return "is damaged"
    if (changes := changes_since(league, stored, read)) is None:
        return ""
    shown, due = stored.packed.replaced(changes.players, changes.fresh), contenders(league, read(None)[1])
    wrong = differing({*shown, *due}, shown, due)
    return f"differs from the scores for {counted(len(wrong), 'player')}" if wrong else ""
