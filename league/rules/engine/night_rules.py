"""How a game is run, as frozen values. docs/night-rules.md explains each key; 0 or blank turns a rule off."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

from league.rules.engine.keys import Key

MOST = 10_000
_CENT = Decimal("0.01")
_NUMBER = r"([0-9][0-9,]{0,12})"
_BLINDS = re.compile(rf"{_NUMBER} ?/ ?{_NUMBER}(?: ante {_NUMBER})?(?: for ([1-9][0-9]{{0,3}}))?")
_BREAK = re.compile(r"break(?: for)? ([1-9][0-9]{0,3})")
_LEVELS = "25/50, 100/200 ante 25, 200/400 for 20 or break 10"

_SEATINGS = {"free": "Free choice", "arrival": "In order of arrival", "random": "Drawn"}
_NEXT_GAME_ORDERS = {"arrival": "As they came", "knockout": "As they went out"}
_BALANCING = {"any": "Any player", "next-big-blind": "The next big blind"}
_DECIDERS = {"stack": "The bigger stack", "hand": "The better hand", "high-card": "A high card"}
_count = partial(Key, most=MOST)
_bounty = partial(Key, choices="bounties", may_be_blank=True)
_awards = partial(Key, choices="awards")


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


def _level(written: object) -> Level:
    text = " ".join(str(written).lower().split())
    if found := _BREAK.fullmatch(text):
        return Level(minutes=int(found[1]))
    if found := _BLINDS.fullmatch(text):
        level = Level(*(int(part.replace(",", "")) for part in found.groups("0")))
        if 0 < level.small <= level.big:
            return level
    raise ValueError(f"“{str(written)[:60]}” is not a level such as {_LEVELS}")


def rising(rows: Iterable[Any]) -> bool:
    return all(row.from_players < after.from_players for row, after in pairwise(rows))


class PrizeBand(NamedTuple):
    """The prizes from a size of field up: shares of the pool, or fixed amounts."""

    from_players: Annotated[int, Key("From players", least=1)] = 1
    percent: Annotated[tuple[Decimal, ...], Key("Percent of the pool", "Such as 50, 30, 20.")] = ()
    amounts: Annotated[tuple[Decimal, ...], Key("Or fixed amounts")] = ()

    def problems(self) -> Iterator[tuple[str, str]]:
        if self.percent and self.amounts:
            yield "amounts", "can't be used with percent"
        elif self.percent and sum(self.percent) != 100:
            yield "percent", f"must add up to 100, not {sum(self.percent)}"


@dataclass(frozen=True)
class NightRules:
    minimum_age: Annotated[int, _count("Minimum age", "A venue can set a higher one.", heading="Getting in")] = 0
    waiting_list: Annotated[bool, Key("People wait when the tables are full", "Otherwise a table is opened.")] = False
    next_game_order: Annotated[str, Key("The next game seats people", choices=_NEXT_GAME_ORDERS)] = "arrival"
    seat_promised: Annotated[bool, Key("Seat those who promised to come")] = False
    pay_first: Annotated[bool, Key("The next game waits for each buy-in")] = False
    stand_in_bounty: Annotated[str, _bounty("A dealer who sits in wears")] = ""
    stand_in_minutes: Annotated[int, _count("The dealer sits in after minutes")] = 0
    no_game_award: Annotated[str, _awards("Award when too few come", may_be_blank=True)] = ""
    no_game_minutes: Annotated[int, _count("Minutes of waiting that earn it")] = 0

    stack: Annotated[int, Key("Starting stack", "A final takes its stacks from the door list.", heading="Chips")] = 0
    bounty_stack: Annotated[int, Key("A bounty player's stack")] = 0
    bounty_stack_adds: Annotated[tuple[str, ...], _awards("Awards that add to a bounty player's stack")] = ()
    repeat_awards: Annotated[tuple[str, ...], _awards("Awards ticked again in later games")] = ()
    while_chip_in_play: Annotated[tuple[str, ...], _awards("Awards that end when their chip is out of play")] = ()

    late_entry: Annotated[bool, Key("Late entry is allowed", heading="Late entry")] = True
    entry_levels: Annotated[int, _count("Entry closes after level")] = 0
    entry_closes_at_final_table: Annotated[bool, Key("Entry closes when the tables merge")] = False
    entry_closes_with_left: Annotated[int, _count("Entry closes with players left")] = 0
    late_pays_blinds: Annotated[bool, Key("A late player pays both blinds")] = False
    late_chips: Annotated[int, Key("A late player loses chips")] = 0
    late_minutes: Annotated[int, _count("For each full minutes late")] = 0

    levels: Annotated[
        tuple[Level, ...], Key("Levels", f"One on each line, such as {_LEVELS}.", read=_level, heading="Clock")
    ] = ()
    level_minutes: Annotated[int, _count("Minutes in a level", least=1)] = 15
    final_table_minutes_per_player: Annotated[int, _count("At the final table, minutes for each player")] = 0
    hold_level: Annotated[int, _count("Hold the clock for waiting players in level", "Breaks are not counted.")] = 0
    hold_minutes_left: Annotated[int, _count("Hold it with minutes left")] = 0
    time_limit_minutes: Annotated[int, _count("Time limit, in minutes")] = 0
    decision_seconds: Annotated[int, _count("Seconds for a decision")] = 0
    count_seconds: Annotated[int, _count("Then a count of")] = 0

    seating: Annotated[str, Key("Seats", choices=_SEATINGS, heading="Seats")] = "free"
    table_size: Annotated[int, Key("Seats at a table", least=2, most=100)] = 10
    final_table: Annotated[int, _count("Tables merge at", "Default: a full table.")] = 0
    redraw_final_table: Annotated[bool, Key("Draw again for the final table")] = False
    break_below: Annotated[int, _count("Break a table with fewer than")] = 0
    balance: Annotated[str, Key("A short table takes", choices=_BALANCING)] = "any"
    drawn_bounty: Annotated[str, _bounty("Bounty drawn at each table")] = ""

    same_hand: Annotated[
        tuple[str, ...],
        Key("Out on one hand: placed by", "From stack, hand, high-card.", choices=_DECIDERS, heading="At the table"),
    ] = ("stack",)
    tie_at_final_table: Annotated[bool, Key("At the final table they tie")] = False
    optional_bounty: Annotated[str, _bounty("Bounty that a host can add to a knockout")] = ""
    absent_minutes: Annotated[int, _count("Remove an absent stack after minutes")] = 0
    absent_orbits: Annotated[int, _count("Or after orbits")] = 0
    warn_first: Annotated[bool, Key("A warning comes before a time-out")] = False
    time_outs: Annotated[tuple[int, ...], _count("Time-outs, in minutes", "Such as 10, 20, 30.", least=1)] = ()
    time_outs_to_leave: Annotated[int, _count("Time-outs that mean leaving")] = 0

    rebuy_name: Annotated[str, Key("A rebuy is called", heading="Rebuys and add-ons")] = "rebuy"
    rebuy_chips: Annotated[int, Key("Chips for a rebuy")] = 0
    rebuy_minutes: Annotated[int, _count("Rebuys close after minutes")] = 0
    rebuy_before_start: Annotated[bool, Key("Rebuys before the start")] = False
    rebuy_at_most: Annotated[int, Key("Rebuy with at most, in chips")] = 0
    rebuy_at_most_percent: Annotated[int, Key("Or in percent of the starting stack", most=100)] = 0
    max_rebuys: Annotated[int, _count("Most rebuys for one player")] = 0
    addon_chips: Annotated[int, Key("Chips for an add-on", "It opens when rebuys close.")] = 0
    addon_minutes: Annotated[int, _count("The add-on is open for minutes")] = 0

    stop_at_winners: Annotated[bool, Key("Stop when only the winners remain", heading="Ending")] = False
    prizes: Annotated[tuple[PrizeBand, ...], Key("Prizes", "The last row that the field reaches applies.")] = ()
    prize_rounding: Annotated[Decimal, Key("Round prizes to")] = _CENT
    chop: Annotated[bool, Key("Prizes may be chopped")] = True

    def problems(self) -> Iterator[tuple[str, str]]:
        if self.late_chips and not self.late_minutes:
            yield "late_minutes", "is needed with late_chips"
        if self.final_table > self.table_size:
            yield "final_table", f"{self.final_table} players don't fit a table_size of {self.table_size}"
        if self.rebuy_at_most and self.rebuy_at_most_percent:
            yield "rebuy_at_most_percent", "can't be used with rebuy_at_most; set one of them to 0"
        if self.levels and self.levels[-1].is_break:
            yield "levels", "the last level runs to the end of the game, so it can't be a break"
        if not rising(self.prizes):
            yield "prizes", "each row's from_players must be higher than the one before"
        if self.prize_rounding < _CENT:
            yield "prize_rounding", f"must be 0.01 or more, not {self.prize_rounding}"

    @property
    def blinds(self) -> list[Level]:
        """The levels without the breaks: level 1 is the first of these."""
        return [level for level in self.levels if not level.is_break]

    @property
    def rebuy_limit(self) -> int:
        """The most chips that a player may hold and still buy more."""
        return self.rebuy_at_most or self.stack * self.rebuy_at_most_percent // 100
