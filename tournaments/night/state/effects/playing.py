"""Steps of the clock, and those that put a player out or keep them from the table."""

from collections.abc import Sequence

from league.core.errors import Refused
from league.core.phrases import plural
from tournaments.night.state.clock import MINUTE
from tournaments.night.state.game_state import Data, GameState, Status


def pause(state: GameState, data: Data) -> str:
    state.need_start()
    state.clock.running = data["running"]
    return "Clock resumed" if state.clock.running else "Clock paused"


def level(state: GameState, data: Data) -> str:
    state.need_start()
    state.clock.begin_level(data["index"], state.at_final_table)
    return f"Clock set to {state.clock.level}"


def decision(state: GameState, data: Data) -> str:
    state.decision_until = state.now + data["seconds"] if data["seconds"] else 0
    return f"Decision timer {'started' if data['seconds'] else 'stopped'}"


def _put_out(state: GameState, places: Sequence[Sequence[int]], before: Sequence[int] = ()) -> None:
    """`places` is from worst to best, all below those `before`. Someone who never came was never in the field."""
    state.need_start()
    at = min(map(state.turn_out, before), default=len(state.out))
    for sharers in reversed(places):
        for player in sharers:
            entry = state.entry(player, Status.IN)
            entry.status, entry.away_since, entry.time_out_until = Status.OUT, None, 0
            if entry.promised:
                del state.entries[player]
        if came := [player for player in sharers if player in state.entries]:
            state.out.insert(at, came)
    if not state.playing:
        raise Refused("Someone must be left in the game.")


def bust(state: GameState, data: Data) -> str:
    before = [winner for winner in data["before"] if state.entry(winner).status == Status.OUT]
    for player, winners in data["by"]:
        entry = state.entry(player, Status.IN)
        entry.out_to = tuple(w if w in before else state.entry(w, Status.IN).player for w in winners)
        entry.paid = data.get("paid", "") if winners else ""
    _put_out(state, data["places"], before)
    absent = state.named(player for player, _ in data["by"] if player not in state.entries)
    who = ", ahead of ".join(
        state.named(sharers) + " (tied)" * (len(sharers) > 1) for sharers in reversed(data["places"])
    )
    by = state.named(dict.fromkeys(winner for _, winners in data["by"] for winner in winners))
    text = f"{who} out" + f" to {by}" * bool(by) + ", with a bounty" * bool(by and data.get("paid"))
    text += f", before {state.named(dict.fromkeys(before))} went out" * bool(before)
    return text + f". Not in the result, as never checked in: {absent}" * bool(absent)


def out_to(state: GameState, data: Data) -> str:
    entry = state.entry(data["player"], Status.OUT)
    entry.out_to = tuple(state.entry(w, Status.IN, Status.OUT, Status.DISQUALIFIED).player for w in data["by"])
    entry.paid = data["paid"] if entry.out_to else ""
    return f"Corrected: {state.name(entry.player)} out to {state.named(entry.out_to) or 'nobody'}"


def reorder(state: GameState, data: Data) -> str:
    player, past = (state.entry(data[key], Status.OUT).player for key in ("player", "past"))
    state.unplace(player)
    state.out.insert(state.turn_out(past) + data["up"], [player])
    return f"Corrected: {state.name(player)} {'ahead of' if data['up'] else 'behind'} {state.name(past)}"


def remove(state: GameState, data: Data) -> str:
    state.entry(data["player"], Status.IN).removed = True
    _put_out(state, [[data["player"]]])
    return f"{state.name(data['player'])}'s stack was removed"


def disqualify(state: GameState, data: Data) -> str:
    state.need_start()
    entry = state.entry(data["player"], Status.IN, Status.OUT)
    entry.removed, entry.status = entry.removed or entry.status == Status.IN, Status.DISQUALIFIED
    state.unplace(entry.player)
    if not state.playing and not state.out:
        raise Refused("Someone must be left in the game.")
    return f"{state.name(entry.player)} was disqualified"


def away(state: GameState, data: Data) -> str:
    entry = state.entry(data["player"], Status.IN)
    text = "is away" if data["away"] else "has arrived" if entry.promised else "is back"
    entry.away_since, entry.orbits, entry.promised = state.now if data["away"] else None, 0, False
    return f"{state.name(entry.player)} {text}"


def orbit(state: GameState, data: Data) -> str:
    entry = state.entry(data["player"], Status.IN)
    entry.orbits += 1
    return f"{state.name(entry.player)} has missed {plural(entry.orbits, 'orbit')}"


def warn(state: GameState, data: Data) -> str:
    state.entry(data["player"], Status.IN).warned = True
    return f"{state.name(data['player'])} was warned"


def time_out(state: GameState, data: Data) -> str:
    entry = state.entry(data["player"], Status.IN)
    entry.time_outs += 1
    if data["leaves"]:
        remove(state, data)
        return f"{state.name(entry.player)} leaves the game after {plural(entry.time_outs, 'time-out')}"
    entry.time_out_until = max(state.now, entry.time_out_until) + data["minutes"] * MINUTE
    return f"{state.name(entry.player)} has a {data['minutes']}-minute time-out"
