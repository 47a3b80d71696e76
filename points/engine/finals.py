"""Who reaches a final, by which route, and with what stack."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from league.rules.engine.formula import Formula
from league.rules.engine.numbers import counted, ordinal
from league.rules.engine.rules import Board, Final, Route, Rules
from points.engine.boards import GAME, PLAYER, TALLIED, Standing, Totals, level, with_points
from points.engine.leaders import Leaders, Scores
from points.engine.seats import QualifierEntry, Selection, amount, count_wins, seat_reason, work_out_stack

# What a race reads of each score.
SCORE_COLUMNS = (*TALLIED, "venue_id", "kind")
_WINS, _VENUE, _KIND = map(SCORE_COLUMNS.index, ("wins", "venue_id", "kind"))
_SETTING = ("held", "races", "carried", "currency")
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
    currency: str = ""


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

    def in_words(self, value: Decimal, more: bool = False) -> str:
        """So much of what the board ranks by."""
        return amount(value, self.board.rank_by, more, self.currency)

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
        if self.route.at_least is not None:
            return f"Everyone with {self.in_words(self.route.at_least)} or more"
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

    def __init__(
        self, rules: Rules, final: Final, results: Results, before: "Race | None" = None, changed: Collection[int] = ()
    ) -> None:
        """After a race that `leads_to` them, the results need hold only the scores of the players who `changed`."""
        self.rules, self.final, self.results = rules, final, results
        self._kinds: set[str] = before._kinds if before else {row[_KIND] for row in results.scores}
        self._scores: dict[tuple[Any, ...], dict[str, Scores]] = {}
        self._for_stacks = self._races(rules.boards[final.board], "league", before, changed)[""]
        self._stacks: dict[tuple[int, ...], tuple[int | None, str]] = before._stacks if before else {}
        self._earned: dict[int, int] = before._earned.copy() if before else defaultdict(int)
        for player in changed:
            self._earned.pop(player, None)
        for row in results.scores:
            if row[_WINS]:
                self._earned[row[PLAYER]] += row[_WINS]
        self.wins = count_wins(final.win_cap, results.carried, self._earned)
        self.cuts: list[Cut] = []
        self._leaders: list[Leaders] = []
        ranked = (
            {(id(c.route), c.where): old for c, old in zip(before.cuts, before._leaders, strict=True)} if before else {}
        )
        self._seats: dict[int, QualifierEntry] = {}
        self._barred: dict[int, QualifierEntry] = {}
        for route in final.routes:
            earlier = frozenset(self._seats)
            board, carried = rules.boards[route.board], results.carried if route.per == "league" else {}
            for where, scores in self._races(board, route.per, before, changed).items():
                old = ranked.get((id(route), where))
                self._leaders.append(
                    old if old is not None and old.scores is scores else Leaders(board, scores, carried)
                )
                self.cuts.append(self._seat(route, where, self._leaders[-1], earlier))

    def leads_to(self, rules: Rules, results: Results) -> bool:
        """Whether nothing but some players' scores has changed, so that the rest of this race's work still holds."""
        same = all(getattr(results, name) == getattr(self.results, name) for name in _SETTING)
        return same and rules is self.rules and all(row[_KIND] in self._kinds for row in results.scores)

    @property
    def players(self) -> int:
        return len(self._for_stacks.by_player)

    def selection(self, also: Collection[int] = ()) -> Selection:
        """`also` names players whose stacks are wanted whether or not a route seats them."""
        others = [self.place(player) for player in sorted(also)]
        barred = {place.player: place for place in others if place.player in self.results.suspended} | self._barred
        return Selection(list(self._seats.values()), self._alternates, list(barred.values()), others, self.wins)

    def place(self, player: int, route: str = "", where: str = "", reason: str = "") -> QualifierEntry:
        return QualifierEntry(player, route, where, reason, *self.stack(player))

    def stack(self, player: int, wins: int | None = None) -> tuple[int | None, str]:
        """A player's stack and its working, with their wins for the final or with as many as given."""
        if wins is None:
            wins = self.wins[player].taken if player in self.wins else 0
        names = self.final.stack.names
        key = tuple([wins if name == "wins" else self._for_stacks.measure(player, name) for name in names])
        if key not in self._stacks:
            self._stacks[key] = work_out_stack(self.final.stack, Totals(**dict(zip(names, key, strict=True))))
        return self._stacks[key]

    def prospects(self, player: int) -> list[Prospect]:
        """One for each league-wide route, and one for each venue or region where the player has a result."""
        found = []
        for route in self.final.routes:
            races = [
                _prospect(cut, leaders, player)
                for cut, leaders in zip(self.cuts, self._leaders, strict=True)
                if cut.route is route and (route.per == "league" or player in leaders)
            ]
            unplayed = Prospect(route, self.rules.boards[route.board], "", False, f"No result in any {route.per} yet")
            found += sorted(races, key=lambda prospect: not prospect.met) or [unplayed]
        return found

    def _races(self, board: Board, per: str, before: "Race | None", changed: Collection[int]) -> dict[str, Scores]:
        """A board's scores in each race: that of the whole league, or of each venue or region."""
        kinds = None if board.kinds is None or self._kinds <= {"", *board.kinds} else board.kinds
        key = (per, kinds, board.best, board.drop, None if board.drop is None else board.kinds, board.formula)
        if key not in self._scores:
            rows, races = self._rows(board.formula, kinds), self.results.races.get(per, {})
            by_race: dict[str, Any] = {"": rows} if per == "league" else defaultdict(list)
            for row in rows if per != "league" else ():
                if row[_VENUE] in races:
                    by_race[races[row[_VENUE]]].append(row)
            held: dict[str | None, int] = defaultdict(int)
            for (venue, kind), games in self.results.held.items():
                if board.kinds is None or kind in board.kinds:
                    held["" if per == "league" else races.get(venue)] += games
            old, self._scores[key] = before._scores[key] if before else {}, {}
            for where in sorted({*old, *by_race}):
                if where in old:
                    scores = old[where].updated(changed, by_race[where])
                else:
                    scores = Scores(by_race[where], board.games_counted(held[where]))
                if scores.by_player or per == "league":
                    self._scores[key][where] = scores
        return self._scores[key]

    def _rows(self, formula: Formula | None, kinds: Collection[str] | None) -> Sequence[tuple[Any, ...]]:
        rows = self.results.scores
        if formula:
            rows = list(map(with_points, rows, self.results.board_points[formula.text]))
        return rows if kinds is None else [row for row in rows if row[GAME] is None or row[_KIND] in kinds]

    def _seat(self, route: Route, where: str, leaders: Leaders, earlier: Collection[int]) -> Cut:
        slots, used = _slots(route, len(leaders)), 0
        last: Standing | None = None
        for row in leaders.down_to(route.at_least) if slots != 0 else ():
            if last and row.rank > last.rank:
                break
            if row.player in self.results.suspended:
                self._barred.setdefault(row.player, self._place(route, leaders.board, where, row))
            elif not (route.pass_down and row.player in earlier):
                used += 1
                last = row if used == slots else last
                if row.player not in self._seats:
                    self._seats[row.player] = self._place(route, leaders.board, where, row)
        return Cut(route, leaders.board, where, slots, used, last, self.results.currency)

    @cached_property
    def _alternates(self) -> list[QualifierEntry]:
        """The first in line of each race, in the order of the routes; then the second of each, and so on."""
        queued: list[tuple[int, QualifierEntry]] = []
        for cut, leaders in zip(self.cuts, self._leaders, strict=True):
            wanted = ALTERNATES[cut.route.per]
            line: list[Standing] = []
            for row in leaders.down_to(cut.route.at_least) if cut.last else ():
                if len(line) >= wanted and row.rank > line[-1].rank:
                    break
                if row.player not in self._seats and row.player not in self.results.suspended:
                    line.append(row)
            # Only one can take a seat, so players who are level are ordered by points, then by who joined first.
            line.sort(key=lambda row: (row.rank, -row.totals.points, row.player))
            queued += enumerate(self._place(cut.route, cut.board, cut.where, row) for row in line[:wanted])
        return [place for _, place in sorted(queued, key=lambda pair: pair[0])]

    def _place(self, route: Route, board: Board, where: str, row: Standing) -> QualifierEntry:
        carried = self.results.carried.get(row.player, 0) if board.rank_by == "wins" and not where else 0
        reason = _standing(route, board, where, row, self.results.currency, carried)
        return self.place(row.player, route.name, where, reason)


def _slots(route: Route, players: int) -> int | None:
    limits = [] if route.top is None else [route.top]
    if route.top_percent is not None:
        limits.append(math.ceil(route.top_percent * players / 100))
    return min(limits, default=None)


def _standing(route: Route, board: Board, where: str, row: Standing, currency: str, carried: int = 0) -> str:
    rank = 0 if route.top is None and route.top_percent is None else row.rank
    hundredths = row.totals.compared(board.rank_by)
    return seat_reason("standing", rank, route.per, where, board.rank_by, hundredths, currency, carried)


def _prospect(cut: Cut, leaders: Leaders, player: int) -> Prospect:
    route, board, measure = cut.route, cut.board, cut.board.rank_by
    totals = leaders.totals(player)
    missing = []
    if totals.games < board.min_games:
        missing.append(f"{amount(board.min_games - totals.games, 'games', more=True)} to count")
    if cut.last and level(board, totals) > level(board, cut.last.totals):
        gap = Decimal(cut.last.totals.compared(measure) - totals.compared(measure)) / 100
        edge = ordinal(cut.last.rank)
        missing.append(f"{cut.in_words(gap)} behind {edge}" if gap else f"level with {edge}, but behind on tiebreaks")
    elif route.at_least is not None and totals.compared(measure) < route.at_least * 100:
        short = route.at_least - Decimal(totals.compared(measure)) / 100
        missing.append(f"{cut.in_words(short, more=True)} needed")
    rank = None if missing else leaders.rank_of(player)
    if rank and cut.slots != 0:
        row = Standing(rank, player, "", "", totals)
        return Prospect(route, board, cut.where, True, _standing(route, board, "", row, cut.currency))
    text = ", and ".join(missing) or ("this route has no seats" if rank else "1 more game to count")
    return Prospect(route, board, cut.where, False, text[0].upper() + text[1:])
