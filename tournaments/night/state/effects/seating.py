"""Steps that bring players in and seat them."""

from collections.abc import Iterable, Sequence

from league.core.errors import Refused
from league.core.phrases import counted
from tournaments.night.state.game_state import Data, Entry, GameState, Status


def sit(state: GameState, seats: Iterable[Sequence[int]]) -> None:
    for player, table, seat in seats:
        if player in state.entries:
            state.entries[player].table, state.entries[player].seat = table, seat
    playing = state.playing if state.seated else []
    taken = [(entry.table, entry.seat) for entry in playing if entry.seat]
    if len(set(taken)) < len(taken) or not all(entry.table for entry in playing):
        raise Refused("Someone would be left without a seat.")


def where(entry: Entry) -> str:
    return f"table {entry.table}" + (f", seat {entry.seat}" if entry.seat else "")


def _join(state: GameState, entry: Entry, data: Data) -> str:
    entry.status, entry.short, entry.posted = Status.IN, data.get("short", 0), data.get("posted", 0)
    sit(state, data.get("seats", ()))
    costs = [f"{entry.short:,} short"] * bool(entry.short) + [f"{entry.posted:,} into the pot"] * bool(entry.posted)
    return "".join(f", {part}" for part in [where(entry)] * state.seated + costs)


def check_in(state: GameState, data: Data) -> str:
    player, status = data["player"], Status(data["status"])
    if player in state.entries:
        state.entry(player, Status.EXPECTED, Status.NEXT)
        del state.entries[player]
    entry = state.entries[player] = Entry(player, status, state.now, data.get("guest", False))
    entry.door_stack, entry.bounty = data.get("stack"), data.get("bounty", "")
    entry.bonuses, entry.stand_in = list(data.get("bonuses", ())), data.get("stand_in", False)
    if status != Status.IN:
        text = {Status.EXPECTED: "is expected", Status.WAITING: "is waiting", Status.NEXT: "is down for the next game"}
        return f"{state.name(player)} {text[status]}"
    entry.promised = data.get("promised", False)
    how = "is seated as promised" if entry.promised else "sits in" if entry.stand_in else "checked in"
    return f"{state.name(player)} {how}{_join(state, entry, data)}"


def admit(state: GameState, data: Data) -> str:
    entry = state.entry(data["player"], Status.WAITING)
    return f"{state.name(entry.player)} got a seat{_join(state, entry, data)}"


def withdraw(state: GameState, data: Data) -> str:
    entry = state.entry(data["player"], Status.EXPECTED, Status.WAITING, Status.NEXT, Status.IN)
    if entry.status == Status.IN and state.started is not None and not entry.promised:
        raise Refused(f"{state.name(entry.player)} has played in this game, so record them as out instead.")
    del state.entries[entry.player]
    return f"{state.name(entry.player)} was taken off the list"


def tables(state: GameState, data: Data) -> str:
    state.tables = data["tables"]
    for player in data["admitted"]:
        if player in state.entries:
            state.entry(player, Status.WAITING).status = Status.IN
    sit(state, ())
    return f"Room for {counted(state.tables, 'table')}"


def seat(state: GameState, data: Data) -> str:
    state.seated = True
    sit(state, data["seats"])
    state.tables = max(state.tables, len(state.by_table()))
    return f"Seated at {counted(len(state.by_table()), 'table')}"


def reseat(state: GameState, data: Data) -> str:
    if not state.seated:
        raise Refused("Nobody is seated yet.")
    moved = [state.entry(player, Status.IN) for player, _, _ in data["seats"]]
    sit(state, data["seats"])
    return data.get("title", "") + "; ".join(f"{state.name(entry.player)} to {where(entry)}" for entry in moved)


def merge_at(state: GameState, data: Data) -> str:
    state.merge_at = data["players"]
    return f"Tables merge at {state.merge_at}"


def draw(state: GameState, data: Data) -> str:
    wearers = [state.entries[player] for player in data.get("wearers", ()) if player in state.entries]
    for entry in wearers:
        entry.bounty, entry.drawn = data["bounty"], True
    return f"Bounty drawn on {state.named(entry.player for entry in wearers)}" if wearers else ""


def start(state: GameState, data: Data) -> str:
    if state.started is not None:
        raise Refused("The game has already started.")
    if len(state.playing) < 2:
        raise Refused("A game needs two players.")
    seat(state, data)
    # The clock has been running since the tap, however long that took to arrive.
    now, state.clock.at = state.now, state.made(data)
    state.started, state.clock.running = state.now, True
    state.move_on(now)
    return ". ".join(filter(None, ("Game started", draw(state, data))))
