"""A league's boards, read from the scores table and never stale.

A ranking is kept in the process with the revision that it was read at. When the league has moved on, only the
players who changed since are read again, so the first page after a result costs little however large the league.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import BigIntegerField, Max, Q, QuerySet, Sum
from django.db.models.functions import Cast

from league.access.privacy import Privacy
from league.changes.writing import is_writing
from league.core.bulk import batches, raw_rows
from league.core.date_ranges import ALL_TIME, DateRange, Rows
from league.core.errors import Refused
from league.core.revision_cache import RevisionCache
from league.models import League, Player
from league.models.areas import WHOLE_LEAGUE, Area
from league.rules.engine.rules import MEASURES, Board, Rules
from league.rules.versions import rulebook
from points.engine.boards import TALLIED, Contender, Ranking, Totals, tally, with_points, with_season_prizes
from points.engine.contests import Contest
from points.models import Score
from points.scores.rows import board_points
from points.standings.records import contests
from points.standings.season_prizes import prize_totals
from tournaments.models import Game

_MOST_CHANGED = 5000
# Sized in rows. Even an empty ranking takes some room.
_rankings: RevisionCache[tuple[int, Ranking, dict[int, int]]] = RevisionCache(400_000)
_LEAST_ROWS = 150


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
        if self.venues is not None:
            scores = scores.filter(venue_id__in=self.venues)
        if self.area.weekday is not None:
            games = rolled.limit(Game.objects.all())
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


def contest(league: League, board_filter: BoardFilter) -> Contest:
    """The race that a filter describes, read afresh, with all that formulas and limits can ask of it."""
    board, dates, venues, area = board_filter.board, board_filter.dates, board_filter.venues, board_filter.area
    if area == Area(region=0):
        # Only those venues are read, so they are the whole of what the race sees.
        area = WHOLE_LEAGUE
    # The boards that it reads are those of its own version.
    versions = [rules_for(league, dates), *(rules for _, rules in reversed(rulebook(league).versions))]
    rules = next((rules for rules in versions if rules.boards.get(board.key) == board), versions[0])
    return contests(league, rules, venues).of(board, (dates.start, dates.end), area)


def ranking_of(league: League, race: Contest) -> Ranking:
    """Its `board` has numbers for its limits."""
    return Ranking(race.board, contenders(league, race.totals), race.counted)


def standings(league: League, board_filter: BoardFilter) -> Ranking:
    board_filter = board_filter.rolled(league)
    if not board_filter.board.is_plain:
        return _by_formulas(league, board_filter)
    if is_writing():
        return _read(league, board_filter, board_filter.games_counted(league), board_filter.season_prizes(league))
    # Read before the scores: a write that lands in between is then picked up again next time.
    stamp, revision = League.objects.values_list("rules_stamp", "standings_revision").get(pk=league.pk)
    key = (stamp, board_filter)
    cached_revision, ranking, old_prizes = _rankings.get(key) or (-1, None, {})
    if ranking is not None and cached_revision == revision:
        return ranking
    counted, prizes = board_filter.games_counted(league), board_filter.season_prizes(league)
    changed = changed_since(league, cached_revision) if ranking is not None and ranking.counted == counted else None
    if ranking is None or changed is None:
        ranking = _read(league, board_filter, counted, prizes)
    elif changed := [*{*changed, *(player for player, _ in prizes.items() ^ old_prizes.items())}]:
        rows = tallied_rows(board_filter.scores(league).filter(player_id__in=changed), board_filter.board)
        ranking = ranking.updated(changed, contenders(league, with_season_prizes(tally(rows, counted), prizes)))
    _rankings.put(key, None, (revision, ranking, prizes), max(_LEAST_ROWS, len(ranking.contenders)))
    return ranking


def _by_formulas(league: League, board_filter: BoardFilter) -> Ranking:
    """Anyone's result can move everyone's figures here, so the board is read again whole."""
    if is_writing():
        return ranking_of(league, contest(league, board_filter))
    stamp, revision = League.objects.values_list("rules_stamp", "standings_revision").get(pk=league.pk)
    # It may read a rolling board.
    key = (stamp, board_filter, league.today())
    cached_revision, ranking, _ = _rankings.get(key) or (-1, None, {})
    if ranking is None or cached_revision != revision:
        ranking = ranking_of(league, contest(league, board_filter))
        _rankings.put(key, None, (revision, ranking, {}), max(_LEAST_ROWS, len(ranking.contenders)))
    return ranking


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


def changed_since(league: League, revision: int) -> list[int] | None:
    """The players whose names or figures changed after a revision. None if it is quicker to read everyone again."""
    players = Player.objects.filter(league=league, revision__gt=revision)
    changed = list(players.values_list("pk", flat=True)[: _MOST_CHANGED + 1])
    return changed if len(changed) <= _MOST_CHANGED else None


def tallied_rows(scores: QuerySet[Score], board: Board, *extra: str) -> Iterator[tuple[Any, ...]]:
    """Rows for `tally`, each followed by any `extra` columns, with a formula board's own points filled in."""
    if board.formula is None:
        return raw_rows(scores, *TALLIED, *extra)
    text = board.formula.text
    rows = raw_rows(scores, *TALLIED, *extra, "board_points")
    return (with_points(row, board_points(on_boards, text)) for *row, on_boards in rows)


def contenders(league: League, totals: Mapping[int, Totals]) -> dict[int, Contender]:
    return {pk: Contender(name, number, totals[pk]) for pk, name, number in _names(league, totals) if pk in totals}


def _names(league: League, players: Collection[int]) -> Iterator[tuple[Any, ...]]:
    if len(players) > _MOST_CHANGED:
        yield from raw_rows(Player.objects.filter(league=league), "pk", "name", "number")
    else:
        for batch in batches(players):
            yield from raw_rows(Player.objects.filter(pk__in=batch), "pk", "name", "number")


def _read(league: League, board_filter: BoardFilter, counted: int | None, prizes: Mapping[int, int]) -> Ranking:
    scores = board_filter.scores(league)
    rows = (
        _summed(scores)
        if counted is None and board_filter.board.formula is None
        else tallied_rows(scores, board_filter.board)
    )
    return Ranking(board_filter.board, contenders(league, with_season_prizes(tally(rows, counted), prizes)), counted)


def _summed(scores: QuerySet[Score]) -> Iterator[tuple[Any, ...]]:
    """Where every game counts, the database can add them up, and `tally` takes the sums as figures brought forward.

    Scores with different `games` stay apart, since only those that have some count toward the average.
    """
    sums = {f"total_{name}": Cast(Sum(name), BigIntegerField()) for name in TALLIED if not name.endswith("_id")}
    grouped = scores.values("player_id", "games").annotate(**sums)
    return ((player, None, *totals) for player, _, *totals in raw_rows(grouped, "player_id", "games", *sums))
