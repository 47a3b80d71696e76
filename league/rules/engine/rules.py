"""A league's rules as frozen values, with each key of the rules file declared on its attribute (see `keys`)."""

import calendar
import datetime
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, partial
from operator import attrgetter
from typing import Annotated, Any

from league.rules.engine.formulas.compiler import Formula, parse_formula
from league.rules.engine.formulas.limits import Limits
from league.rules.engine.formulas.standings_names import (
    MEASURES,
    RACE_NAMES,
    RANKING_NAMES,
    ROUTE_LIMIT_NAMES,
    STACK_NAMES,
    WHEN_NAMES,
)
from league.rules.engine.hands import is_hand
from league.rules.engine.keys import Key
from league.rules.engine.night_rules import NightRules, rising
from league.rules.engine.numbers import LARGEST
from league.rules.engine.pools import Pool
from league.rules.engine.validation import read_date

# The key of the award that is given by itself for a newcomer.
REFERRAL = "referral"
MONEY_MEASURES = frozenset({"spent", "prizes", "profit", "bounty_money", "season_prizes"})
STANDARD_BOARDS = ("points", "average", "wins", "games", "knockouts", "profit")
FINISH_VARIABLES = ("place", "players", "table", "knockouts", "rebuys", "addons", "buy_in", "spent", "prize", "pot")
ZERO = Decimal(0)
MOST = 100_000
NOTHING = parse_formula("0", ())
_TABLE = parse_formula("table", FINISH_VARIABLES)

_TIES = {"higher": "The higher place", "lower": "The lower place", "share": "The mean"}
_PER = {"league": "The league", "region": "Each region", "venue": "Each venue", "night": "Each venue night"}
_WEARERS = {"last-winner": "The last winner", "leader": "The leader", "champion": "The champion"}
_DATE_ORDERS = {"mdy": "March 4th", "dmy": "The 3rd of April"}
_count = partial(Key, most=MOST)
_signed = partial(Key, least=-LARGEST)
_per_finish = partial(Key, variables=FINISH_VARIABLES)
_ranking = partial(Key, item=Formula, variables=RANKING_NAMES, read=attrgetter("text"))
_limit = partial(_count, variables=RACE_NAMES)
_BY_RACE = "A number, a formula such as games_held / 2, or lines such as North = 20."
_Name = Annotated[str, Key("Name")]
# How a game is run. It earns nothing, so the engine carries the table unread.
_Night = Annotated[Mapping[str, Any], Key("On the night", item=NightRules)]


def _hand(written: str) -> str:
    if not is_hand(hand := written.strip().upper()):
        raise ValueError(f"“{hand}” is not a hand of five ranks, such as JJJ22")
    return hand


@dataclass(frozen=True)
class Tier:
    from_players: Annotated[int, _count("From players")] = 1
    places: Annotated[tuple[Decimal, ...], _signed("Points by place")] = ()
    rest: Annotated[Decimal, _signed("The rest")] = ZERO
    formula: Annotated[Formula, _per_finish("Formula")] = _TABLE

    def table(self, place: int) -> Decimal:
        return self.places[place - 1] if place <= len(self.places) else self.rest


@dataclass(frozen=True)
class WinnerBand:
    tables: Annotated[int, _count("From tables", least=1)] = 1
    from_players: Annotated[int, _count("From players", read=lambda players: int(players) or 1)] = 1
    wins: Annotated[int, _count("Places that win", required=True)] = 1


@dataclass(frozen=True)
class Kind:
    key: str
    name: _Name
    played: Annotated[Formula, _per_finish("Points for playing", "A number or a formula.")] = NOTHING
    knockout: Annotated[Formula, _per_finish("Points for each knockout")] = NOTHING
    ties: Annotated[str, Key("Tied players score", choices=_TIES)] = "higher"
    min_players: Annotated[int, _count("Fewest players")] = 0
    buy_in: Annotated[Decimal, Key("Buy-in")] = ZERO
    rebuy: Annotated[Decimal | None, Key("Rebuy", "Default: the buy-in.")] = None
    addon: Annotated[Decimal | None, Key("Add-on", "Default: the buy-in.")] = None
    let: Annotated[
        Mapping[str, Formula], Key("Named values for formulas", "One on each line, such as pool = 200 * players.")
    ] = field(default_factory=dict)
    tiers: Annotated[tuple[Tier, ...], Key("Point table")] = ()
    winners: Annotated[
        tuple[WinnerBand, ...],
        Key("Winners", "How many places earn a win, by tables and field. With no rows, nobody does."),
    ] = (WinnerBand(),)
    runner_up_cards: Annotated[tuple[int, ...], Key("Runner-up cards", "Such as 2, 1.")] = ()
    cards_from_place: Annotated[int | None, _count("Cards start at place", "Default: after the winners.", 1)] = None
    closed_early_cards: Annotated[int, _count("Cards on closing early")] = 0
    lone_survivor_takes_all: Annotated[bool, Key("A lone survivor takes all the wins")] = False
    night: _Night = field(default_factory=dict)

    def problems(self) -> Iterator[tuple[str, str]]:
        if not rising(self.tiers):
            yield "tiers", "each tier's from_players must be higher than the one before"
        if len({(band.tables, band.from_players) for band in self.winners}) < len(self.winners):
            yield "winners", "two rows have the same tables and from_players"

    def tier_for(self, players: int) -> Tier | None:
        return next((tier for tier in reversed(self.tiers) if tier.from_players <= players), None)

    def winning_places(self, tables: int, players: int) -> int:
        most_tables = max((band.tables for band in self.winners if band.tables <= tables), default=0)
        bands = [band for band in self.winners if band.tables == most_tables and band.from_players <= players]
        return max(bands, key=lambda band: band.from_players).wins if bands else 0


@dataclass(frozen=True)
class Worth:
    points: Annotated[Decimal, _signed("Points")] = ZERO
    wins: Annotated[int, _count("Wins", least=-MOST)] = 0
    cards: Annotated[int, _count("Cards", "Below zero spends them.", least=-MOST)] = 0
    chips: Annotated[int, _signed("Chips for this game")] = 0
    final_chips: Annotated[int, _signed("Chips for the final")] = 0
    money: Annotated[Decimal, _signed("Money")] = ZERO


@dataclass(frozen=True)
class Bounty:
    key: str
    name: _Name
    worth: Annotated[Worth, Key("Worth", shape="inline", without=("chips",))]
    winner_keeps: Annotated[bool, Key("A wearer who wins keeps it")] = False
    on: Annotated[
        str,
        Key("Always worn by", "By default, a host names the wearer.", choices=_WEARERS, heading="Placing itself"),
    ] = ""
    per: Annotated[
        str, Key("Last winner or leader of", choices={per: _PER[per] for per in ("league", "region", "venue")})
    ] = "league"
    board: Annotated[str, Key("Board", "Which the leader leads.", choices="boards")] = ""
    final: Annotated[
        str, Key("Final", "Whose period the leader leads, or which the champion won.", choices="finals")
    ] = ""
    from_players: Annotated[int, _count("Only in a field of at least")] = 1

    def problems(self) -> Iterator[tuple[str, str]]:
        for name, wearers in (("board", ("leader",)), ("final", ("leader", "champion"))):
            if self.on in wearers and not getattr(self, name):
                yield name, f"is needed for a bounty on the {self.on}"
            elif self.on not in wearers and getattr(self, name):
                yield name, f"is only for a bounty on the {' or the '.join(wearers)} (see the key on)"
        if not self.on and (self.per, self.from_players) != ("league", 1):
            yield "on", "is needed with per or from_players, which are for a bounty that places itself"


@dataclass(frozen=True)
class Award:
    key: str
    name: _Name
    worth: Annotated[Worth, Key("Worth", shape="inline")]
    max_per_game: Annotated[int | None, _count("Most in a game")] = None
    max_per_night: Annotated[int | None, _count("Most in a night")] = None
    # Both ways: it holds the awards that name this one, too.
    excludes: Annotated[frozenset[str], Key("Not together with", choices="awards")] = frozenset()
    best_hand_from: Annotated[str, Key("Best hand of the night, from", "Such as JJJ22.", read=_hand)] = ""
    needs_games: Annotated[int | None, _count("Must have played games 1 to")] = None


@dataclass(frozen=True)
class Board:
    key: str
    name: _Name
    # This and the tiebreaks are each a measure's name, or the text of a formula.
    rank_by: Annotated[str, _ranking("Ranked by", "A measure such as wins, or a formula. Default: points.")] = "points"
    best: Annotated[int | None, _limit("Count each player's best games", _BY_RACE, least=1)] = None
    drop: Annotated[int | None, _count("Or drop the worst", "Of the games held.")] = None
    min_games: Annotated[int, _limit("Fewest games to be listed", _BY_RACE)] = 0
    kinds: Annotated[tuple[str, ...] | None, Key("Only these kinds of game", "Default: all.", choices="games")] = None
    tiebreaks: Annotated[
        tuple[str, ...], _ranking("Tiebreaks, in order", "Measures or formulas, such as wins, score(1).", shape="list")
    ] = ()
    formula: Annotated[Formula | None, _per_finish("A placed finish is worth", "In place of the usual points.")] = None

    last_days: Annotated[int | None, _count("Only the last so many days", "For a rolling board.", least=1)] = None
    last_months: Annotated[int | None, Key("Or the last so many months", least=1, most=1200)] = None
    limits: Limits = ()

    def problems(self) -> Iterator[tuple[str, str]]:
        if self.last_days and self.last_months:
            yield "last_months", "can't be used with last_days"

    @property
    def measure(self) -> str:
        """The name of the figure that it ranks by, which for a formula is "score"."""
        return self.rank_by if self.rank_by in MEASURES else "score"

    @cached_property
    def formulas(self) -> tuple[str, ...]:
        """Those of `rank_by` and the tiebreaks that are more than a measure."""
        return tuple(text for text in (self.rank_by, *self.tiebreaks) if text not in MEASURES)

    @property
    def is_plain(self) -> bool:
        """Whether each player's own sums are all that it takes to rank them."""
        return not (self.formulas or self.limits)

    @property
    def rolls(self) -> bool:
        return bool(self.last_days or self.last_months)

    def rolling_days(
        self, last: datetime.date | None, today: datetime.date
    ) -> tuple[datetime.date, datetime.date] | None:
        """The first and last day that a rolling board covers, when asked for a range that ends on `last`."""
        if not self.rolls:
            return None
        last = min(last or today, today)
        if self.last_days:
            return datetime.date.fromordinal(max(1, last.toordinal() + 1 - self.last_days)), last
        after = last + datetime.timedelta(1)
        year, month = divmod(after.year * 12 + after.month - 1 - (self.last_months or 0), 12)
        if year < 1:
            return datetime.date.min, last
        # A day that the month doesn't have becomes the next 1st.
        days = min(after.day - 1, calendar.monthrange(year, month + 1)[1])
        return datetime.date(year, month + 1, 1) + datetime.timedelta(days), last

    def games_counted(self, held: int) -> int | None:
        """How many of a player's games count, when `held` were held. None for all."""
        limits = [] if self.best is None else [self.best]
        if self.drop is not None:
            limits.append(max(1, held - self.drop))
        return min(limits, default=None)


@dataclass(frozen=True)
class Route:
    name: Annotated[str, Key("Name", required=True)] = ""
    board: Annotated[str, Key("Board", choices="boards")] = "points"
    at_least: Annotated[Decimal | None, _signed("At least", variables=ROUTE_LIMIT_NAMES)] = None
    top: Annotated[int | None, Key("Top", least=1, variables=ROUTE_LIMIT_NAMES)] = None
    top_percent: Annotated[Decimal | None, Key("Top percent", most=100)] = None
    per: Annotated[str, Key("For", choices=_PER)] = "league"
    pass_down: Annotated[bool, Key("Pass seats down")] = True
    final: Annotated[str, Key("Or from the final", choices="finals")] = ""
    when: Annotated[Formula | None, Key("Only players with", "Such as nights >= 2.", variables=WHEN_NAMES)] = None
    only_if: Annotated[bool, Key("Only races with", "Such as games_held >= 8.", variables=ROUTE_LIMIT_NAMES)] = True
    limits: Limits = ()

    @property
    def formulas(self) -> list[Formula]:
        return [*filter(None, [self.when]), *(formula for limit in self.limits for formula in limit.formulas)]


@dataclass(frozen=True)
class Final:
    key: str
    name: _Name
    months: Annotated[int, Key("Months in a period", "1, 2, 3, 4, 6 or 12.", least=1, most=12)] = 1
    first_month: Annotated[int, Key("First month", "1 for January.", least=1, most=12)] = 1
    grace_days: Annotated[int, Key("Days to wait for late results", most=366)] = 3
    win_cap: Annotated[int | None, Key("Most wins taken in", "The rest roll over.", least=1)] = None
    board: Annotated[str, Key("The stack's measures are from", choices="boards")] = "points"
    stack: Annotated[Formula, Key("Stack", "A number, or a formula such as 500 * wins.", variables=STACK_NAMES)] = (
        NOTHING
    )
    routes: Annotated[tuple[Route, ...], Key("Routes to a seat", "Tried in order. Clear a row to remove it.")] = ()
    night: _Night = field(default_factory=dict)
    weeks: Annotated[int | None, Key("Weeks in a period", least=1, most=520, heading="In place of months")] = None
    starts: Annotated[datetime.date | None, Key("First day of any period", "With weeks.", read=read_date)] = None
    gap_weeks: Annotated[int, Key("Weeks between periods", most=520)] = 0
    seasons: Annotated[str, Key("Or the seasons named", "* for all, or such as spring*. Each is a period.")] = ""
    per: Annotated[str, Key("One heat for", choices=_PER, heading="Heats and scoring")] = "league"
    one_heat: Annotated[bool, Key("A player has only one heat", "The one in which they played most.")] = False
    kind: Annotated[str, Key("Scores as this kind of game", "By default it earns nothing.", choices="games")] = ""
    absent_carries: Annotated[
        Decimal | None, Key("Share of an unused stack that is kept", "Such as 0.5, for the next period.", most=1)
    ] = None
    invite_on_closing: Annotated[
        bool, Key("Invite the seats on closing", "Each gets a private link to say yes or no.", heading="Invitations")
    ] = False
    reply_days: Annotated[
        int, Key("Days to reply", "After that the seat goes to the next alternate. 0 for no deadline.", most=366)
    ] = 7

    def problems(self) -> Iterator[tuple[str, str]]:
        if 12 % self.months:
            yield "months", f"must divide the year evenly (1, 2, 3, 4, 6 or 12), not {self.months}"


@dataclass(frozen=True)
class Rules:
    """One version of a league's rules."""

    date_order: Annotated[
        str,
        Key("A date such as 03/04/2026 is", "By default, you are asked when unclear.", choices=_DATE_ORDERS),
    ] = ""
    default_board: Annotated[str, Key("Default board", choices="boards")] = "points"
    denominations: Annotated[tuple[int, ...], Key("Chip values", "Such as 100, 500, 1000.", least=1)] = ()
    kinds: Annotated[Mapping[str, Kind], Key("Games and points", name="games")] = field(default_factory=dict)
    bounties: Annotated[Mapping[str, Bounty], Key("Bounties")] = field(default_factory=dict)
    awards: Annotated[Mapping[str, Award], Key("Awards")] = field(default_factory=dict)
    boards: Annotated[Mapping[str, Board], Key("Boards")] = field(default_factory=dict)
    finals: Annotated[Mapping[str, Final], Key("Finals")] = field(default_factory=dict)
    pools: Annotated[Mapping[str, Pool], Key("Prize pools")] = field(default_factory=dict)

    def problems(self) -> Iterator[tuple[str, str]]:
        if not self.kinds:
            yield "games", "the rules need at least one kind of game, such as [games.regular]"

    @property
    def uses_money(self) -> bool:
        paid = any(kind.buy_in or kind.rebuy or kind.addon for kind in self.kinds.values())
        worths = [*(bounty.worth for bounty in self.bounties.values()), *(a.worth for a in self.awards.values())]
        return paid or any(worth.money for worth in worths)
