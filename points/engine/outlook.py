"""What holds of a race however many more games are held.

Where a board drops games, each one that is held lets one more of everyone's count. That can reorder the board, and so
change who passes down to the routes after it.
"""

from collections.abc import Collection, Iterator
from itertools import islice

from points.engine.boards import Standing
from points.engine.leaders import Leaders
from points.engine.prospects import Cut


def last_in(cut: Cut, leaders: Leaders, passed: Collection[int]) -> Standing | None:
    """Who takes the last slot, if those who are `passed` use none."""
    return next(islice(_rivals(cut, leaders, passed), cut.slots - 1, None), None) if cut.slots else None


def sure_of_a_seat(cut: Cut, leaders: Leaders, passed: Collection[int]) -> set[int]:
    counted, orders = leaders.scores.counted, [leaders]
    if cut.board.drop is not None and counted:
        most = max(map(len, leaders.scores.by_player.values()), default=0)
        orders += map(leaders.counting, range(counted + 1, min(most, cut.board.best or most) + 1))
    return set.intersection(*(set(_seated(cut, order, passed)) for order in orders))


def _seated(cut: Cut, leaders: Leaders, passed: Collection[int]) -> Iterator[int]:
    last = last_in(cut, leaders, passed)
    for row in _rivals(cut, leaders, passed) if cut.slots != 0 else ():
        if last and row.rank > last.rank:
            return
        yield row.player


def _rivals(cut: Cut, leaders: Leaders, passed: Collection[int]) -> Iterator[Standing]:
    return (row for row in leaders.down_to(cut.limits.at_least) if row.player not in passed)
