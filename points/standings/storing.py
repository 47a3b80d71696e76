"""Storing the totals of large boards, so that no page has to add them up.

Nothing depends on a board being stored, or on how lately: a reader catches up with what has changed since. So this
runs in the background, outside the league's lock, and also fills the table after an upgrade, a restore or a rescore.
"""

import datetime
import math
import time
import zlib
from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import product
from typing import Any

from league.core.database.bulk import raw_rows
from league.core.database.snapshots import one_moment
from league.core.date_ranges import ALL_TIME, DateRange, month_of
from league.core.phrases import counted
from league.core.revision_cache import RevisionCache
from league.models import League, Player, Region, Venue
from league.models.areas import Area
from league.rules.engine.rules import Board
from league.rules.versions import rulebook
from points.engine.boards import GAME, PLAYER, TALLIED, Contender, Totals, tally, with_points, with_season_prizes
from points.engine.packing import Packed
from points.engine.periods import Calendar
from points.models import Score, StoredBoard
from points.scores.rows import board_points
from points.standings.boards import BoardFilter, catches_up, read_totals, rules_for, storage_key
from points.standings.catching_up import Basis, BoardAt, changes_since, contenders, differing
from points.standings.earlier_days import chart_days, week_before

# A board with fewer scores than this is read in a few milliseconds.
_LEAST_SCORES = 2000
# A stored board is brought up to date once more players than this have changed.
_MOST_BEHIND = 300
# The scores of a range are held in memory, for all its boards to share, only up to this many.
_MOST_SHARED = 150_000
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
    stored, behind = dict(rows.values_list("key", "revision")), _behind_before(league)
    wanted: set[str] = set()
    for group in _worth_storing(league):
        by_key = {storage_key(stamp, one): one for one in group}
        due = {key: one for key, one in by_key.items() if key not in wanted and stored.get(key, -1) < behind}
        wanted.update(by_key)
        for part in _in_parts(league, due, stored):
            if time.monotonic() > deadline or not _store(league, part):
                return False
    for key in stored.keys() - wanted:
        rows.filter(key=key).delete()
    return _finished.put(stamp, version, True)


def _behind_before(league: League) -> int:
    """A board that was stored before this revision is far behind, or holds a name that has been erased."""
    changed = Player.objects.filter(league=league).order_by("-revision").values_list("revision", "anonymised")
    latest = list(changed[: _MOST_BEHIND + 1])
    return max((revision for at, (revision, erased) in enumerate(latest) if erased or at == _MOST_BEHIND), default=0)


def _in_parts(league: League, due: dict[str, BoardFilter], stored: Container[str]) -> Iterator[dict[str, BoardFilter]]:
    """One at a time, except for new boards that can all be added up from one reading of a range's scores."""
    shared = {key: one for key, one in due.items() if key not in stored and one.board.is_plain and not one.board.rolls}
    if len(shared) < 2 or _widest(shared.values()).score_parts(league)[0][_MOST_SHARED:].exists():
        shared = {}
    yield from filter(None, [shared, *({key: one} for key, one in due.items() if key not in shared)])


def _widest(filters: Collection[BoardFilter]) -> BoardFilter:
    """It takes in the scores of all these, which differ only in their boards and their last days."""
    return replace(max(filters, key=lambda one: one.dates.end or datetime.date.max), board=Board("", ""))


def _store(league: League, filters: dict[str, BoardFilter]) -> bool:
    """Returns False if the rules have changed meanwhile."""
    with one_moment():
        now = League.objects.filter(pk=league.pk, rules_stamp=league.rules_stamp)
        if (revision := now.values_list("standings_revision", flat=True).first()) is None:
            return False
        found = (
            _read_together(league, filters) if len(filters) > 1 else _caught_up(league, *next(iter(filters.items())))
        )
        rows = [
            StoredBoard(league=league, key=key, **vars(filters[key].dates), revision=revision, **values)
            for key, values in found
        ]
    changing = ["revision", "players", "basis", "totals"]
    StoredBoard.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["league", "key"], update_fields=changing
    )
    return True


def _caught_up(league: League, key: str, board_filter: BoardFilter) -> Iterator[tuple[str, dict[str, Any]]]:
    board, read = board_filter.board, partial(read_totals, league, board_filter)
    row = StoredBoard.objects.filter(league=league, key=key).first()
    if row and (changes := changes_since(league, old := BoardAt.stored(row, board), read)):
        if changes.players:
            yield key, _columns(changes.basis, old.packed.replaced(changes.players, changes.fresh), board)
        else:
            yield key, {"basis": changes.basis, "players": row.players, "totals": row.totals}
    else:
        basis, totals = read(None)
        yield key, _columns(basis, contenders(league, totals), board)


def _read_together(league: League, filters: dict[str, BoardFilter]) -> Iterator[tuple[str, dict[str, Any]]]:
    parts, width = _widest(filters.values()).score_parts(league), len(TALLIED)
    columns = (*TALLIED, "date", "kind", "board_points")
    scores: list[Any] = [(row[:width], *row[width:]) for part in parts for row in raw_rows(part, *columns)]
    named = contenders(league, dict.fromkeys((row[PLAYER] for row, *_ in scores), Totals()))
    for key, one in filters.items():
        board, last, counted = one.board, one.dates.end or datetime.date.max, one.games_counted(league)
        rows = [
            with_points(row, board_points(worth, board.formula.text)) if board.formula else row
            for row, date, kind, worth in scores
            if date <= last and (board.kinds is None or row[GAME] is None or kind in board.kinds)
        ]
        prizes = one.season_prizes(league)
        totals = with_season_prizes(tally(rows, counted), prizes)
        found = {pk: Contender(named[pk].name, named[pk].number, own) for pk, own in totals.items()}
        yield key, _columns(Basis(counted, [*map(list, prizes.items())]), found, board)


def _columns(basis: Basis, found: Mapping[int, Contender], board: Board) -> dict[str, Any]:
    return {"basis": basis, "players": len(found), "totals": Packed.of(found, board).to_bytes()}


def _worth_storing(league: League) -> Iterator[list[BoardFilter]]:
    """For each range and area, its large boards and the earlier ones behind their arrows and charts."""
    days = Score.objects.live(league).values_list("date", flat=True)
    first, last, today = days.order_by("date").first(), days.order_by("-date").first(), league.today()
    if not (first and last and days[_LEAST_SCORES - 1 :].exists()):
        return
    players = dict(StoredBoard.objects.filter(league=league).values_list("key", "players"))
    key_of = partial(storage_key, league.rules_stamp)

    @cache
    def has_many_scores(dates: DateRange, venues: frozenset[int] | None) -> bool:
        return BoardFilter(Board("", ""), dates, venues).score_parts(league)[0][_LEAST_SCORES - 1 :].exists()

    def is_large(one: BoardFilter) -> bool:
        return key_of(one) in players or has_many_scores(one.dates, one.venues)

    for (venues, area), dates in product(_areas(league), _ranges(league)):
        rules, group = rules_for(league, dates), []
        filters = (BoardFilter(board, dates, venues, area) for board in rules.boards.values() if catches_up(board))
        for whole in filter(is_large, (one.rolled(league) for one in filters)):
            earlier = [week_before(dates, today)]
            if area is None and (today in dates or whole.board.key == rules.default_board):
                if key_of(whole) not in players:
                    players[key_of(whole)] = whole.scores(league).values("player").distinct().count()
                earlier += chart_days(dates, first, last, players[key_of(whole)] or 1)[:-1]
            parts = (replace(whole, dates=DateRange(dates.start, day)).rolled(league) for day in earlier if day)
            group += [whole, *filter(is_large, parts)]
        yield group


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
