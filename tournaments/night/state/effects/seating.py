"""Steps that bring players in and seat them."""

from collections.abc import Iterable, Sequence

from league.core.errors import Refused
from league.core.phrases import plural
from tournaments.night.state.game_state import Data, Entry, GameState, Status


def sit(live: GameState, seats: Iterable[Sequence[int]]) -> None:
    for player, table, seat in seats:
        if player in live.entries:
            live.entries[player].table, live.entries[player].seat = table, seat
    playing = live.playing if live.seated else []
    taken = [(entry.table, entry.seat) for entry in playing if entry.seat]
    if len(set(taken)) < len(taken) or not all(entry.table for entry in playing):
        raise Refused("Someone would be left without a seat.")


def where(entry: Entry) -> str:
    return f"table {entry.table}" + (f", seat {entry.seat}" if entry.seat else "")


def _join(live: GameState, entry: Entry, data: Data) -> str:
    entry.status, entry.short, entry.posted = Status.IN, data.get("short", 0), data.get("posted", 0)
    sit(live, data.get("seats", ()))
    costs = [f"{entry.short:,} short"] * bool(entry.short) + [f"{entry.posted:,} into the pot"] * bool(entry.posted)
    return "".join(f", {part}" for part in [where(entry)] * live.seated + costs)


def check_in(live: GameState, data: Data) -> str:
    player, status = data["player"], Status(data["status"])
    if player in live.entries:
        live.entry(player, Status.EXPECTED, Status.NEXT)
        del live.entries[player]
    entry = live.entries[player] = Entry(player, status, live.now, data.get("guest", False))
    entry.door_stack, entry.bounty = data.get("stack"), data.get("bounty", "")
    entry.bonuses, entry.stand_in = list(data.get("bonuses", ())), data.get("stand_in", False)
    if status != Status.IN:
        said = {Status.EXPECTED: "is expected", Status.WAITING: "is waiting", Status.NEXT: "is down for the next game"}
        return f"{live.name(player)} {said[status]}"
    entry.promised = data.get("promised", False)
    how = "is seated as promised" if entry.promised else "sits in" if entry.stand_in else "checked in"
    return f"{live.name(player)} {how}{_join(live, entry, data)}"


def admit(live: GameState, data: Data) -> str:
    entry = live.entry(data["player"], Status.WAITING)
    return f"{live.name(entry.player)} got a seat{_join(live, entry, data)}"


def withdraw(live: GameState, data: Data) -> str:
    entry = live.entry(data["player"], Status.EXPECTED, Status.WAITING, Status.NEXT, Status.IN)
    if entry.status == Status.IN and live.started is not None and not entry.promised:
        raise Refused(f"{live.name(entry.player)} has played in this game, so record them as out instead.")
    del live.entries[entry.player]
    return f"{live.name(entry.player)} was taken off the list"


def tables(live: GameState, data: Data) -> str:
    live.tables = data["tables"]
    for player in data["admitted"]:
        if player in live.entries:
            live.entry(player, Status.WAITING).status = Status.IN
    sit(live, ())
    return f"Room for {plural(live.tables, 'table')}"


def seat(live: GameState, data: Data) -> str:
    live.seated = True
    sit(live, data["seats"])
    live.tables = max(live.tables, len(live.by_table()))
    return f"Seated at {plural(len(live.by_table()), 'table')}"


def reseat(live: GameState, data: Data) -> str:
    if not live.seated:
        raise Refused("Nobody is seated yet.")
    moved = [live.entry(player, Status.IN) for player, _, _ in data["seats"]]
    sit(live, data["seats"])
    return data.get("title", "") + "; ".join(f"{live.name(entry.player)} to {where(entry)}" for entry in moved)


def merge_at(live: GameState, data: Data) -> str:
    live.merge_at = data["players"]
    return f"Tables merge at {live.merge_at}"


def draw(live: GameState, data: Data) -> str:
    wearers = [live.entries[player] for player in data.get("wearers", ()) if player in live.entries]
    for entry in wearers:
        entry.bounty, entry.drawn = data["bounty"], True
    return f"Bounty drawn on {live.named(entry.player for entry in wearers)}" if wearers else ""


def start(live: GameState, data: Data) -> str:
    if live.started is not None:
        raise Refused("The game has already started.")
    if len(live.playing) < 2:
        raise Refused("A game needs two players.")
    seat(live, data)
    live.started, live.clock.running = live.now, True
    return ". ".join(filter(None, ("Game started", draw(live, data))))
