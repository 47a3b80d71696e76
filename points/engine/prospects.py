"""Where a route's cut lies, and what a player must do to get above it.

Whatever is asked of a player is enough for a seat, as long as nobody else's results change.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from league.core.phrases import counted, ordinal
from league.rules.engine.numbers import LARGEST, UNIT
from league.rules.engine.rules import Board, Route
from points.engine.boards import WHOLE_MEASURES, Standing, Totals, level
from points.engine.leaders import Leaders
from points.engine.seats import amount, seat_reason

# How many games ahead to look for a target that someone has already reached in one game.
_MOST_GAMES_AHEAD = 10
# A lead on one of these tiebreaks can be lost by playing on.
_CAN_FALL = frozenset({"average", "profit", "cards"})
LEVEL = "Level with"


class Cut(NamedTuple):
    """How one race of one route came out."""

    route: Route
    board: Board
    where: str
    # None where everyone who meets the route's minimum is seated.
    slots: int | None
    seated: int
    # The last player in, once the slots are full.
    last: Standing | None
    currency: str = ""
    applied: Route | None = None

    @property
    def limits(self) -> Route:
        """The route, with numbers for the limits that follow the venue."""
        return self.applied or self.route

    def in_words(self, value: Decimal, more: bool = False) -> str:
        """So much of what the board ranks by."""
        return amount(value, self.board.measure, more, self.currency)

    def reason(self, row: Standing, carried: int = 0) -> str:
        """Why a player of this race is in, or in line."""
        rank, measure = 0 if self.slots is None else row.rank, self.board.measure
        worth = (
            measure,
            None if row.totals.score(self.board) is None else row.totals.compared(measure),
            self.currency,
            carried,
        )
        return seat_reason("standing", rank, self.route.per, self.where, *worth)

    @property
    def rank(self) -> int | None:
        return self.last.rank if self.last else None

    @property
    def value(self) -> Decimal | None:
        return self.last.totals.value(self.board.rank_by) if self.last else None

    @property
    def text(self) -> str:
        if self.last:
            worth = self.in_words(self.last.totals.value(self.board.rank_by))
            return f"The cut is at {ordinal(self.last.rank)}, with {worth}"
        if self.slots is not None and self.slots > self.seated:
            return f"{counted(self.slots - self.seated, 'seat')} still open"
        if self.limits.at_least is not None:
            return f"Everyone with {self.in_words(self.limits.at_least)} or more"
        return "Everyone on the board" if self.slots is None else "No seats yet"


class Prospect(NamedTuple):
    """Where a player stands on one race of one route."""

    route: Route
    board: Board
    where: str
    # Whether they do enough for a seat by this route.
    met: bool
    # Their standing if so; if not, what is missing.
    text: str
    hint: str = ""


# Given a number of further games, the last player in and how many of each player's games would then count.
LookAhead = Callable[[int], tuple[Standing | None, int | None]]


def prospect(cut: Cut, leaders: Leaders, player: int, look_ahead: LookAhead) -> Prospect:
    route, board, totals = cut.route, cut.board, leaders.totals(player)
    race = (route, board, cut.where)
    if 0 in (cut.limits.top, route.top_percent):
        return Prospect(*race, False, "This route has no seats")
    behind = cut.last is not None and level(board, totals) > level(board, cut.last.totals)
    least = cut.limits.at_least
    short = least is not None and totals.compared(board.rank_by) < least * 100
    if not (behind or short) and (rank := leaders.rank_of(player)):
        return Prospect(*race, True, cut._replace(where="").reason(Standing(rank, player, "", "", totals)))
    games = max(0, board.min_games - totals.games)
    if board.measure == "score":
        own = "No score yet" if (score := totals.score(board)) is None else f"Has {cut.in_words(score)}"
        return Prospect(
            *race, False, own + f", and {amount(games, 'games', more=True)} to count" * bool(games), cut.text
        )
    if board.rank_by == "average" or (board.rank_by == "points" and leaders.scores.counted is not None):
        return Prospect(*race, False, *_games_to_play(cut, leaders, player, max(1, games), look_ahead))
    return Prospect(*race, False, *_gap_to_close(cut, totals, games, behind))


def _gap_to_close(cut: Cut, totals: Totals, games: int, behind: bool) -> tuple[str, str]:
    """On a board that adds up, it doesn't matter over how many games the gap is closed."""
    measure, hint = cut.board.rank_by, ""
    bar = _bar(cut, cut.last)
    gap = None if bar is None else Decimal(bar - totals.compared(measure)) / 100
    parts = [f"{amount(games, 'games', more=True)} to count"] if games else []
    if cut.last and gap is not None and gap >= 0 and not _wins_a_tie(cut.board, totals, cut.last):
        edge, needed = ordinal(cut.last.rank), f"{cut.in_words(Decimal(int(gap) + 1), more=True)} needed"
        if behind and not gap and not games:
            return f"{LEVEL} {edge}, but behind on tiebreaks", needed
        parts.append(needed)
        hint = f"Drawing level with {edge} is not enough, as tiebreaks would decide"
    elif cut.last and gap and gap > 0:
        parts.append(f"{cut.in_words(gap)} behind {ordinal(cut.last.rank)}")
    elif gap and gap > 0:
        parts.append(f"{cut.in_words(Decimal(math.ceil(gap)) if measure in WHOLE_MEASURES else gap, more=True)} needed")
    elif gap is not None and measure == "profit":
        hint = f"Keep more than {cut.in_words(totals.value(measure) + gap)}"
    return ", and ".join(parts) or "1 more game to count", hint


def _games_to_play(cut: Cut, leaders: Leaders, player: int, least: int, look_ahead: LookAhead) -> tuple[str, str]:
    """On a board of averages or of best games, a game can add nothing or cost places, so each has its own target."""
    board, totals = cut.board, leaders.totals(player)

    def is_enough(games: int, points: int) -> bool:
        last, best = look_ahead(games)
        bar = _bar(cut, last)
        reached = leaders.scores.after_games(player, games, points * UNIT, best).compared(board.rank_by)
        return bar is None or reached > bar or (reached == bar and (not last or _wins_a_tie(board, totals, last)))

    # Where games are dropped, each look ahead ranks the whole race again.
    choices = range(least, least + (_MOST_GAMES_AHEAD if board.drop is None else 1))
    games = next((games for games in choices if is_enough(games, leaders.scores.best_game // UNIT)), least)
    points = bisect_left(range(LARGEST), True, key=lambda points: is_enough(games, points))
    if not points:
        return f"{amount(games, 'games', more=True)} to count", ""
    text = f"{amount(games, 'games', more=True)}, with at least {amount(points, 'points')}{' in each' * (games > 1)}"
    return text, cut.text if cut.last else ""


def _bar(cut: Cut, last: Standing | None) -> int | None:
    """The figure to reach, in hundredths. None while any figure earns a seat."""
    if last:
        return last.totals.compared(cut.board.rank_by)
    return None if cut.limits.at_least is None else math.ceil(cut.limits.at_least * 100)


def _wins_a_tie(board: Board, totals: Totals, last: Standing) -> bool:
    """Whether drawing level with the last player in is sure to be enough."""
    own, theirs = ([one.compared(measure) for measure in board.tiebreaks] for one in (totals, last.totals))
    return not own or (
        own >= theirs and board.drop is None and _CAN_FALL.isdisjoint(board.tiebreaks) and not board.formulas
    )
