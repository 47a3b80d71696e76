"""Who reaches a final, by which route, and with what stack."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, partial
from operator import itemgetter
from typing import Any

from league.rules.engine.formulas.compiler import Formula
from league.rules.engine.rules import Board, Final, Route, Rules
from points.engine.boards import GAME, PLAYER, TALLIED, Standing, Totals, with_points
from points.engine.feeds import Feed, advance, route_slots, what_it_takes
from points.engine.leaders import Leaders, Scores
from points.engine.outlook import last_in, sure_of_a_seat
from points.engine.prospects import LEVEL, Cut, Prospect, prospect
from points.engine.seats import (
    ADD_CHIPS,
    Change,
    QualifierEntry,
    Selection,
    Wins,
    count_wins,
    least_wins,
    restack,
    work_out_stack,
)

# What a race reads of each score.
SCORE_COLUMNS = (*TALLIED, "venue_id", "kind")
_WINS, _VENUE, _KIND = map(SCORE_COLUMNS.index, ("wins", "venue_id", "kind"))
_SETTING = ("held", "races", "carried", "currency")
# How many alternates each race of a route names.
ALTERNATES = {"league": 10, "region": 5, "venue": 3, "night": 3}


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
    # For each route that reads a final, by its position: the heats that feed it.
    feeds: Mapping[int, Sequence[Feed]] = field(default_factory=dict)
    # Players who belong to another heat.
    elsewhere: frozenset[int] = frozenset()
    # In units: what each player keeps of a stack that they didn't use in the last final.
    unused_stacks: Mapping[int, int] = field(default_factory=dict)
    # The money of each pool that a route reads, by the name that formulas have for it.
    pools: Mapping[str, Decimal] = field(default_factory=dict)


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
        self.wins: Mapping[int, Wins] = count_wins(final.win_cap, results.carried, self._earned)
        self._least_wins = least_wins(rules, final)
        self._deal(before, changed)

    def _deal(self, before: "Race | None", changed: Collection[int]) -> None:
        self._ahead: dict[tuple[int, str, int], tuple[Standing | None, int | None]] = {}
        self.cuts: list[Cut] = []
        self._leaders: list[Leaders] = []
        self._seats: dict[int, QualifierEntry] = {}
        self._barred: dict[int, QualifierEntry] = {}
        # For each route that reads a final, by its position: who is in line from each heat.
        self._next_places: dict[int, list[list[QualifierEntry]]] = defaultdict(list)
        for position, route in enumerate(self.final.routes):
            earlier = frozenset(self._seats)
            if route.final:
                for feed in self.results.feeds.get(position, ()):
                    self._next_places[position].append(self._seat_from(route, feed, earlier))
                continue
            for where, leaders in self._races_of(route, before, changed):
                self._leaders.append(leaders)
                self.cuts.append(self._seat(route, where, leaders, earlier))

    def _races_of(self, route: Route, before: "Race | None", changed: Collection[int]) -> list[tuple[str, Leaders]]:
        board, carried = self.rules.boards[route.board], self.results.carried if route.per == "league" else {}
        earlier = zip(before.cuts, before._leaders, strict=True) if before else ()
        ranked = {cut.where: leaders for cut, leaders in earlier if cut.route is route}
        return [
            (
                where,
                ranked[where]
                if where in ranked and ranked[where].scores is scores
                else Leaders(board, scores, carried),
            )
            for where, scores in self._races(board, route.per, before, changed).items()
        ]

    def _applied(self, route: Route, leaders: Leaders) -> Route:
        """With its limits as they stand in one race."""
        return route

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

    def outline(self, changes: Sequence[Change]) -> Selection:
        """As `selection`, for these changes. An entry that none of them touches may lack its reason and its stack."""
        return self.selection({change.player for change in changes})

    def explained(self, entries: Iterable[QualifierEntry]) -> Iterator[QualifierEntry]:
        """Entries of an outline, with their reasons."""
        return iter(entries)

    def completed(self, entries: Iterable[QualifierEntry]) -> list[QualifierEntry]:
        """Entries of an outline, with their reasons and stacks."""
        return list(entries)

    def _entry(self, player: int, route: str, where: str, reason: str) -> QualifierEntry:
        return self.place(player, route, where, reason)

    def place(self, player: int, route: str = "", where: str = "", reason: str = "") -> QualifierEntry:
        entry = QualifierEntry(player, route, where, reason, *self.stack(player))
        kept = self.results.unused_stacks.get(player)
        return restack(entry, Change(player, ADD_CHIPS, kept, note="kept from the last final")) if kept else entry

    def stack(self, player: int, wins: int | None = None) -> tuple[int | None, str]:
        """A player's stack and its working, with their wins for the final or with as many as given."""
        names, (wins, counted) = self.final.stack.names, self._wins_for_stack(player, wins)
        key = tuple([counted if name == "wins" else self._for_stacks.measure(player, name) for name in names])
        if key not in self._stacks:
            self._stacks[key] = work_out_stack(self.final.stack, Totals(**dict(zip(names, key, strict=True))))
        stack, working = self._stacks[key]
        return stack, f"The base stack: {working}" if counted > wins else working

    def _wins_for_stack(self, player: int, wins: int | None) -> tuple[int, int]:
        """A player's wins, and those that their stack is worked out from."""
        if wins is None:
            wins = self.wins[player].taken if player in self.wins else 0
        return wins, max(wins, self._least_wins) if self._least_wins else wins

    def prospects(self, player: int) -> list[Prospect]:
        """One for each league-wide route, and one for each venue or region where the player has a result."""
        found = []
        for position, route in enumerate(self.final.routes):
            if route.final:
                found += self._from_feeders(route, self.results.feeds.get(position, ()), player)
                continue
            races = [pair for pair in zip(self.cuts, self._leaders, strict=True) if pair[0].route is route]
            own = [self._prospect(*race, player) for race in races if route.per == "league" or player in race[1]]
            found += sorted(own, key=lambda one: not one.met) or [self._first_result(route, races, player)]
        return found

    def _from_feeders(self, route: Route, feeds: Sequence[Feed], player: int) -> list[Prospect]:
        """One for each heat that the player finished in, and one for all those that are still to be played."""
        played = [feed for feed in feeds if any(placing.player == player for placing in feed.places or ())]
        if not feeds or any(feed.places is None for feed in feeds):
            played.append(Feed(self.rules.finals[route.final].name, "", None, 0))
        board = self.rules.boards[route.board]
        own = played or [feeds[0]._replace(where="")]
        return [Prospect(route, board, feed.where, False, what_it_takes(route, feed, player)) for feed in own]

    def _first_result(self, route: Route, races: Sequence[tuple[Cut, Leaders]], player: int) -> Prospect:
        """For a player who is in none of a route's races: the one with the lowest cut."""
        unplayed = self._unplayed(route)
        empty = self._cut(route, "", unplayed), unplayed
        easiest = min(races, key=lambda race: (race[0].last is not None, race[0].value or 0), default=empty)
        found = self._prospect(*easiest, player)
        # Where they are level with the cut, only the hint says what it takes.
        text = found.hint if found.text.startswith(LEVEL) else found.text
        return found._replace(text=text, hint=f"No result in any {route.per} yet")

    def _unplayed(self, route: Route) -> Leaders:
        board = self.rules.boards[route.board]
        return Leaders(board, Scores((), board.games_counted(0)), {})

    def _cut(self, route: Route, where: str, leaders: Leaders) -> Cut:
        """Before anyone is seated."""
        applied = self._applied(route, leaders)
        return Cut(
            route, leaders.board, where, route_slots(applied, len(leaders)), 0, None, self.results.currency, applied
        )

    def _prospect(self, cut: Cut, leaders: Leaders, player: int) -> Prospect:
        found = prospect(cut, leaders, player, partial(self._look_ahead, cut, leaders))
        earlier = self.final.routes[: self.final.routes.index(cut.route)]
        if found.met or all(route.final or self.rules.boards[route.board].drop is None for route in earlier):
            return found
        safe = cut._replace(last=last_in(cut, leaders, self._passed[id(cut.route)]))
        return prospect(safe, leaders, player, partial(self._look_ahead, safe, leaders))

    def _look_ahead(self, cut: Cut, leaders: Leaders, games: int) -> tuple[Standing | None, int | None]:
        """Where games are dropped, each one that is held lets one more of everyone's count, which moves the cut."""
        route, board, key = cut.route, cut.board, (id(cut.route), cut.where, games)
        if board.drop is None:
            return cut.last, leaders.scores.counted
        if key not in self._ahead:
            best = board.games_counted(self._held(board, route.per)[cut.where] + games)
            self._ahead[key] = last_in(cut, leaders.counting(best), self._passed[id(route)]), best
        return self._ahead[key]

    @cached_property
    def _passed(self) -> dict[int, frozenset[int]]:
        """For each route, those who use none of its slots however many more games are held."""
        out, sure, found = self.results.suspended | self.results.elsewhere, set[int](), {}
        for position, route in enumerate(self.final.routes):
            passed = found[id(route)] = out | sure if route.pass_down else out
            for feed in self.results.feeds.get(position, ()):
                sure.update(player for player, _ in advance(route, feed, self._left_out(route, feed), passed).seats)
            for cut, leaders in zip(self.cuts, self._leaders, strict=True):
                sure.update(sure_of_a_seat(cut, leaders, passed) if cut.route is route else ())
        return found

    def _held(self, board: Board, per: str) -> Mapping[str | None, int]:
        """How many of a board's games were held in each race."""
        held: dict[str | None, int] = defaultdict(int)
        for (venue, kind), games in self.results.held.items():
            if board.kinds is None or kind in board.kinds:
                held["" if per == "league" else self.results.races.get(per, {}).get(venue)] += games
        return held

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
            held = self._held(board, per)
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
        cut, used = self._cut(route, where, leaders), 0
        slots = cut.slots
        last: Standing | None = None
        for row in leaders.down_to(cut.limits.at_least) if slots != 0 else ():
            if last and row.rank > last.rank:
                break
            if row.player in self.results.elsewhere:
                continue
            if row.player in self.results.suspended:
                self._barred.setdefault(row.player, self._place(cut, row))
            elif not (route.pass_down and row.player in earlier):
                used += 1
                last = row if used == slots else last
                if row.player not in self._seats:
                    self._seats[row.player] = self._place(cut, row)
        return cut._replace(seated=used, last=last)

    def _left_out(self, route: Route, feed: Feed) -> frozenset[int]:
        """Those whom a feeder heat can't send here."""
        return self.results.elsewhere

    def _seat_from(self, route: Route, feed: Feed, earlier: frozenset[int]) -> list[QualifierEntry]:
        """Returns the next places, which are the alternates."""
        left_out = self._left_out(route, feed)
        found = advance(
            route, feed, left_out | earlier if route.pass_down else left_out, self.results.suspended - left_out
        )
        for entries, players in ((self._seats, found.seats), (self._barred, found.barred)):
            for player, reason in players:
                entries.setdefault(player, self._entry(player, route.name, feed.where, reason))
        return [self._entry(player, route.name, feed.where, reason) for player, reason in found.alternates]

    @cached_property
    def _alternates(self) -> list[QualifierEntry]:
        """The first in line of each race, in the order of the routes; then the second of each, and so on."""
        queued: list[tuple[int, int, QualifierEntry]] = []
        for position, heats in self._next_places.items():
            wanted = ALTERNATES[self.rules.finals[self.final.routes[position].final].per]
            for places in heats:
                free = [place for place in places if place.player not in self._seats]
                queued += ((turn, position, place) for turn, place in enumerate(free[:wanted]))
        passed = self.results.suspended | self.results.elsewhere
        for cut, leaders in zip(self.cuts, self._leaders, strict=True):
            wanted, position = ALTERNATES[cut.route.per], self.final.routes.index(cut.route)
            line: list[Standing] = []
            for row in leaders.down_to(cut.limits.at_least) if cut.last else ():
                if len(line) >= wanted and row.rank > line[-1].rank:
                    break
                if row.player not in self._seats and row.player not in passed:
                    line.append(row)
            # Only one can take a seat, so players who are level are ordered by points, then by who joined first.
            line.sort(key=lambda row: (row.rank, -row.totals.points, row.player))
            queued += ((turn, position, self._place(cut, row)) for turn, row in enumerate(line[:wanted]))
        return [place for *_, place in sorted(queued, key=itemgetter(0, 1))]

    def _place(self, cut: Cut, row: Standing) -> QualifierEntry:
        return self.place(row.player, cut.route.name, cut.where, self._reason(cut, row))

    def _reason(self, cut: Cut, row: Standing) -> str:
        carried = self.results.carried.get(row.player, 0) if cut.board.rank_by == "wins" and not cut.where else 0
        return cut.reason(row, carried)
