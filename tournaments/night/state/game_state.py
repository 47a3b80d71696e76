"""A running game at one moment. `replay` builds it from the steps; nothing here is stored."""

import enum
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from league.core.errors import Refused
from league.core.phrases import listed
from league.rules.engine.facts import Bust
from league.rules.engine.night_rules import NightRules
from tournaments.night.state.clock import MINUTE, Clock
from tournaments.night.state.settings import GameSettings

Data = dict[str, Any]


class Step(NamedTuple):
    """One tap. `data` holds what the rules and chance decided then, so that replaying it decides nothing."""

    id: int
    at: float
    kind: str
    data: Data

    @property
    def made(self) -> float:
        """When the host tapped. `at` is when the tap reached the server."""
        return float(self.at - self.data.get("delay", 0))

    @property
    def players(self) -> set[int]:
        """Those whom it is about."""
        losers = (
            [player for key in ("by", "earlier") for player, _ in self.data.get(key, ())] if self.kind == "bust" else []
        )
        return {*losers, *(self.data[key] for key in ("player", "instead") if key in self.data)}


class Status(enum.StrEnum):
    # On the list, but with no stack until they arrive.
    EXPECTED = "expected"
    WAITING = "waiting"
    IN = "in"
    OUT = "out"
    DISQUALIFIED = "disqualified"
    # Too late for this game, and waiting for the next.
    NEXT = "next"


@dataclass
class Entry:
    player: int
    status: Status
    arrived: float
    guest: bool = False
    stand_in: bool = False
    # Seated and blinded on their word, and not here yet.
    promised: bool = False
    # 0 before seating. With free choice there is a table but no seat.
    table: int = 0
    seat: int = 0
    # From a final's door list, in place of the starting stack.
    door_stack: int | None = None
    bonuses: list[str] = field(default_factory=list)
    # Other awards, each with its hand and the id of its step.
    claims: list[tuple[int, str, str]] = field(default_factory=list)
    bounty: str = ""
    drawn: bool = False
    # What coming late cost: chips never handed over, and chips paid into the pot.
    short: int = 0
    posted: int = 0
    # Those before the start are among them, and are handed over with the starting stack.
    rebuys: int = 0
    early_rebuys: int = 0
    addons: int = 0
    earlier_busts: list[Bust] = field(default_factory=list)
    out_to: tuple[int, ...] = ()
    # A bounty that their bust-out earned although they wore none.
    paid: str = ""
    # Their stack was taken off the table instead of being won.
    removed: bool = False
    away_since: float | None = None
    orbits: int = 0
    warned: bool = False
    time_outs: int = 0
    time_out_until: float = 0
    # When they last went out or bought more chips. A tap that was made before this can't put them in or out.
    changed_at: float = 0
    # Bust-outs that they must have bought in again after.
    comebacks: int = 0

    def keep_bust(self, by: Iterable[int], paid: str, wore_bounty: bool = True) -> None:
        """Note a bust-out that was not their last. Its knockout and its bounty stand."""
        self.comebacks += 1
        if winners := tuple(by):
            worn = self.bounty if wore_bounty else ""
            self.earlier_busts.append(Bust(winners, worn or paid))
            self.bounty = "" if wore_bounty else self.bounty

    def was_in_at(self, moment: float) -> bool:
        return self.status == Status.IN or (self.status == Status.OUT and self.changed_at > moment)


@dataclass
class GameState:
    settings: GameSettings
    names: Mapping[int, str]
    clock: Clock
    # How many tables there is room for, and the most that have been in use at once.
    tables: int = 1
    most_tables: int = 0
    # In order of arrival.
    entries: dict[int, Entry] = field(default_factory=dict)
    # Who went out, first to last. Each inner list shares a place.
    out: list[list[int]] = field(default_factory=list)
    seated: bool = False
    started: float | None = None
    # The size of this game's final table, where the host set it apart from the rules.
    merge_at: int = 0
    # Chips of this value and below are out of play.
    coloured_up: int = 0
    decision_until: float = 0
    posted_prizes: tuple[Decimal, ...] = ()
    # After a chop: the share of each who agreed to it.
    chop: dict[int, Decimal] | None = None
    # Why the game was stopped before its end, and the chip counts of those still in.
    stopped: str = ""
    counts: dict[int, int] = field(default_factory=dict)
    # Each step that stands, in words.
    log: list[tuple[Step, str]] = field(default_factory=list)

    @property
    def rules(self) -> NightRules:
        return self.settings.rules

    @property
    def now(self) -> float:
        return self.clock.at

    def name(self, player: int) -> str:
        return self.names.get(player, "Someone")

    def named(self, players: Iterable[int]) -> str:
        return listed(map(self.name, players))

    def need_start(self) -> None:
        if self.started is None:
            raise Refused("The game has not started.")

    def need_open_result(self) -> None:
        """A stop and a chop each name everyone who is left, so nobody can join them afterwards."""
        if self.stopped or self.chop:
            raise Refused(f"First undo the {'chop' if self.chop else 'stop'}, under Steps.")

    def unplace(self, player: int) -> None:
        """Take back the place of someone who was out."""
        self.out = [rest for sharers in self.out if (rest := [other for other in sharers if other != player])]

    def bring_back(self, entry: Entry) -> None:
        entry.status, entry.out_to, entry.paid = Status.IN, (), ""
        self.unplace(entry.player)

    def give_place(self, sharers: list[int], turn: int, moment: float) -> None:
        """Put players at a position in `out`. Their time is kept between their neighbours', so times stay in order."""
        times = [self.entries[others[0]].changed_at for others in self.out]
        for player in sharers:
            self.entries[player].changed_at = min([max([moment, *times[:turn]]), *times[turn:]])
        self.out.insert(turn, sharers)

    def made(self, data: Data) -> float:
        """When the step that is being applied was tapped."""
        return float(self.now - data.get("delay", 0))

    def turn_out(self, player: int) -> int:
        """The position in `out` of someone who is out."""
        return next(at for at, sharers in enumerate(self.out) if player in sharers)

    def having(self, *statuses: Status) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.status in statuses]

    def entry(self, player: int, *statuses: Status) -> Entry:
        """A player's entry, which must have one of the statuses, if any are given."""
        entry = self.entries.get(player)
        if entry is None:
            raise Refused(f"{self.name(player)} is not checked in.")
        if statuses and entry.status not in statuses:
            raise Refused(f"{self.name(player)} is {_STANDING[entry.status]}.")
        return entry

    @property
    def playing(self) -> list[Entry]:
        return self.having(Status.IN)

    @property
    def waiting(self) -> list[Entry]:
        return self.having(Status.WAITING)

    @property
    def entrants(self) -> list[Entry]:
        """The field."""
        return self.having(Status.IN, Status.OUT, Status.DISQUALIFIED)

    @property
    def payers(self) -> list[Entry]:
        """The field, less those who were seated on a promise and have not come."""
        return [entry for entry in self.entrants if not entry.promised]

    @property
    def purchases(self) -> int:
        return sum(1 + entry.rebuys + entry.addons for entry in self.payers)

    def by_table(self) -> dict[int, list[Entry]]:
        """The tables in use, in order, each with its players by seat."""
        tables: dict[int, list[Entry]] = {}
        for entry in sorted(self.playing, key=lambda entry: (entry.table, entry.seat)):
            tables.setdefault(entry.table, []).append(entry)
        return tables if self.seated else {}

    @property
    def merged(self) -> bool:
        """Whether a game of several tables is down to its final one."""
        return self.most_tables > 1 and len({entry.table for entry in self.playing}) == 1

    @property
    def final_table(self) -> int:
        return self.merge_at or self.rules.final_table or self.rules.table_size

    @property
    def winners(self) -> int:
        """How many are left when the game ends."""
        if not self.rules.stop_at_winners:
            return 1
        return max(1, self.settings.winning_places(self.most_tables or 1, len(self.entrants)))

    @property
    def over(self) -> bool:
        return bool(self.stopped) or (self.started is not None and len(self.playing) <= self.winners)

    @property
    def has_room(self) -> bool:
        return not self.rules.waiting_list or len(self.playing) < self.tables * self.rules.table_size

    @property
    def time_is_up(self) -> bool:
        return 0 < self.rules.time_limit_minutes * MINUTE <= self.clock.played

    def entry_closed(self) -> str:
        """Why nobody else may join, or blank while they may."""
        rules = self.rules
        if self.started is None:
            return ""
        if self.over or self.chop:
            return "Entry is closed: the game is decided."
        if not rules.late_entry:
            return "Entry closed when the game started."
        if 0 < rules.entry_levels <= self.clock.levels_done:
            return f"Entry closed after level {rules.entry_levels}."
        if rules.entry_closes_at_final_table and self.merged:
            return "Entry closed at the final table."
        if len(self.playing) <= rules.entry_closes_with_left:
            return f"Entry closed with {rules.entry_closes_with_left} left."
        return ""

    def minutes_since(self, moment: float) -> int:
        """Full minutes."""
        return math.floor((self.now - moment) / MINUTE)

    def move_on(self, to: float) -> None:
        if self.started is None or self.over:
            self.clock.at, self.clock.held = max(to, self.now), False
        else:
            self.clock.move_on(to, bool(self.waiting) and not self.entry_closed(), self.at_final_table)

    @property
    def at_final_table(self) -> int:
        return len(self.playing) if self.merged else 0


_STANDING = {
    Status.EXPECTED: "not here yet",
    Status.WAITING: "waiting for a seat",
    Status.IN: "still in the game",
    Status.OUT: "already out",
    Status.DISQUALIFIED: "disqualified",
    Status.NEXT: "waiting for the next game",
}
