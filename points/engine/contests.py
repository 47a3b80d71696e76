"""Boards whose order or limits are formulas, and all that those formulas read.

A plain board needs only each player's sums. These also read dates, places, the games held, and other boards.
"""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from league.rules.engine.formulas.compiler import Formula, FormulaError, Lookup
from league.rules.engine.formulas.limits import Limited, with_limits_worked_out
from league.rules.engine.formulas.standings_names import MEASURES, RACE_NAMES, ranking_formula
from league.rules.engine.numbers import decimal
from league.rules.engine.rules import Board
from points.engine.boards import (
    GAME,
    PLAYER,
    POINTS,
    Contender,
    Ranking,
    ScoredTotals,
    Totals,
    tally,
    with_points,
    with_season_prizes,
)

# The first and the last day. None leaves that end open.
Days = tuple[datetime.date | None, datetime.date | None]
# A region, a venue and a weekday, as `league.models.areas.Area` has them.
AreaKey = tuple[int | None, int | None, int | None]
EVERYWHERE: AreaKey = (None, None, None)


class ScoreRecord(NamedTuple):
    venue: int | None
    weekday: int
    kind: str
    date: datetime.date
    # A row of `TALLIED`.
    tallied: tuple[Any, ...]
    place: int | None = None
    has_prize: bool = False
    # What the finish is worth by each board's formula.
    board_points: Mapping[str, int] = {}


class GameRecord(NamedTuple):
    venue: int
    weekday: int
    kind: str
    date: datetime.date
    field: int


class Records(NamedTuple):
    scores: Sequence[ScoreRecord]
    games: Sequence[GameRecord]
    # Each with the area of its race or final, its player, and its amount in units.
    season_prizes: Sequence[tuple[AreaKey, int, int]] = ()


class Geography(NamedTuple):
    regions: Mapping[int | None, int | None] = {}
    # What a limit's table may call each venue and each region.
    venue_names: Mapping[int | None, Sequence[str]] = {}
    region_names: Mapping[int | None, str] = {}

    def holding(self, venue: int | None, weekday: int | None, per: str) -> AreaKey | None:
        """The league, region, venue or night that something at a venue counts for."""
        if per == "league":
            return EVERYWHERE
        if per == "region":
            return (region, None, None) if (region := self.regions.get(venue)) else None
        return None if venue is None else (None, venue, weekday if per == "night" else None)

    def holds(self, outer: AreaKey, inner: AreaKey) -> bool:
        return outer in (inner, self.holding(*inner[1:], per_of(outer)))

    def names(self, area: AreaKey) -> list[str]:
        """The narrowest first."""
        region = area[0] or self.regions.get(area[1])
        return [*self.venue_names.get(area[1], ()), *([self.region_names[region]] if region else [])]


def per_of(area: AreaKey) -> str:
    region, venue, weekday = area
    return ("region" if region else "league") if venue is None else "venue" if weekday is None else "night"


class Contests:
    """Every board over any days and in any area. Each range of days is read once, and each board is ranked once."""

    def __init__(
        self, boards: Mapping[str, Board], read: Callable[[Days], Records], geography: Geography, today: datetime.date
    ) -> None:
        self.boards, self.geography, self._read, self._today = boards, geography, read, today
        self._records: dict[tuple[Days, str], dict[AreaKey, Records]] = {}
        self._contests: dict[tuple[Board, Days, AreaKey], Contest] = {}

    def of(self, board: Board, days: Days, area: AreaKey = EVERYWHERE) -> "Contest":
        key = board, board.rolling_days(days[1], self._today) or days, area
        if key not in self._contests:
            self._contests[key] = Contest(self, *key)
        return self._contests[key]

    def inside(self, board: Board, days: Days, area: AreaKey, per: str) -> dict[AreaKey, "Contest"]:
        """The board at each region, venue or night within an area where someone has a score on it."""
        areas = self.records(board.rolling_days(days[1], self._today) or days, per)
        found = ((own, self.of(board, days, own)) for own in areas if self.geography.holds(area, own))
        return {own: contest for own, contest in found if contest.by_player}

    def records(self, days: Days, per: str) -> dict[AreaKey, Records]:
        if (days, per) not in self._records:
            self._records[days, per] = {EVERYWHERE: self._read(days)} if per == "league" else self._split(days, per)
        return self._records[days, per]

    def _split(self, days: Days, per: str) -> dict[AreaKey, Records]:
        parts: dict[AreaKey, tuple[list[Any], list[Any]]] = defaultdict(lambda: ([], []))
        everywhere: Sequence[Sequence[Any]] = self.records(days, "league")[EVERYWHERE][:2]
        for position, rows in enumerate(everywhere):
            for row in rows:
                if area := self.geography.holding(row.venue, row.weekday, per):
                    parts[area][position].append(row)
        return {area: Records(*own) for area, own in parts.items()}


class Contest:
    """One board over some days in one area. `carried` wins are added to a player's own."""

    def __init__(
        self, contests: Contests, board: Board, days: Days, area: AreaKey, carried: Mapping[int, int] | None = None
    ) -> None:
        self.contests, self.days, self.area, self._declared, self._carried = contests, days, area, board, carried or {}
        self._leads: dict[Lookup, dict[int, int]] = {}
        scores, games, _ = contests.records(days, per_of(area)).get(area, Records((), ()))
        self._games = [game for game in games if board.kinds is None or game.kind in board.kinds]
        self.by_player: dict[int, list[ScoreRecord]] = {}
        for score in scores:
            if score.tallied[GAME] is None or board.kinds is None or score.kind in board.kinds:
                if board.formula:
                    worth = score.board_points.get(board.formula.text, 0)
                    score = score._replace(tallied=with_points(score.tallied, worth))
                self.by_player.setdefault(score.tallied[PLAYER], []).append(score)
        # As it applies here, with numbers for its limits.
        self.board = self.within(board)
        self.counted = self.board.games_counted(len(self._games))

    def carrying(self, wins: Mapping[int, int]) -> "Contest":
        return Contest(self.contests, self._declared, self.days, self.area, wins) if wins else self

    def counting(self, games: int | None) -> "Contest":
        """The same race, if so many of each player's games counted."""
        contest = Contest(self.contests, self._declared, self.days, self.area, self._carried)
        contest.counted = games
        return contest

    def within(self, rule: Limited, more: Mapping[str, Decimal] | None = None) -> Limited:
        """A board, route or payout with its limits worked out for this race."""
        if not getattr(rule, "limits", ()):
            return rule
        return with_limits_worked_out(rule, self.contests.geography.names(self.area), self.figures | dict(more or {}))

    @cached_property
    def figures(self) -> dict[str, Decimal]:
        """By the names of `RACE_NAMES`."""
        fields: dict[tuple[datetime.date, int], int] = defaultdict(int)
        for game in self._games:
            fields[game.date, game.venue] = max(fields[game.date, game.venue], game.field)
        weeks = {_week(game.date) for game in self._games}
        turnout = sum(len({_week(game.date) for game in self._played(player)}) for player in self.by_player)
        means = (Decimal(sum(fields.values())) / (len(fields) or 1), Decimal(turnout) / (len(weeks) or 1))
        return dict(zip(RACE_NAMES, (Decimal(len(self._games)), Decimal(len(fields)), *means), strict=True))

    @cached_property
    def _sums(self) -> dict[int, Totals]:
        sums = tally((score.tallied for own in self.by_player.values() for score in own), self.counted)
        prizes: dict[int, int] = defaultdict(int)
        for area, player, amount in self.contests.records(self.days, "league")[EVERYWHERE].season_prizes:
            prizes[player] += amount if self.contests.geography.holds(self.area, area) else 0
        sums = with_season_prizes(sums, prizes)
        for player, wins in self._carried.items():
            if player in sums or self.board.rank_by == "wins":
                own = sums.get(player, Totals())
                sums[player] = own._replace(wins=own.wins + wins)
        return sums

    @cached_property
    def totals(self) -> dict[int, Totals]:
        """Of everyone who has a score here, listed or not."""
        return {player: self.totals_of(player) for player in self._sums} if self.board.formulas else self._sums

    def totals_of(self, player: int) -> Totals:
        sums = self._sums.get(player) or Totals(wins=self._carried.get(player, 0))
        figures = {text: self.work_out(ranking_formula(text), player) for text in self.board.formulas}
        return ScoredTotals.of(sums, self.board, figures) if figures else sums

    @cached_property
    def ranking(self) -> Ranking:
        """Without names, so level players are in the order that they joined."""
        return Ranking(self.board, {pk: Contender("", "", own) for pk, own in self.totals.items()}, self.counted)

    def work_out(self, formula: Formula, player: int, more: Mapping[str, Decimal] | None = None) -> Decimal | None:
        """None if it can't be, as for 0/0."""
        try:
            return formula(self.values(formula, player, more))
        except FormulaError:
            return None

    def values(self, formula: Formula, player: int, more: Mapping[str, Decimal] | None = None) -> dict[str, Any]:
        """`more` gives what a board doesn't know, or knows otherwise."""
        return {name: more[name] if more and name in more else self._value(name, player) for name in formula.names}

    def _value(self, name: str, player: int) -> Any:
        if isinstance(name, Lookup):
            return self._look_up(name, player)
        if name in MEASURES:
            return (self._sums.get(player) or Totals(wins=self._carried.get(player, 0))).value(name)
        match name:
            case "nights":
                return len({(game.date, game.venue) for game in self._played(player)})
            case "weeks":
                return len({_week(game.date) for game in self._played(player)})
            case "cashes":
                return sum(game.has_prize for game in self._played(player))
            case "finishes()":
                return tuple(sorted(game.place for game in self._played(player) if game.place))
            case "score()":
                return tuple(sorted((decimal(game.tallied[POINTS]) for game in self._played(player)), reverse=True))
            case "rank":
                return row.rank if (row := self.ranking.of(player)) else len(self.ranking) + 1
            case "ranked":
                return len(self.ranking)
        return self.figures[name]

    def _look_up(self, lookup: Lookup, player: int) -> Decimal | int:
        board = self.contests.boards[lookup.arguments[0]]
        if lookup.function == "on":
            other = self.contests.of(board, self.days, self.area)
            return (row.totals.score(board) or 0) if (row := other.ranking.of(player)) else 0
        if lookup not in self._leads:
            leads: dict[int, int] = defaultdict(int)
            for contest in self.contests.inside(board, self.days, self.area, lookup.arguments[1]).values():
                for leader in contest.leaders():
                    leads[leader] += 1
            self._leads[lookup] = leads
        return self._leads[lookup].get(player, 0)

    def leaders(self) -> Iterable[int]:
        for row in self.ranking:
            if row.rank > 1:
                break
            yield row.player

    def _played(self, player: int) -> list[ScoreRecord]:
        return [score for score in self.by_player.get(player, ()) if score.tallied[GAME] is not None]


def _week(day: datetime.date) -> int:
    """The first of all days was a Monday."""
    return (day.toordinal() - 1) // 7
