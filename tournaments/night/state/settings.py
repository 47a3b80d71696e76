"""What the rules say about running one game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from league.rules.engine.night_rules import NightRules
from league.rules.engine.pools import GameTotals

# Given a player, the awards that they hold in this game, and one more with its hand: why that one would earn
# nothing, or blank.
AwardJudge = Callable[[int, Sequence[str], str, str], str]


class AwardSettings(NamedTuple):
    name: str
    chips: int
    needs_hand: bool
    # The chip cards that it costs, and how many a player may have in one game.
    cards: int = 0
    limit: int | None = None


@dataclass(frozen=True)
class GameSettings:
    """All that the rules say about running one game."""

    name: str
    rules: NightRules
    denominations: tuple[int, ...]
    min_players: int
    buy_in: Decimal
    rebuy: Decimal
    addon: Decimal
    # Those that a host can give during a game, and the names of the bounties. A final with no kind has neither.
    awards: Mapping[str, AwardSettings]
    bounties: Mapping[str, str]
    # How many places win, given the tables and the field.
    winning_places: Callable[[int, int], int]
    # How many of each chip make a stack, and what is left that no chip can make.
    in_chips: Callable[[int], tuple[Mapping[int, int], Decimal]]
    # A player's name as the league shows it in public.
    public_name: Callable[[str], str]
    currency: str = ""
    # The names of the pools that take a part of the pot, and what they take of a game's.
    pools: tuple[str, ...] = ()
    for_pools: Callable[[GameTotals], Decimal] = lambda game: Decimal(0)
