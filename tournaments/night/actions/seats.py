"""Who sits where, and when tables should be balanced, broken or merged."""

import itertools
import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from league.core.errors import Refused
from league.core.phrases import counted
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.state.game_state import Data, Entry, GameState, Status

MOST_TABLES = 500
# A player, a table and a seat.
Seat = tuple[int, int, int]


class Advice(NamedTuple):
    """What the tables need: "merge", "break" `table`, or "move" a player from `table` to `short`."""

    kind: str
    table: int = 0
    short: int = 0


def advice(state: GameState) -> Advice | None:
    rules = state.rules
    sizes = {table: len(players) for table, players in state.by_table().items()}
    if len(sizes) < 2 or state.over:
        return None
    left = sum(sizes.values())
    short, long = min(reversed(sizes), key=sizes.__getitem__), max(sizes, key=sizes.__getitem__)
    if state.started is not None:
        if left <= state.final_table:
            return Advice("merge")
        fits = len(sizes) > 2 and left <= (len(sizes) - 1) * rules.table_size
        if fits and (not rules.break_below or sizes[short] < rules.break_below):
            return Advice("break", short)
    return Advice("move", long, short) if sizes[long] - sizes[short] > 1 else None


def tables_needed(state: GameState) -> int:
    return max(1, math.ceil(len(state.playing) / state.rules.table_size))


def place(state: GameState, players: Sequence[int], tables: Sequence[int], chance: Random) -> list[Seat]:
    """Give each player in turn a seat at the emptiest of these tables."""
    rules, moving = state.rules, set(players)
    taken = {t: [e.seat for e in state.playing if e.table == t and e.player not in moving] for t in tables}
    seats = []
    for player in players:
        table = min(tables, key=lambda table: len(taken[table]))
        if len(taken[table]) >= rules.table_size:
            raise Refused(f"Table {table} is full.")
        free = [seat for seat in range(1, rules.table_size + 1) if seat not in taken[table]]
        seat = {"free": 0, "arrival": free[0], "random": chance.choice(free)}[rules.seating]
        taken[table].append(seat)
        seats.append((player, table, seat))
    return seats


def seat_for(state: GameState, player: int, chance: Random) -> list[Seat]:
    """For one more player: their old seat if it is free, else the emptiest table, else a new one."""
    if not state.seated:
        return []
    tables = state.by_table()
    with_room = [table for table, players in tables.items() if len(players) < state.rules.table_size]
    old = state.entries.get(player)
    if old and old.table in with_room and not (old.seat and old.seat in [e.seat for e in tables[old.table]]):
        return [(player, old.table, old.seat)]
    return place(state, [player], with_room or [_spare_table(state)], chance)


def seat_again(state: GameState, entry: Entry, leaving: Entry | None = None) -> list[Seat]:
    """For someone who never left their chair. Nobody else moves, even if that makes one too many at a table."""
    tables = state.by_table()
    taken = {(other.table, other.seat) for other in state.playing if other is not leaving and other.seat}
    if not tables:
        return []
    if entry.table in tables and (entry.table, entry.seat) not in taken and (entry.seat or not taken):
        return [(entry.player, entry.table, entry.seat)]
    if leaving:
        return [(entry.player, leaving.table, leaving.seat)]
    table = entry.table if entry.table in tables else min(tables, key=lambda table: len(tables[table]))
    free = next(seat for seat in itertools.count(1) if (table, seat) not in taken)
    return [(entry.player, table, free if taken else 0)]


def _spare_table(state: GameState) -> int:
    in_use = state.by_table()
    return next(table for table in range(1, len(in_use) + 2) if table not in in_use)


def _shuffled(entries: Sequence[Entry], chance: Random) -> list[int]:
    return chance.sample([entry.player for entry in entries], len(entries))


def seat(state: GameState, action: ActionInput) -> Data:
    if state.started is not None:
        raise Refused("The game has already started.")
    needed, count = tables_needed(state), len(state.playing)
    if count < 2:
        raise Refused("Check in at least two players first.")
    tables = action.optional("tables", "the number of tables", needed, max(needed, count // 2)) or needed
    random = state.rules.seating == "random"
    players = _shuffled(state.playing, action.chance) if random else [entry.player for entry in state.playing]
    return {"seats": place(state, players, range(1, tables + 1), action.chance)}


def start(state: GameState, action: ActionInput) -> Data:
    if state.started is not None:
        raise Refused("The game has already started.")
    least = max(2, state.settings.min_players)
    if (here := sum(not entry.promised for entry in state.playing)) < least:
        raise Refused(f"A game needs {least} players, and has {here}.")
    if state.seated:
        return {"seats": [], **_wearers(state, {entry.player: entry.table for entry in state.playing}, action.chance)}
    seats = seat(state, action)["seats"]
    return {"seats": seats, **_wearers(state, {player: table for player, table, _ in seats}, action.chance)}


def _wearers(state: GameState, tables: dict[int, int], chance: Random) -> Data:
    """One player for each table that has no drawn bounty."""
    key = state.rules.drawn_bounty
    if key not in state.settings.bounties:
        return {}
    covered = {tables.get(entry.player) for entry in state.playing if entry.bounty == key}
    hats: dict[int, list[int]] = {}
    for entry in state.playing:
        if entry.player in tables and not (entry.bounty or entry.guest or entry.promised):
            hats.setdefault(tables[entry.player], []).append(entry.player)
    return {
        "bounty": key,
        "wearers": [chance.choice(hat) for table, hat in sorted(hats.items()) if table not in covered],
    }


def undrawn_table(state: GameState) -> int:
    """A table that was opened after the draw and still lacks its bounty, or 0."""
    key = state.rules.drawn_bounty
    if key not in state.settings.bounties or state.started is None or state.entry_closed():
        return 0
    worn = sum(e.bounty == key or any(bust.bounty == key for bust in e.earlier_busts) for e in state.entrants)
    bare = [t for t, players in state.by_table().items() if all(entry.bounty != key for entry in players)]
    return bare[-1] if bare and worn < state.most_tables else 0


def draw(state: GameState, action: ActionInput) -> Data:
    table = undrawn_table(state)
    drawn = _wearers(state, {entry.player: table for entry in state.playing if entry.table == table}, action.chance)
    if not drawn.get("wearers"):
        raise Refused("There is no bounty to draw.")
    return drawn


def move(state: GameState, action: ActionInput) -> Data:
    entry, table = state.entry(action.player(), Status.IN), action.whole("table", "the table", 1, MOST_TABLES)
    if table == entry.table:
        raise Refused(f"{state.name(entry.player)} is already at table {table}.")
    action.expect("had", len(state.by_table().get(table, ())), f"Table {table} has just changed. Look again.")
    if state.rules.seating == "free":
        # The host records where people chose to sit, and two full tables could never swap a player otherwise.
        return {"seats": [(entry.player, table, 0)]}
    return {"seats": place(state, [entry.player], [table], action.chance)}


def break_table(state: GameState, action: ActionInput) -> Data:
    tables, table = state.by_table(), action.whole("table", "the table")
    others = [other for other in tables if other != table]
    if table not in tables:
        raise Refused(f"Table {table} is not in use.")
    if len(state.playing) > len(others) * state.rules.table_size:
        raise Refused(f"{len(state.playing)} players don't fit at {counted(len(others), 'table')}.")
    seats = place(state, _shuffled(tables[table], action.chance), others, action.chance)
    return {"seats": seats, "title": f"Table {table} broken: "}


def merge(state: GameState, action: ActionInput) -> Data:
    tables = state.by_table()
    if len(tables) < 2:
        raise Refused("There is only one table.")
    if len(state.playing) > state.rules.table_size:
        raise Refused(f"{len(state.playing)} players don't fit at one table.")
    table = min(tables)
    if state.rules.redraw_final_table:
        drawn = _shuffled(state.playing, action.chance)
        seats = [(player, table, number) for number, player in enumerate(drawn, 1)]
    else:
        seats = place(state, [entry.player for entry in state.playing if entry.table != table], [table], action.chance)
    return {"seats": seats, "title": "Final table: "}


def merge_at(state: GameState, action: ActionInput) -> Data:
    return {"players": action.whole("players", "the size of the final table", 2, state.rules.table_size)}


def set_tables(state: GameState, action: ActionInput) -> Data:
    tables = action.whole("tables", "the number of tables", tables_needed(state), MOST_TABLES)
    room = 0 if state.seated else tables * state.rules.table_size - len(state.playing)
    return {"tables": tables, "admitted": [entry.player for entry in state.waiting[:room]]}
