"""What a change to the results does to ranks and seats. The caller rolls the change back to make it a preview."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from league.access.privacy import Privacy
from league.changes.writing import Write
from league.core.date_ranges import ALL_TIME, DateRange
from league.models import League
from points.engine.periods import Period
from points.finals.corrections import Difference, compare
from points.finals.lists import Qualifiers, read_list
from points.finals.periods import final_names
from points.finals.qualifying.races import run_race
from points.finals.series import Series
from points.models import FinalPeriod
from points.standings.boards import BoardFilter, find_board_filter, standings

_MOST_SHOWN = 30


class _Place(NamedTuple):
    name: str
    rank: int
    total: Decimal | None


@dataclass(frozen=True)
class _Board:
    title: str
    # Each player's name and their place before and after, which is None off the board.
    moves: list[tuple[str, _Place | None, _Place | None]]
    more: int


@dataclass(frozen=True)
class _Final:
    title: str
    # If so, the lines are those that reopening it would change.
    closed: bool
    lines: list[Difference]
    more: int


@dataclass(frozen=True)
class Effects:
    boards: list[_Board]
    finals: list[_Final]


def closed_periods(league: League) -> list[tuple[datetime.date, datetime.date]]:
    """The first and last day of each."""
    closed = league.final_periods.filter(state=FinalPeriod.State.CLOSED, heat_of=None)
    return list(closed.values_list("start", "end"))


def effects_of(write: Write, days: list[datetime.date], change: Callable[[], object]) -> Effects:
    """On the default board and on every final, in the periods that hold these days."""
    league = write.league
    periods = list(dict.fromkeys(_periods(league, days)))
    first = [period for key, period in periods if key == periods[0][0]]
    spans = {period.title: DateRange(*period) for period in first} or {"all time": ALL_TIME}
    # Money that is hidden from the public is not from a manager, but the board that players argue about is theirs.
    boards = {title: find_board_filter(league, "", dates, privacy=Privacy(league)) for title, dates in spans.items()}
    ranks, lists = {title: _places(league, board) for title, board in boards.items()}, _lists(league, periods)
    change()
    write.settle()
    finals = []
    for key, after in _lists(league, periods).items():
        lines = compare(lists[key], after) if key in lists else []
        if lines or not after.heat:
            finals.append(_Final(after.title, after.closed, lines[:_MOST_SHOWN], len(lines[_MOST_SHOWN:])))
    moved = [_moves(f"{one.board.name}, {title}", ranks[title], _places(league, one)) for title, one in boards.items()]
    return Effects(moved, finals)


def _periods(league: League, days: list[datetime.date]) -> Iterator[tuple[str, Period]]:
    for key in final_names(league):
        calendar = Series(league, key).calendar
        yield from ((key, period) for day in sorted(days) if (period := calendar.holding(day)))


def _places(league: League, board: BoardFilter) -> dict[int, _Place]:
    return {row.player: _Place(row.name, row.rank, row.totals.score(board.board)) for row in standings(league, board)}


def _moves(title: str, before: dict[int, _Place], after: dict[int, _Place]) -> _Board:
    moves = [(place.name, before.get(pk), after.get(pk)) for pk, place in (before | after).items()]
    # Those whose own total changes come before those whom they pass.
    moves = sorted(
        (move for move in moves if move[1] != move[2]),
        key=lambda move: (
            bool(move[1] and move[2] and move[1].total == move[2].total),
            not move[2],
            move[2] and move[2].rank,
        ),
    )
    return _Board(title, moves[:_MOST_SHOWN], len(moves[_MOST_SHOWN:]))


def _lists(league: League, periods: list[tuple[str, Period]]) -> dict[tuple[str, Period], Qualifiers]:
    """As the results make them now, even where the period is closed."""
    return {
        (heat.key, period): read_list(heat, period, run_race(heat, period, heat.rules(period)))
        for key, period in periods
        for heat in Series(league, key).heats(period)
    }
