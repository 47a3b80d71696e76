"""Who sits where, and when tables should be balanced, broken or merged."""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from league.core.errors import Refused
from league.core.phrases import plural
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


def advice(live: GameState) -> Advice | None:
    rules = live.rules
    sizes = {table: len(players) for table, players in live.by_table().items()}
    if len(sizes) < 2 or live.over:
        return None
    left = sum(sizes.values())
    short, long = min(reversed(sizes), key=sizes.__getitem__), max(sizes, key=sizes.__getitem__)
    if live.started is not None:
        if left <= live.final_table:
            return Advice("merge")
        fits = len(sizes) > 2 and left <= (len(sizes) - 1) * rules.table_size
        if fits and (not rules.break_below or sizes[short] < rules.break_below):
            return Advice("break", short)
    return Advice("move", long, short) if sizes[long] - sizes[short] > 1 else None


def tables_needed(live: GameState) -> int:
    return max(1, math.ceil(len(live.playing) / live.rules.table_size))


def place(live: GameState, players: Sequence[int], tables: Sequence[int], chance: Random) -> list[Seat]:
    """Give each player in turn a seat at the emptiest of these tables."""
    rules, moving = live.rules, set(players)
    taken = {t: [e.seat for e in live.playing if e.table == t and e.player not in moving] for t in tables}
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


def seat_for(live: GameState, player: int, chance: Random) -> list[Seat]:
    """For one more player: their old seat if it is free, else the emptiest table, else a new one."""
    if not live.seated:
        return []
    tables = live.by_table()
    with_room = [table for table, players in tables.items() if len(players) < live.rules.table_size]
    old = live.entries.get(player)
    if old and old.table in with_room and not (old.seat and old.seat in [e.seat for e in tables[old.table]]):
        return [(player, old.table, old.seat)]
    return place(live, [player], with_room or [_spare_table(live)], chance)


def _spare_table(live: GameState) -> int:
    in_use = live.by_table()
    return next(table for table in range(1, len(in_use) + 2) if table not in in_use)


def _shuffled(entries: Sequence[Entry], chance: Random) -> list[int]:
    return chance.sample([entry.player for entry in entries], len(entries))


def seat(live: GameState, tap: ActionInput) -> Data:
    if live.started is not None:
        raise Refused("The game has already started.")
    needed, count = tables_needed(live), len(live.playing)
    if count < 2:
        raise Refused("Check in at least two players first.")
    tables = tap.optional("tables", "the number of tables", needed, max(needed, count // 2)) or needed
    random = live.rules.seating == "random"
    players = _shuffled(live.playing, tap.chance) if random else [entry.player for entry in live.playing]
    return {"seats": place(live, players, range(1, tables + 1), tap.chance)}


def start(live: GameState, tap: ActionInput) -> Data:
    if live.started is not None:
        raise Refused("The game has already started.")
    least = max(2, live.terms.min_players)
    if (here := sum(not entry.promised for entry in live.playing)) < least:
        raise Refused(f"A game needs {least} players, and has {here}.")
    if live.seated:
        return {"seats": [], **_wearers(live, {entry.player: entry.table for entry in live.playing}, tap.chance)}
    seats = seat(live, tap)["seats"]
    return {"seats": seats, **_wearers(live, {player: table for player, table, _ in seats}, tap.chance)}


def _wearers(live: GameState, tables: dict[int, int], chance: Random) -> Data:
    """One player for each table that has no drawn bounty."""
    key = live.rules.drawn_bounty
    if key not in live.terms.bounties:
        return {}
    covered = {tables.get(entry.player) for entry in live.playing if entry.bounty == key}
    hats: dict[int, list[int]] = {}
    for entry in live.playing:
        if entry.player in tables and not (entry.bounty or entry.guest or entry.promised):
            hats.setdefault(tables[entry.player], []).append(entry.player)
    return {
        "bounty": key,
        "wearers": [chance.choice(hat) for table, hat in sorted(hats.items()) if table not in covered],
    }


def undrawn_table(live: GameState) -> int:
    """A table that was opened after the draw and still lacks its bounty, or 0."""
    key = live.rules.drawn_bounty
    if key not in live.terms.bounties or live.started is None or live.entry_closed():
        return 0
    worn = sum(e.bounty == key or any(bust.bounty == key for bust in e.earlier_busts) for e in live.entrants)
    bare = [t for t, players in live.by_table().items() if all(entry.bounty != key for entry in players)]
    return bare[-1] if bare and worn < live.most_tables else 0


def draw(live: GameState, tap: ActionInput) -> Data:
    table = undrawn_table(live)
    drawn = _wearers(live, {entry.player: table for entry in live.playing if entry.table == table}, tap.chance)
    if not drawn.get("wearers"):
        raise Refused("There is no bounty to draw.")
    return drawn


def move(live: GameState, tap: ActionInput) -> Data:
    entry, table = live.entry(tap.player(), Status.IN), tap.whole("table", "the table", 1, MOST_TABLES)
    if table == entry.table:
        raise Refused(f"{live.name(entry.player)} is already at table {table}.")
    tap.expect("had", len(live.by_table().get(table, ())), f"Table {table} has just changed. Look again.")
    if live.rules.seating == "free":
        # The host records where people chose to sit, and two full tables could never swap a player otherwise.
        return {"seats": [(entry.player, table, 0)]}
    return {"seats": place(live, [entry.player], [table], tap.chance)}


def break_table(live: GameState, tap: ActionInput) -> Data:
    tables, table = live.by_table(), tap.whole("table", "the table")
    others = [other for other in tables if other != table]
    if table not in tables:
        raise Refused(f"Table {table} is not in use.")
    if len(live.playing) > len(others) * live.rules.table_size:
        raise Refused(f"{len(live.playing)} players don't fit at {plural(len(others), 'table')}.")
    seats = place(live, _shuffled(tables[table], tap.chance), others, tap.chance)
    return {"seats": seats, "title": f"Table {table} broken: "}


def merge(live: GameState, tap: ActionInput) -> Data:
    tables = live.by_table()
    if len(tables) < 2:
        raise Refused("There is only one table.")
    if len(live.playing) > live.rules.table_size:
        raise Refused(f"{len(live.playing)} players don't fit at one table.")
    table = min(tables)
    if live.rules.redraw_final_table:
        drawn = _shuffled(live.playing, tap.chance)
        seats = [(player, table, number) for number, player in enumerate(drawn, 1)]
    else:
        seats = place(live, [entry.player for entry in live.playing if entry.table != table], [table], tap.chance)
    return {"seats": seats, "title": "Final table: "}


def merge_at(live: GameState, tap: ActionInput) -> Data:
    return {"players": tap.whole("players", "the size of the final table", 2, live.rules.table_size)}


def set_tables(live: GameState, tap: ActionInput) -> Data:
    tables = tap.whole("tables", "the number of tables", tables_needed(live), MOST_TABLES)
    room = 0 if live.seated else tables * live.rules.table_size - len(live.playing)
    return {"tables": tables, "admitted": [entry.player for entry in live.waiting[:room]]}
