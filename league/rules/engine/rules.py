"""A league's rules as frozen values. docs/rules.md explains each key."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from league.rules.engine.formula import Formula

# The key of the award that is given by itself for a newcomer.
REFERRAL = "referral"
MEASURES = (
    "points",
    "all_points",
    "average",
    "games",
    "wins",
    "knockouts",
    "bounties",
    "cards",
    "final_chips",
    "spent",
    "prizes",
    "profit",
    "bounty_money",
)
MONEY_MEASURES = frozenset({"spent", "prizes", "profit", "bounty_money"})
STANDARD_BOARDS = ("points", "average", "wins", "games", "knockouts", "profit")
FINISH_VARIABLES = ("place", "players", "table", "knockouts", "rebuys", "addons", "buy_in", "spent", "prize", "pot")
TIE_POLICIES = ("higher", "lower", "share")


@dataclass(frozen=True)
class Tier:
    from_players: int
    places: tuple[Decimal, ...]
    rest: Decimal
    formula: Formula

    def table(self, place: int) -> Decimal:
        return self.places[place - 1] if place <= len(self.places) else self.rest


@dataclass(frozen=True)
class WinnerBand:
    tables: int
    from_players: int
    wins: int


@dataclass(frozen=True)
class Kind:
    key: str
    name: str
    played: Formula
    knockout: Formula
    ties: str
    min_players: int
    buy_in: Decimal
    rebuy: Decimal | None
    addon: Decimal | None
    let: Mapping[str, Formula]
    tiers: tuple[Tier, ...]
    winners: tuple[WinnerBand, ...]
    runner_up_cards: tuple[int, ...]
    cards_from_place: int | None
    closed_early_cards: int
    lone_survivor_takes_all: bool
    # How a game is run. It earns nothing, so the engine carries it unread.
    night: Mapping[str, Any]

    def tier_for(self, players: int) -> Tier | None:
        return next((tier for tier in reversed(self.tiers) if tier.from_players <= players), None)

    def winning_places(self, tables: int, players: int) -> int:
        most_tables = max((band.tables for band in self.winners if band.tables <= tables), default=0)
        bands = [band for band in self.winners if band.tables == most_tables and band.from_players <= players]
        return max(bands, key=lambda band: band.from_players).wins if bands else 0


@dataclass(frozen=True)
class Worth:
    points: Decimal
    wins: int
    cards: int
    chips: int
    final_chips: int
    money: Decimal


@dataclass(frozen=True)
class Bounty:
    key: str
    name: str
    worth: Worth
    winner_keeps: bool


@dataclass(frozen=True)
class Award:
    key: str
    name: str
    worth: Worth
    max_per_game: int | None
    max_per_night: int | None
    # Both ways: it holds the awards that name this one, too.
    excludes: frozenset[str]
    best_hand_from: str
    needs_games: int | None


@dataclass(frozen=True)
class Board:
    key: str
    name: str
    rank_by: str = "points"
    best: int | None = None
    drop: int | None = None
    min_games: int = 0
    kinds: tuple[str, ...] | None = None
    tiebreaks: tuple[str, ...] = ()
    formula: Formula | None = None

    def games_counted(self, held: int) -> int | None:
        """How many of a player's games count, when `held` were held. None for all."""
        limits = [] if self.best is None else [self.best]
        if self.drop is not None:
            limits.append(max(1, held - self.drop))
        return min(limits, default=None)


@dataclass(frozen=True)
class Route:
    name: str
    board: str
    at_least: Decimal | None
    top: int | None
    top_percent: Decimal | None
    # "league", "region" or "venue".
    per: str
    pass_down: bool


@dataclass(frozen=True)
class Final:
    key: str
    name: str
    months: int
    first_month: int
    grace_days: int
    win_cap: int | None
    board: str
    stack: Formula
    routes: tuple[Route, ...]
    night: Mapping[str, Any]


@dataclass(frozen=True)
class Rules:
    """One version of a league's rules."""

    date_order: str
    default_board: str
    denominations: tuple[int, ...]
    kinds: Mapping[str, Kind]
    bounties: Mapping[str, Bounty]
    awards: Mapping[str, Award]
    boards: Mapping[str, Board]
    finals: Mapping[str, Final]

    @property
    def uses_money(self) -> bool:
        paid = any(kind.buy_in or kind.rebuy or kind.addon for kind in self.kinds.values())
        worths = [*(bounty.worth for bounty in self.bounties.values()), *(a.worth for a in self.awards.values())]
        return paid or any(worth.money for worth in worths)


@dataclass(frozen=True)
class Promotion:
    start: datetime.date
    end: datetime.date
    venue: int | None
    points: Decimal | None
    wins: int | None


@dataclass(frozen=True)
class Rulebook:
    """Every version of the rules, oldest first, each with the day it starts; and the promotions."""

    versions: tuple[tuple[datetime.date, Rules], ...]
    promotions: tuple[Promotion, ...] = ()

    def on(self, day: datetime.date | None = None) -> Rules:
        """The rules in force on a day, or the newest. The first version reaches back for ever."""
        for start, rules in reversed(self.versions):
            if day is None or start <= day:
                return rules
        return self.versions[0][1]

    def multipliers(self, day: datetime.date, venue: int) -> tuple[Decimal, int]:
        """For points and for wins. Where promotions overlap, the largest applies."""
        running = [p for p in self.promotions if p.start <= day <= p.end and p.venue in (None, venue)]
        points = max((p.points for p in running if p.points is not None), default=Decimal(1))
        return points, max((p.wins for p in running if p.wins is not None), default=1)

    def board_formulas(self, day: datetime.date, kind: str) -> list[Formula]:
        """The formulas of every board that could show a game: those of its own and of later versions."""
        found = {
            board.formula.text: board.formula
            for last_day, board in self._formula_boards
            if board.formula and day < last_day and (board.kinds is None or kind in board.kinds)
        }
        return list(found.values())

    @cached_property
    def token(self) -> object:
        """Stands for this very rulebook in the key of a cache."""
        return object()

    @cached_property
    def _formula_boards(self) -> list[tuple[datetime.date, Board]]:
        ends = [*(start for start, _ in self.versions[1:]), datetime.date.max]
        versions = zip(ends, self.versions, strict=True)
        return [(end, board) for end, (_, rules) in versions for board in rules.boards.values() if board.formula]
