"""How a game is run, as frozen values. docs/night-rules.md explains each key; 0 or blank turns a rule off."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

SEATINGS = ("free", "arrival", "random")
NEXT_GAME_ORDERS = ("arrival", "knockout")
BALANCING = ("any", "next-big-blind")
DECIDERS = ("stack", "hand", "high-card")


class Level(NamedTuple):
    """A level of blinds or, with no big blind, a break. Without `minutes` it lasts the rules' usual time."""

    small: int = 0
    big: int = 0
    ante: int = 0
    minutes: int = 0

    @property
    def is_break(self) -> bool:
        return not self.big

    def __str__(self) -> str:
        if self.is_break:
            return "Break"
        return f"{self.small:,}/{self.big:,}" + (f" ante {self.ante:,}" if self.ante else "")


class PrizeBand(NamedTuple):
    """The prizes from a size of field up: shares of the pool, or fixed amounts."""

    from_players: int
    percent: tuple[Decimal, ...] = ()
    amounts: tuple[Decimal, ...] = ()


@dataclass(frozen=True)
class NightRules:
    minimum_age: int = 0
    waiting_list: bool = False
    next_game_order: str = "arrival"
    seat_promised: bool = False
    pay_first: bool = False
    stand_in_bounty: str = ""
    stand_in_minutes: int = 0
    no_game_award: str = ""
    no_game_minutes: int = 0

    stack: int = 0
    bounty_stack: int = 0
    bounty_stack_adds: tuple[str, ...] = ()
    repeat_awards: tuple[str, ...] = ()
    while_chip_in_play: tuple[str, ...] = ()

    late_entry: bool = True
    entry_levels: int = 0
    entry_closes_at_final_table: bool = False
    entry_closes_with_left: int = 0
    late_pays_blinds: bool = False
    late_chips: int = 0
    late_minutes: int = 0

    levels: tuple[Level, ...] = ()
    level_minutes: int = 15
    final_table_minutes_per_player: int = 0
    hold_level: int = 0
    hold_minutes_left: int = 0
    time_limit_minutes: int = 0
    decision_seconds: int = 0
    count_seconds: int = 0

    seating: str = "free"
    table_size: int = 10
    final_table: int = 0
    redraw_final_table: bool = False
    break_below: int = 0
    balance: str = "any"
    drawn_bounty: str = ""

    same_hand: tuple[str, ...] = ("stack",)
    tie_at_final_table: bool = False
    optional_bounty: str = ""
    absent_minutes: int = 0
    absent_orbits: int = 0
    warn_first: bool = False
    time_outs: tuple[int, ...] = ()
    time_outs_to_leave: int = 0

    rebuy_name: str = "rebuy"
    rebuy_chips: int = 0
    rebuy_minutes: int = 0
    rebuy_before_start: bool = False
    rebuy_at_most: int = 0
    rebuy_at_most_percent: int = 0
    max_rebuys: int = 0
    addon_chips: int = 0
    addon_minutes: int = 0

    stop_at_winners: bool = False
    prizes: tuple[PrizeBand, ...] = ()
    prize_rounding: Decimal = Decimal("0.01")
    chop: bool = True

    @property
    def blinds(self) -> list[Level]:
        """The levels without the breaks: level 1 is the first of these."""
        return [level for level in self.levels if not level.is_break]

    @property
    def rebuy_limit(self) -> int:
        """The most chips that a player may hold and still buy more."""
        return self.rebuy_at_most or self.stack * self.rebuy_at_most_percent // 100
