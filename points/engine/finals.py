"""Who reaches a final, by which route, and with what stack."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from points.engine.boards import TALLIED, Contender, Ranking, Standing, Totals, level, tally
from points.engine.numbers import ordinal
from points.engine.rules import Board, Final, Route, Rules
from points.engine.seats import Place, Selection, Wins, amount, count_wins, work_out_stack

# What a race reads of each score.
SCORE_COLUMNS = (*TALLIED, "venue_id", "kind")
_WINS, _VENUE, _KIND = map(SCORE_COLUMNS.index, ("wins", "venue_id", "kind"))
# How many alternates each race of a route names.
ALTERNATES = {"league": 10, "region": 5, "venue": 3}


@dataclass(frozen=True)
class Results:
    """All that a period's list depends on, besides the rules."""

    # Rows of `SCORE_COLUMNS`.
    scores: Sequence[tuple[Any, ...]] = ()
    # For each board formula, by its text: what each of those rows is worth.
    board_points: Mapping[str, Sequence[int]] = field(default_factory=dict)
    # The number of games held, by venue and kind. Only boards that drop games read it.
    held: Mapping[tuple[int, str], int] = field(default_factory=dict)
    # For "venue" and for "region": the name of the race that each venue belongs to.
    races: Mapping[str, Mapping[int, str]] = field(default_factory=dict)
    carried: Mapping[int, int] = field(default_factory=dict)
    suspended: frozenset[int] = frozenset()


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

    @property
    def rank(self) -> int | None:
        return self.last.rank if self.last else None

    @property
    def value(self) -> Decimal | None:
        return self.last.totals.value(self.board.rank_by) if self.last else None

    @property
    def text(self) -> str:
        if self.last:
            worth = amount(self.last.totals.value(self.board.rank_by), self.board.rank_by)
            return f"The cut is at {ordinal(self.last.rank)}, with {worth}"
        if self.slots is not None and self.slots > self.seated:
            return f"{self.slots - self.seated} of {self.slots} seats still open"
        if self.route.at_least is not None:
            return f"Everyone with {amount(self.route.at_least, self.board.rank_by)} or more"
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


class Race:
    """One period's routes, tried in order. The scores are read once, however many venues there are."""

    def __init__(self, rules: Rules, final: Final, results: Results) -> None:
        self.rules, self.final, self.results = rules, final, results
        self._tallies: dict[tuple[Any, ...], dict[str, dict[int, Totals]]] = {}
        self._stacks: dict[tuple[int, ...], tuple[int | None, str]] = {}
        earned: dict[int, int] = defaultdict(int)
        for row in results.scores:
            if row[_WINS]:
                earned[row[0]] += row[_WINS]
        self.wins = count_wins(final.win_cap, results.carried, earned)
        self.cuts: list[Cut] = []
        self._rankings: list[Ranking] = []
        self._seats: dict[int, Place] = {}
        self._barred: dict[int, Place] = {}
        for route in final.routes:
            earlier = frozenset(self._seats)
            for where, ranking in self._rank(route):
                self._rankings.append(ranking)
                self.cuts.append(self._seat(route, where, ranking, earlier))

    def selection(self, also: Collection[int] = ()) -> Selection:
        """`also` names players whose stacks are wanted whether or not a route seats them."""
        others = [self.place(player) for player in sorted(also)]
        barred = {place.player: place for place in others if place.player in self.results.suspended} | self._barred
        return Selection(list(self._seats.values()), self._alternates(), list(barred.values()), others, self.wins)

    def place(self, player: int, route: str = "", where: str = "", reason: str = "") -> Place:
        return Place(player, route, where, reason, *self.stack(player))

    def stack(self, player: int, wins: int | None = None) -> tuple[int | None, str]:
        """A player's stack and its working, with their wins for the final or with as many as given."""
        totals = self._totals(self.rules.boards[self.final.board], "league")[""].get(player, Totals())
        taken = self.wins.get(player, Wins()).taken if wins is None else wins
        key = tuple([taken if name == "wins" else getattr(totals, name) for name in self.final.stack.names])
        if key not in self._stacks:
            self._stacks[key] = work_out_stack(self.final.stack, totals._replace(wins=taken))
        return self._stacks[key]

    def prospects(self, player: int) -> list[Prospect]:
        """One for each league-wide route, and one for each venue or region where the player has a result."""
        found = []
        for route in self.final.routes:
            races = [
                _prospect(cut, ranking, player)
                for cut, ranking in zip(self.cuts, self._rankings, strict=True)
                if cut.route is route and (route.per == "league" or player in ranking.contenders)
            ]
            unplayed = Prospect(route, self.rules.boards[route.board], "", False, f"No result in any {route.per} yet")
            found += sorted(races, key=lambda prospect: not prospect.met) or [unplayed]
        return found

    def _rank(self, route: Route) -> Iterable[tuple[str, Ranking]]:
        board = self.rules.boards[route.board]
        for where, totals in sorted(self._totals(board, route.per).items()):
            contenders = {player: Contender("", "", own) for player, own in totals.items()}
            for player, wins in self.results.carried.items() if route.per == "league" else ():
                if wins and (player in totals or board.rank_by == "wins"):
                    own = totals.get(player, Totals())
                    contenders[player] = Contender("", "", own._replace(wins=own.wins + wins))
            yield where, Ranking(board, contenders)

    def _totals(self, board: Board, per: str) -> dict[str, dict[int, Totals]]:
        key = (per, board.kinds, board.best, board.drop, board.formula)
        if key not in self._tallies:
            races = self.results.races.get(per, {})
            rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list, {"": []} if per == "league" else {})
            for row in self._scores(board):
                if (where := "" if per == "league" else races.get(row[_VENUE])) is not None:
                    rows[where].append(row[:_VENUE])
            held: dict[str | None, int] = defaultdict(int)
            for (venue, kind), games in self.results.held.items():
                if board.kinds is None or kind in board.kinds:
                    held["" if per == "league" else races.get(venue)] += games
            self._tallies[key] = {where: tally(own, board.games_counted(held[where])) for where, own in rows.items()}
        return self._tallies[key]

    def _scores(self, board: Board) -> Sequence[tuple[Any, ...]]:
        rows = self.results.scores
        if board.formula:
            worth = zip(rows, self.results.board_points[board.formula.text], strict=True)
            rows = [row if row[1] is None else (*row[:2], points, *row[3:]) for row, points in worth]
        if board.kinds is not None:
            rows = [row for row in rows if row[1] is None or row[_KIND] in board.kinds]
        return rows

    def _seat(self, route: Route, where: str, ranking: Ranking, earlier: Collection[int]) -> Cut:
        slots, used = _slots(route, len(ranking)), 0
        last: Standing | None = None
        for row in ranking if slots != 0 else ():
            if not _meets(route, ranking.board, row.totals) or (last and row.rank > last.rank):
                break
            if row.player in self.results.suspended:
                self._barred.setdefault(row.player, self._place(route, ranking.board, where, row))
            elif not (route.pass_down and row.player in earlier):
                used += 1
                last = row if used == slots else last
                if row.player not in self._seats:
                    self._seats[row.player] = self._place(route, ranking.board, where, row)
        return Cut(route, ranking.board, where, slots, used, last)

    def _alternates(self) -> list[Place]:
        """The first in line of each race, in the order of the routes; then the second of each, and so on."""
        queued: list[tuple[int, Place]] = []
        for cut, ranking in zip(self.cuts, self._rankings, strict=True):
            wanted = ALTERNATES[cut.route.per]
            line: list[Standing] = []
            for row in ranking if cut.last else ():
                if (len(line) >= wanted and row.rank > line[-1].rank) or not _meets(cut.route, cut.board, row.totals):
                    break
                if row.player not in self._seats and row.player not in self.results.suspended:
                    line.append(row)
            # Only one can take a seat, so players who are level are ordered by points, then by who joined first.
            line.sort(key=lambda row: (row.rank, -row.totals.points, row.player))
            queued += enumerate(self._place(cut.route, cut.board, cut.where, row) for row in line[:wanted])
        return [place for _, place in sorted(queued, key=lambda pair: pair[0])]

    def _place(self, route: Route, board: Board, where: str, row: Standing) -> Place:
        reason = _standing(route, board, where, row)
        if board.rank_by == "wins" and not where and (carried := self.results.carried.get(row.player)):
            reason += f", counting {carried:,} carried in"
        return self.place(row.player, route.name, where, reason)


def _slots(route: Route, players: int) -> int | None:
    limits = [] if route.top is None else [route.top]
    if route.top_percent is not None:
        limits.append(math.ceil(route.top_percent * players / 100))
    return min(limits, default=None)


def _meets(route: Route, board: Board, totals: Totals) -> bool:
    return route.at_least is None or totals.compared(board.rank_by) >= route.at_least * 100


def _standing(route: Route, board: Board, where: str, row: Standing) -> str:
    worth = amount(row.totals.value(board.rank_by), board.rank_by)
    at = f" {'at' if route.per == 'venue' else 'in'} {where}" if where else ""
    if route.top is None and route.top_percent is None:
        return f"{worth}{at}"
    return f"{ordinal(row.rank)}{at} with {worth}"


def _prospect(cut: Cut, ranking: Ranking, player: int) -> Prospect:
    route, board, measure = cut.route, cut.board, cut.board.rank_by
    contender = ranking.contenders.get(player)
    totals = contender.totals if contender else Totals()
    missing = []
    if totals.games < board.min_games:
        missing.append(f"{amount(board.min_games - totals.games, 'games', more=True)} to count")
    if cut.last and level(board, totals) > level(board, cut.last.totals):
        gap = Decimal(cut.last.totals.compared(measure) - totals.compared(measure)) / 100
        edge = ordinal(cut.last.rank)
        missing.append(
            f"{amount(gap, measure)} behind {edge}" if gap else f"level with {edge}, but behind on tiebreaks"
        )
    elif route.at_least is not None and not _meets(route, board, totals):
        short = route.at_least - Decimal(totals.compared(measure)) / 100
        missing.append(f"{amount(short, measure, more=True)} needed")
    row = ranking.of(player)
    if row and not missing and cut.slots != 0:
        return Prospect(route, board, cut.where, True, _standing(route, board, "", row))
    text = ", and ".join(missing) or ("this route has no seats" if row else "1 more game to count")
    return Prospect(route, board, cut.where, False, text[0].upper() + text[1:])
