"""The race of a final whose routes, boards or stack have formulas over the standings."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from league.rules.engine.formulas.compiler import Formula, FormulaError
from league.rules.engine.formulas.standings_names import MEASURES
from league.rules.engine.formulas.wording import limit_in_words
from league.rules.engine.numbers import units
from league.rules.engine.rules import Board, Final, Route, Rules
from points.engine.boards import Standing, Totals
from points.engine.contests import AreaKey, Contest, Contests, Days
from points.engine.feeds import Feed, advance, route_slots
from points.engine.finals import Race, Results
from points.engine.leaders import Leaders, Scores
from points.engine.prospects import Cut, Prospect
from points.engine.working import unmet, with_figures


class Setting(NamedTuple):
    """Where and when the race is run."""

    contests: Contests
    days: Days
    area: AreaKey
    name_of: Callable[[AreaKey], str]


def has_formulas(rules: Rules, final: Final) -> bool:
    return not _has_plain_stack(rules, final) or not all(_is_plain(rules, route) for route in final.routes)


def _is_plain_board(board: Board) -> bool:
    """A plain race reads only the scores, which don't hold season prizes."""
    return board.is_plain and not board.rolls and "season_prizes" not in (board.rank_by, *board.tiebreaks)


def _is_plain(rules: Rules, route: Route) -> bool:
    return not (route.when or route.limits) and route.only_if and _is_plain_board(rules.boards[route.board])


def _has_plain_stack(rules: Rules, final: Final) -> bool:
    names = set(final.stack.names)
    return not names or (names <= set(MEASURES) - {"season_prizes"} and _is_plain_board(rules.boards[final.board]))


def as_applied(route: Route, contest: Contest, pools: Mapping[str, Decimal]) -> Route:
    """With its limits worked out for one race."""
    applied = contest.within(route, pools)
    return applied if applied.only_if else replace(applied, top=0, at_least=None)


class _Candidates(Leaders):
    """A contest as a route reads it. Those who fail the route's `when` keep their ranks, but are never reached."""

    def __init__(self, contest: Contest, when: Formula | None, pools: Mapping[str, Decimal]) -> None:
        self.contest, self.board, self._when, self._pools = contest, contest.board, when, pools
        self.scores = Scores([score.tallied for own in contest.by_player.values() for score in own], contest.counted)

    def __len__(self) -> int:
        return len(self.contest.ranking)

    def totals(self, player: int) -> Totals:
        return self.contest.totals_of(player)

    def rank_of(self, player: int) -> int | None:
        return row.rank if (row := self.contest.ranking.of(player)) else None

    def counting(self, games: int | None) -> Leaders:
        return _Candidates(self.contest.counting(games), self._when, self._pools)

    def down_to(self, least: Decimal | None = None) -> Iterator[Standing]:
        for row in self.contest.ranking:
            if least is not None and row.totals.compared(self.board.rank_by) < least * 100:
                return
            if self._when is None or self.contest.work_out(self._when, row.player, self._pools):
                yield row


class FormulaRace(Race):
    """Anyone's result can move everyone's figures here, so it is always run afresh."""

    def __init__(self, rules: Rules, final: Final, results: Results, setting: Setting) -> None:
        self._setting = setting
        self._own = setting.contests.of(rules.boards[final.board], setting.days, setting.area).carrying(results.carried)
        self._plain_stack = _has_plain_stack(rules, final)
        self._by_route: dict[int, list[tuple[str, Leaders]]] = {}
        super().__init__(rules, final, results)

    def _races_of(self, route: Route, before: Race | None, changed: Collection[int]) -> list[tuple[str, Leaders]]:
        if id(route) not in self._by_route:
            plain = _is_plain(self.rules, route)
            self._by_route[id(route)] = super()._races_of(route, None, ()) if plain else self._contests_of(route)
        return self._by_route[id(route)]

    def _contests_of(self, route: Route) -> list[tuple[str, Leaders]]:
        (contests, days, area, name_of), board = self._setting, self.rules.boards[route.board]
        if route.per == "league":
            found = {"": contests.of(board, days, area).carrying(self.results.carried)}
        else:
            found = {name_of(own): contest for own, contest in contests.inside(board, days, area, route.per).items()}
        return [(where, _Candidates(found[where], route.when, self.results.pools)) for where in sorted(found)]

    def _applied(self, route: Route, leaders: Leaders) -> Route:
        return as_applied(route, leaders.contest, self.results.pools) if isinstance(leaders, _Candidates) else route

    def _left_out(self, route: Route, feed: Feed) -> frozenset[int]:
        players = {*feed.seated, *(placing.player for placing in feed.places or ())}
        return super()._left_out(route, feed) | {player for player in players if self._unmet(route, self._own, player)}

    def _unmet(self, route: Route, contest: Contest, player: int) -> list[str]:
        if route.when is None or contest.work_out(route.when, player, self.results.pools):
            return []
        return unmet(route.when, contest.values(route.when, player, self.results.pools), self.rules)

    def stack(self, player: int, wins: int | None = None) -> tuple[int | None, str]:
        if self._plain_stack:
            return super().stack(player, wins)
        wins, counted = self._wins_for_stack(player, wins)
        formula, known = self.final.stack, {"wins": Decimal(counted)}
        if "seats" in formula.names:
            known["seats"] = Decimal(self._times_seated[player])
        values: dict[str, Any] = self._own.values(formula, player, known)
        try:
            stack = units(max(formula(values), Decimal(0)))
        except FormulaError as error:
            return None, str(error)
        return stack, "The base stack: " * (counted > wins) + with_figures(formula, values, self.rules)

    @cached_property
    def _times_seated(self) -> Counter[int]:
        """How many races and feeder heats would seat each player, if no seat passed down."""
        times: Counter[int] = Counter()
        passed = self.results.suspended | self.results.elsewhere
        for position, route in enumerate(self.final.routes):
            for feed in self.results.feeds.get(position, ()):
                times.update(player for player, _ in advance(route, feed, self._left_out(route, feed), passed).seats)
            for _, leaders in () if route.final else self._races_of(route, None, ()):
                applied, seated = self._applied(route, leaders), list[Standing]()
                slots = route_slots(applied, len(leaders))
                for row in leaders.down_to(applied.at_least) if slots != 0 else ():
                    if slots and len(seated) >= slots and row.rank > seated[-1].rank:
                        break
                    if row.player not in passed:
                        seated.append(row)
                times.update(row.player for row in seated)
        return times

    def _from_feeders(self, route: Route, feeds: Any, player: int) -> list[Prospect]:
        missing = "; ".join(self._unmet(route, self._own, player))
        return [one._replace(hint=missing) for one in super()._from_feeders(route, feeds, player)]

    def _unplayed(self, route: Route) -> Leaders:
        if _is_plain(self.rules, route):
            return super()._unplayed(route)
        nowhere = self._setting.contests.of(self.rules.boards[route.board], self._setting.days, (None, 0, None))
        return _Candidates(nowhere, route.when, self.results.pools)

    def _prospect(self, cut: Cut, leaders: Leaders, player: int) -> Prospect:
        if not isinstance(leaders, _Candidates):
            return super()._prospect(cut, leaders, player)
        route = cut.route
        if not cut.limits.only_if:
            needs = (limit_in_words(limit, self.rules) for limit in route.limits if limit.key == "only_if")
            return Prospect(
                route, cut.board, cut.where, False, "No seats here so far", next((f"Only if {n}" for n in needs), "")
            )
        found, missing = super()._prospect(cut, leaders, player), self._unmet(route, leaders.contest, player)
        return (
            found._replace(met=False, text="; ".join([*missing, *[found.text] * (not found.met)])) if missing else found
        )

    def _look_ahead(self, cut: Cut, leaders: Leaders, games: int) -> tuple[Standing | None, int | None]:
        """A rolling board's games are not the period's, so it is taken as it stands."""
        if cut.board.rolls:
            return cut.last, leaders.scores.counted
        return super()._look_ahead(cut, leaders, games)
