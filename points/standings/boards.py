"""A league's boards, never stale.

A process keeps a few rankings, each with the revision that it was read at, and the totals of large boards are stored
with theirs. When the league has moved on, only the players who changed since are read again. So the first page after
a result or a restart costs little, however large the league.
"""

import hashlib
import uuid
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain
from typing import Any

from django.db.models import BigIntegerField, Max, Q, QuerySet, Sum
from django.db.models.functions import Cast

from league.access.privacy import Privacy
from league.changes.writing import is_writing
from league.core.database.bulk import batches, raw_rows
from league.core.database.snapshots import one_moment
from league.core.database.waiting import in_turn
from league.core.date_ranges import ALL_TIME, DateRange, Rows
from league.core.errors import Refused
from league.core.revision_cache import RevisionCache
from league.models import League
from league.models.areas import WHOLE_LEAGUE, Area
from league.rules.engine.formulas.standings_names import RACE_NAMES, ranking_formula
from league.rules.engine.rules import MEASURES, Board, Rules
from league.rules.versions import rulebook
from points.engine.boards import TALLIED, Ranking, Totals, tally, with_points, with_season_prizes
from points.engine.contests import Contest
from points.models import Score, StoredBoard
from points.scores.rows import board_points
from points.standings.catching_up import Basis, BoardAt, Kept, changes_since
from points.standings.catching_up import changed_since as changed_since
from points.standings.catching_up import contenders as contenders
from points.standings.records import contests, scores_at
from points.standings.season_prizes import prize_totals
from tournaments.models import Game

# Sized in bytes.
_rankings: RevisionCache[Kept] = RevisionCache(18_000_000, collect_after=3_000_000)
# Change it when the totals that the same scores give, or the way that they are packed, change.
_STORAGE_FORMAT = 1
# What formulas can read that changes for one player when only others' scores do, or when no score does.
_NOT_OWN = {"average_ranked", "cashes"}


@dataclass(frozen=True)
class BoardFilter:
    """Which scores a board looks at."""

    board: Board
    dates: DateRange = ALL_TIME
    # None for the whole league, which also takes in adjustments that have no venue.
    venues: frozenset[int] | None = None
    # The region that those are the venues of, or the weekday of that venue's night.
    within: Area | None = None

    @property
    def area(self) -> Area:
        """A set of several venues that is no region holds no race, and so stands for a region that doesn't exist."""
        if self.within is not None or self.venues is None:
            return self.within or WHOLE_LEAGUE
        return Area(venue=min(self.venues)) if len(self.venues) == 1 else Area(region=0)

    def rolled(self, league: League) -> "BoardFilter":
        """For a rolling board, with the days that it covers in place of those asked for."""
        days = self.board.rolls and self.board.rolling_days(self.dates.end, league.today())
        return replace(self, dates=DateRange(*days)) if days else self

    def scores(self, league: League) -> QuerySet[Score]:
        rolled = self.rolled(league)
        scores = rolled.dates.limit(Score.objects.live(league))
        return rolled._counting(scores if self.venues is None else scores.filter(venue_id__in=self.venues))

    def score_parts(self, league: League) -> list[QuerySet[Score]]:
        """The same rows as `scores`, asked for in the way that is quickest when all of them are wanted."""
        rolled = self.rolled(league)
        return [rolled._counting(part) for part in scores_at(league, rolled.dates, self.venues)]

    def _counting(self, scores: QuerySet[Score]) -> QuerySet[Score]:
        if self.area.weekday is not None:
            games = self.limit(Game.objects.all())
            scores = scores.filter(Q(game__in=games) | Q(game=None, date__iso_week_day=self.area.weekday + 1))
        if self.board.kinds is not None:
            scores = scores.filter(Q(game=None) | Q(kind__in=self.board.kinds))
        return scores

    def limit(self, rows: Rows, game: str = "") -> Rows:
        """Of games or, given the path to it such as "game__", of rows that belong to a game."""
        wanted = {f"{game}event__venue_id__in": self.venues, f"{game}kind__in": self.board.kinds}
        rows = rows.filter(**{lookup: among for lookup, among in wanted.items() if among is not None})
        if self.area.weekday is not None:
            usual = Q((f"{game}event__weekday", None), (f"{game}event__date__iso_week_day", self.area.weekday + 1))
            rows = rows.filter(usual | Q((f"{game}event__weekday", self.area.weekday)))
        return self.dates.limit(rows, f"{game}event__date")

    def season_prizes(self, league: League) -> dict[int, int]:
        return prize_totals(league, self.dates, self.area)

    def games_counted(self, league: League) -> int | None:
        if self.board.limits:
            return standings(league, self).counted
        if self.board.drop is None:
            return self.board.best
        games = self.rolled(league).limit(Game.objects.scoring().filter(event__league=league))
        return self.board.games_counted(games.count())


def rules_for(league: League, dates: DateRange = ALL_TIME) -> Rules:
    """Those in force on the range's last day. With no end, that is today or the latest result's day."""
    book, day = rulebook(league), dates.end or league.today()
    if dates.end is None and book.versions[-1][0] > day:
        day = Score.objects.live(league).filter(date__gt=day).aggregate(last=Max("date"))["last"] or day
    return book.on(day)


def find_board_filter(
    league: League,
    board: str = "",
    dates: DateRange = ALL_TIME,
    venues: Iterable[int] | None = None,
    privacy: Privacy | None = None,
    area: Area | None = None,
) -> BoardFilter:
    """A board by key, or the default one. With `privacy`, only those that the public may see."""
    rules = rules_for(league, dates)
    boards = privacy.boards(rules) if privacy else rules.boards
    key = board or (next(iter(boards)) if privacy else rules.default_board)
    if key not in boards:
        raise Refused(f"There is no board “{key}”. Boards: {', '.join(boards)}.")
    return BoardFilter(boards[key], dates, None if venues is None else frozenset(venues), area).rolled(league)


def contest(league: League, board_filter: BoardFilter, players: Collection[int] | None = None) -> Contest:
    """The race that a filter describes, read afresh, with all that formulas and limits can ask of it.

    With `players` it has only their scores, which is enough for a board that `catches_up`.
    """
    board, dates, venues, area = board_filter.board, board_filter.dates, board_filter.venues, board_filter.area
    if area == Area(region=0):
        # Only those venues are read, so they are the whole of what the race sees.
        area = WHOLE_LEAGUE
    # The boards that it reads are those of its own version.
    versions = [rules_for(league, dates), *(rules for _, rules in reversed(rulebook(league).versions))]
    rules = next((rules for rules in versions if rules.boards.get(board.key) == board), versions[0])
    return contests(league, rules, venues, players=players).of(board, (dates.start, dates.end), area)


def ranking_of(league: League, race: Contest) -> Ranking:
    """Its `board` has numbers for its limits."""
    return Ranking(race.board, contenders(league, race.totals), race.counted)


def standings(league: League, board_filter: BoardFilter) -> Ranking:
    if is_writing():
        board_filter = board_filter.rolled(league)
        basis, totals = read_totals(league, board_filter, None)
        return Ranking(basis.applied_to(board_filter.board), contenders(league, totals), basis.counted)
    return _no_older_than(league, board_filter, *_version(league))


def standings_as_loaded(league: League, board_filter: BoardFilter) -> Ranking:
    """No older than the `league` in hand. For a page, which has just read that, it saves a query for each board."""
    if is_writing():
        return standings(league, board_filter)
    return _no_older_than(league, board_filter, league.rules_stamp, league.standings_revision)


def _version(league: League) -> tuple[uuid.UUID, int]:
    return League.objects.values_list("rules_stamp", "standings_revision").get(pk=league.pk)


def _no_older_than(league: League, board_filter: BoardFilter, stamp: uuid.UUID, revision: int) -> Ranking:
    board_filter = board_filter.rolled(league)
    # A formula may read a rolling board.
    key = (league.pk, board_filter, None if catches_up(board_filter.board) else league.today())
    kept = _rankings.get(key, stamp)
    if kept and kept.at.revision >= revision:
        return kept.ranking
    with in_turn(key), one_moment():
        stamp, revision = _version(league)
        kept = _rankings.get(key, stamp)
        if kept is None or kept.at.revision < revision:
            kept = _brought_up_to_date(league, board_filter, kept, stamp, revision)
        return _rankings.put(key, stamp, kept, kept.size).ranking


def _brought_up_to_date(
    league: League, board_filter: BoardFilter, kept: Kept | None, stamp: uuid.UUID, revision: int
) -> Kept:
    """From what the process has, or else from what is stored, or else from all the scores."""
    board, read = board_filter.board, partial(read_totals, league, board_filter)
    if catches_up(board):
        if kept and (changes := changes_since(league, kept.at, read)):
            return kept.after(changes, revision, board)
        if row := StoredBoard.objects.filter(league=league, key=storage_key(stamp, board_filter)).first():
            stored = BoardAt.stored(row, board)
            if stored.revision == revision:
                return Kept.of(stored, board)
            if changes := changes_since(league, stored, read):
                return Kept.of(stored, board).after(changes, revision, board)
    return Kept.of(BoardAt.read(league, revision, board, read), board)


@lru_cache(maxsize=200)
def catches_up(board: Board) -> bool:
    """Whether a player's totals can be worked out without reading anyone else's scores."""
    formulas = [*map(ranking_formula, board.formulas), *(one for limit in board.limits for one in limit.formulas)]
    return not any(formula.lookups or not _NOT_OWN.isdisjoint(formula.names) for formula in formulas)


def storage_key(stamp: uuid.UUID, board_filter: BoardFilter) -> str:
    """Equal for the boards whose players have the same totals. The filter must be `rolled`."""
    board, dates, venues = board_filter.board, board_filter.dates, board_filter.venues
    limits = [(limit.key, [(name, formula.text) for name, formula in limit.by_name]) for limit in board.limits]
    games = board.kinds, board.formula and board.formula.text, board.best, board.drop
    where = dates.start, dates.end, venues if venues is None else sorted(venues), tuple(board_filter.area)
    parts = _STORAGE_FORMAT, stamp, games, board.formulas, limits, limits and board.min_games, where
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()


def read_totals(
    league: League, board_filter: BoardFilter, players: Collection[int] | None
) -> tuple[Basis, dict[int, Totals]]:
    """From the scores of these players or, for None, of everyone. The filter must be `rolled`."""
    board = board_filter.board
    if board.is_plain:
        counted, prizes = board_filter.games_counted(league), board_filter.season_prizes(league)
        if players is None:
            parts = board_filter.score_parts(league)
        else:
            parts = [board_filter.scores(league).filter(player_id__in=batch) for batch in batches(players)]
        summing = players is None and counted is None and board.formula is None
        rows = chain.from_iterable(_summed(part) if summing else tallied_rows(part, board) for part in parts)
        return Basis(counted, [*map(list, prizes.items())]), with_season_prizes(tally(rows, counted), prizes)
    race = contest(league, board_filter, players)
    prizes = prize_totals(league, board_filter.dates, Area(*race.area))
    limits = {limit.key: getattr(race.board, limit.key) for limit in board.limits}
    names = {name for text in board.formulas for name in ranking_formula(text).names if name in RACE_NAMES}
    figures = {name: str(race.figures[name]) for name in names}
    return Basis(race.counted, [*map(list, prizes.items())], limits, figures), race.totals


def as_sheet(ranking: Ranking, privacy: Privacy | None = None) -> tuple[tuple[str, ...], Iterator[list[Any]]]:
    """The headings and rows of a whole board, for a file or a terminal."""
    measures, name = (privacy.measures(), privacy.name) if privacy else (MEASURES, lambda name, player: name)
    rows = (
        [
            row.rank,
            name(row.name, row.player),
            row.number,
            *map(row.totals.value, measures),
            row.totals.score(ranking.board),
        ]
        for row in ranking
    )
    return ("rank", "player", "number", *measures, "score"), rows


def tallied_rows(scores: QuerySet[Score], board: Board, *extra: str) -> Iterator[tuple[Any, ...]]:
    """Rows for `tally`, each followed by any `extra` columns, with a formula board's own points filled in."""
    if board.formula is None:
        return raw_rows(scores, *TALLIED, *extra)
    text = board.formula.text
    rows = raw_rows(scores, *TALLIED, *extra, "board_points")
    return (with_points(row, board_points(on_boards, text)) for *row, on_boards in rows)


def _summed(scores: QuerySet[Score]) -> Iterator[tuple[Any, ...]]:
    """Where every game counts, the database can add them up, and `tally` takes the sums as figures brought forward.

    Scores with different `games` stay apart, since only those that have some count toward the average.
    """
    sums = {f"total_{name}": Cast(Sum(name), BigIntegerField()) for name in TALLIED if not name.endswith("_id")}
    grouped = scores.values("player_id", "games").annotate(**sums)
    return ((player, None, *totals) for player, _, *totals in raw_rows(grouped, "player_id", "games", *sums))
