"""Whose totals, ranks and seats a change of rules would move, worked out without storing anything."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from operator import itemgetter

from django.db.models import Max

from league.core.errors import Refused
from league.models import League, Season
from league.models.rules import FROM_THE_START
from league.rules.engine.facts import Remark
from league.rules.engine.rulebook import Rulebook
from league.rules.engine.rules import Board, Rules
from league.rules.engine.stages import overlapping_seasons
from league.rules.files import RulesFile
from league.rules.versions import rulebook
from points.engine.boards import TALLIED, Ranking, ScoredTotals, Standing, Totals, tally, with_season_prizes
from points.engine.finals import SCORE_COLUMNS
from points.engine.periods import Period
from points.finals.corrections import Difference, compare
from points.finals.lists import current_lists, read_list
from points.finals.qualifying.races import run_race
from points.finals.series import Series
from points.models import Score
from points.rule_changes.applying import LaterVersions, proposed_rulebook
from points.scores.compute import all_rows, in_words
from points.scores.rows import COLUMNS, Row, board_points
from points.standings.boards import BoardFilter, contenders, ranking_of, standings
from points.standings.records import contests

_tallied = itemgetter(*map(COLUMNS.index, TALLIED))
_raced = itemgetter(*map(COLUMNS.index, (*SCORE_COLUMNS, "date", "board_points")))
_KIND, _BOARD_POINTS = COLUMNS.index("kind"), COLUMNS.index("board_points")


@dataclass(frozen=True)
class Move:
    name: str
    # None where the player is not on the board.
    before: Standing | None
    after: Standing | None

    def scores(self, board: Board) -> list[Decimal | None]:
        """Before and after. On a board ranked by a formula, the figure before is by the formula that it had, if any."""
        return [row and _score(row.totals, board) for row in (self.before, self.after)]


def _score(totals: Totals, board: Board) -> Decimal | None:
    if board.measure != "score":
        return totals.score(board)
    return totals.figures.get("score") if isinstance(totals, ScoredTotals) else None


@dataclass(frozen=True)
class Impact:
    """On one board, over all time."""

    board: Board
    moves: list[Move]
    unmoved: int


def _rules_for_boards(league: League, book: Rulebook, start: datetime.date | None) -> tuple[Rules, Rules]:
    """Today's rules and the proposed ones, as they stand once the change has started and every result is in."""
    day = max(league.today(), start or FROM_THE_START)
    day = Score.objects.live(league).filter(date__gt=day).aggregate(last=Max("date"))["last"] or day
    return rulebook(league).on(day), book.on(day)


def boards_to_compare(
    league: League, file: RulesFile, start: datetime.date | None = None, later: LaterVersions = None
) -> list[str]:
    """The default board, as "", and any other whose own settings change."""
    old, new = _rules_for_boards(league, proposed_rulebook(league, file, start, later), start)
    changed = (key for key, board in new.boards.items() if old.boards.get(key, board) != board)
    return ["", *(key for key in changed if key != new.default_board)]


def impact(
    league: League, file: RulesFile, start: datetime.date | None, board: str = "", later: LaterVersions = None
) -> Impact:
    """Raises `Refused` if the rules can't score the league's results."""
    book = proposed_rulebook(league, file, start, later)
    old, new = _rules_for_boards(league, book, start)
    board_filter = BoardFilter(new.boards[board or new.default_board])
    problems: dict[int, list[Remark]] = {}
    if board_filter.board.is_plain and not board_filter.board.rolls:
        counted = board_filter.games_counted(league)
        totals = tally(_rows(league, book, board_filter.board, problems), counted)
        totals = with_season_prizes(totals, board_filter.season_prizes(league))
        ranking = Ranking(board_filter.board, contenders(league, totals), counted)
    else:
        rows = list(all_rows(league, book, problems))
        ranking = ranking_of(
            league, contests(league, new, proposed=lambda _: rows).of(board_filter.board, (None, None))
        )
    if problems:
        raise Refused(*in_words(problems))
    after = {row.player: row for row in ranking}
    before = {row.player: row for row in standings(league, BoardFilter(old.boards[board or old.default_board]))}
    everyone = after | {pk: row for pk, row in before.items() if pk not in after}
    both = (Move(row.name, before.get(pk), after.get(pk)) for pk, row in everyone.items())
    moves = [move for move in both if move.before != move.after or len({*move.scores(board_filter.board)}) > 1]
    return Impact(board_filter.board, moves, len(everyone) - len(moves))


def seat_changes(
    league: League, file: RulesFile, start: datetime.date | None, later: LaterVersions = None
) -> dict[str, list[Difference]]:
    """By its title, how each list that is open today would change. Wins carried in are taken as they stand."""
    book = proposed_rulebook(league, file, start, later)
    found: dict[str, list[Difference]] = {}
    for listing in current_lists(league):
        new = Series(league, listing.key, book) if listing.key in book.on(listing.period.end).finals else None
        period = new and _moved_period(new, listing.period)
        if new and period and not listing.closed:
            rows = [_raced(row) for row in all_rows(league, book, {}, period)]
            found |= _heat_by_heat(Series(league, listing.key), listing.period, new, period, rows)
    return found


def season_move(season: Season, name: str, start: datetime.date, end: datetime.date) -> dict[str, list[Difference]]:
    """By its title, how each open list of a season would change with these dates. Raises `Refused` for an overlap."""
    league, book = season.league, rulebook(season.league)
    found: dict[str, list[Difference]] = {}
    seasons = (replace(one, name=name, start=start, end=end) if one.id == season.pk else one for one in book.seasons)
    moved = replace(book, seasons=tuple(seasons))
    if problems := list(overlapping_seasons(moved)):
        raise Refused(*problems)
    for key in (key for key, final in book.on(season.end).finals.items() if final.seasons):
        old, new = Series(league, key), Series(league, key, moved)
        before = old.calendar.holding(season.end)
        if before and before not in old.closed_periods and (after := _moved_period(new, before)):
            found |= _heat_by_heat(old, before, new, after, None) if after != before else {}
    return found


def _moved_period(new: Series, period: Period) -> Period | None:
    """What an open period becomes. Months that are regrouped become none."""
    was = Series(new.league, new.key).calendar.season_of(period)
    season = next((one for one in new.book.seasons if was and one.id == was.id), None)
    moved = new.calendar.holding(season.end if season else period.end)
    final = new.final(moved) if moved else None
    return moved if final and (moved == period or final.weeks or final.seasons) else None


def _heat_by_heat(
    old: Series, before: Period, new: Series, after: Period, rows: list[Row] | None
) -> dict[str, list[Difference]]:
    if old.final(before).per != new.final(after).per:
        return {}
    found = {}
    for area in dict.fromkeys(heat.area for heat in (*old.heats(before), *new.heats(after))):
        listing, heat = read_list(old.heat(area), before), new.heat(area)
        race = run_race(heat, after, new.rules(after), proposed=rows)
        found[listing.title] = compare(listing, read_list(heat, after, race))
    return found


def _rows(league: League, book: Rulebook, board: Board, problems: dict[int, list[Remark]]) -> Iterator[Row]:
    for full in all_rows(league, book, problems):
        row = _tallied(full)
        if row[1] is None:
            yield row
        elif board.kinds is None or full[_KIND] in board.kinds:
            yield (*row[:2], board_points(full[_BOARD_POINTS], board.formula.text), *row[3:]) if board.formula else row
