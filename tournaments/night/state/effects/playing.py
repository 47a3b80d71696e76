"""Steps of the clock, and those that put a player out or keep them from the table."""

from collections.abc import Sequence

from league.core.errors import Refused
from league.core.phrases import plural
from tournaments.night.state.clock import MINUTE
from tournaments.night.state.game_state import Data, GameState, Status


def pause(live: GameState, data: Data) -> str:
    live.need_start()
    live.clock.running = data["running"]
    return "Clock resumed" if live.clock.running else "Clock paused"


def level(live: GameState, data: Data) -> str:
    live.need_start()
    live.clock.begin_level(data["index"], live.at_final_table)
    return f"Clock set to {live.clock.level}"


def decision(live: GameState, data: Data) -> str:
    live.decision_until = live.now + data["seconds"] if data["seconds"] else 0
    return f"Decision timer {'started' if data['seconds'] else 'stopped'}"


def _put_out(live: GameState, places: Sequence[Sequence[int]], before: Sequence[int] = ()) -> None:
    """`places` is from worst to best, all below those `before`. Someone who never came was never in the field."""
    live.need_start()
    at = min(map(live.turn_out, before), default=len(live.out))
    for sharers in reversed(places):
        for player in sharers:
            entry = live.entry(player, Status.IN)
            entry.status, entry.away_since, entry.time_out_until = Status.OUT, None, 0
            if entry.promised:
                del live.entries[player]
        if came := [player for player in sharers if player in live.entries]:
            live.out.insert(at, came)
    if not live.playing:
        raise Refused("Someone must be left in the game.")


def bust(live: GameState, data: Data) -> str:
    before = [winner for winner in data["before"] if live.entry(winner).status == Status.OUT]
    for player, winners in data["by"]:
        entry = live.entry(player, Status.IN)
        entry.out_to = tuple(w if w in before else live.entry(w, Status.IN).player for w in winners)
        entry.paid = data.get("paid", "") if winners else ""
    _put_out(live, data["places"], before)
    absent = live.named(player for player, _ in data["by"] if player not in live.entries)
    who = ", ahead of ".join(
        live.named(sharers) + " (tied)" * (len(sharers) > 1) for sharers in reversed(data["places"])
    )
    by = live.named(dict.fromkeys(winner for _, winners in data["by"] for winner in winners))
    said = f"{who} out" + f" to {by}" * bool(by) + ", with a bounty" * bool(by and data.get("paid"))
    said += f", before {live.named(dict.fromkeys(before))} went out" * bool(before)
    return said + f". Not in the result, as never checked in: {absent}" * bool(absent)


def out_to(live: GameState, data: Data) -> str:
    entry = live.entry(data["player"], Status.OUT)
    entry.out_to = tuple(live.entry(w, Status.IN, Status.OUT, Status.DISQUALIFIED).player for w in data["by"])
    entry.paid = data["paid"] if entry.out_to else ""
    return f"Corrected: {live.name(entry.player)} out to {live.named(entry.out_to) or 'nobody'}"


def reorder(live: GameState, data: Data) -> str:
    player, past = (live.entry(data[key], Status.OUT).player for key in ("player", "past"))
    live.unplace(player)
    live.out.insert(live.turn_out(past) + data["up"], [player])
    return f"Corrected: {live.name(player)} {'ahead of' if data['up'] else 'behind'} {live.name(past)}"


def remove(live: GameState, data: Data) -> str:
    live.entry(data["player"], Status.IN).removed = True
    _put_out(live, [[data["player"]]])
    return f"{live.name(data['player'])}'s stack was removed"


def disqualify(live: GameState, data: Data) -> str:
    live.need_start()
    entry = live.entry(data["player"], Status.IN, Status.OUT)
    entry.removed, entry.status = entry.removed or entry.status == Status.IN, Status.DISQUALIFIED
    live.unplace(entry.player)
    if not live.playing and not live.out:
        raise Refused("Someone must be left in the game.")
    return f"{live.name(entry.player)} was disqualified"


def away(live: GameState, data: Data) -> str:
    entry = live.entry(data["player"], Status.IN)
    said = "is away" if data["away"] else "has arrived" if entry.promised else "is back"
    entry.away_since, entry.orbits, entry.promised = live.now if data["away"] else None, 0, False
    return f"{live.name(entry.player)} {said}"


def orbit(live: GameState, data: Data) -> str:
    entry = live.entry(data["player"], Status.IN)
    entry.orbits += 1
    return f"{live.name(entry.player)} has missed {plural(entry.orbits, 'orbit')}"


def warn(live: GameState, data: Data) -> str:
    live.entry(data["player"], Status.IN).warned = True
    return f"{live.name(data['player'])} was warned"


def time_out(live: GameState, data: Data) -> str:
    entry = live.entry(data["player"], Status.IN)
    entry.time_outs += 1
    if data["leaves"]:
        remove(live, data)
        return f"{live.name(entry.player)} leaves the game after {plural(entry.time_outs, 'time-out')}"
    entry.time_out_until = max(live.now, entry.time_out_until) + data["minutes"] * MINUTE
    return f"{live.name(entry.player)} has a {data['minutes']}-minute time-out"
