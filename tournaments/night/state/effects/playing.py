"""Steps of the clock, and those that put a player out or keep them from the table."""

from collections.abc import Sequence

from league.core.errors import Refused
from league.core.phrases import counted
from tournaments.night.state.clock import MINUTE
from tournaments.night.state.effects.seating import sit
from tournaments.night.state.game_state import Data, GameState, Status


def pause(state: GameState, data: Data) -> str:
    state.need_start()
    state.clock.running = data["running"]
    return "Clock resumed" if state.clock.running else "Clock paused"


def level(state: GameState, data: Data) -> str:
    state.need_start()
    state.clock.skipped += data.get("skipped", 0)
    state.clock.begin_level(data["index"], state.at_final_table)
    return f"Clock set to {state.clock.level}"


def decision(state: GameState, data: Data) -> str:
    state.decision_until = state.now + data["seconds"] if data["seconds"] else 0
    return f"Decision timer {'started' if data['seconds'] else 'stopped'}"


def _put_out(state: GameState, places: Sequence[Sequence[int]], made: float, before: Sequence[int] = ()) -> None:
    """`places` is from worst to best, all below those `before`. Someone who never came was never in the field."""
    state.need_start()
    earlier = sum(state.entries[sharers[0]].changed_at <= made for sharers in state.out)
    at = min([earlier, *map(state.turn_out, before)])
    for sharers in reversed(places):
        for player in sharers:
            entry = state.entry(player, Status.IN)
            entry.status, entry.away_since, entry.time_out_until = Status.OUT, None, 0
            if entry.promised:
                del state.entries[player]
        if came := [player for player in sharers if player in state.entries]:
            state.give_place(came, at, made)
    if not state.playing:
        raise Refused("Someone must be left in the game.")


def bust(state: GameState, data: Data) -> str:
    made, paid = state.made(data), data.get("paid", "")
    # Two phones can each report the same player. A host has said which reports are of the same hand.
    for player, winners in data.get("earlier", ()):
        entry = state.entry(player, Status.IN, Status.OUT)
        entry.keep_bust((state.entry(winner).player for winner in winners), paid, entry.status == Status.OUT)
    for player in data.get("again", ()):
        entry = state.entry(player, Status.OUT)
        entry.keep_bust(entry.out_to, entry.paid)
    for player in (*data.get("again", ()), *data.get("same", ())):
        state.bring_back(state.entry(player, Status.OUT))
    before = [winner for winner in data["before"] if state.entry(winner).status == Status.OUT]
    gone = [*before, *(state.entry(winner).player for winner in data.get("returned", ()))]
    for player, winners in data["by"]:
        entry = state.entry(player, Status.IN)
        entry.out_to = tuple(w if w in gone else state.entry(w, Status.IN).player for w in winners)
        entry.paid = paid if winners else ""
    _put_out(state, data["places"], made, before)
    earlier = [f"{state.name(player)} had also been out earlier" for player, _ in data.get("earlier", ())]
    return ". ".join([_describe_bust(state, data, before), *earlier] if data["places"] else earlier)


def _describe_bust(state: GameState, data: Data, before: Sequence[int]) -> str:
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
    was_tied = len(state.out[state.turn_out(player)]) > 1
    state.unplace(player)
    turn, moment = state.turn_out(past), state.entries[past].changed_at
    others = state.named(state.out[turn])
    if data.get("tie"):
        state.give_place([*state.out.pop(turn), player], turn, moment)
        return f"Corrected: {state.name(player)} tied with {others}"
    state.give_place([player], turn + data["up"], moment)
    moved = f"{state.name(player)} {'ahead of' if data['up'] else 'behind'} {others}"
    return f"Corrected: {moved}" + ", and no longer tied" * was_tied


def still_in(state: GameState, data: Data) -> str:
    """With `instead`, that player takes over the bust-out: its place, its time and its knockout."""
    state.need_open_result()
    entry = state.entry(data["player"], Status.OUT)
    text = f"Corrected: {state.name(entry.player)} is still in"
    if "instead" in data:
        other = state.entry(data["instead"], Status.IN)
        other.status, other.away_since, other.time_out_until = Status.OUT, None, 0
        other.out_to = tuple(entry.player if winner == other.player else winner for winner in entry.out_to)
        other.paid, other.removed, other.changed_at = entry.paid, entry.removed, entry.changed_at
        state.out[state.turn_out(entry.player)].append(other.player)
        text += f", and it was {state.name(other.player)} who went out"
    state.bring_back(entry)
    entry.removed, entry.changed_at = False, 0
    sit(state, data["seats"])
    return text


def remove(state: GameState, data: Data) -> str:
    state.entry(data["player"], Status.IN).removed = True
    _put_out(state, [[data["player"]]], state.made(data))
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
    return f"{state.name(entry.player)} has missed {counted(entry.orbits, 'orbit')}"


def warn(state: GameState, data: Data) -> str:
    state.entry(data["player"], Status.IN).warned = True
    return f"{state.name(data['player'])} was warned"


def time_out(state: GameState, data: Data) -> str:
    entry = state.entry(data["player"], Status.IN)
    entry.time_outs += 1
    if data["leaves"]:
        remove(state, data)
        return f"{state.name(entry.player)} leaves the game after {counted(entry.time_outs, 'time-out')}"
    entry.time_out_until = max(state.now, entry.time_out_until) + data["minutes"] * MINUTE
    return f"{state.name(entry.player)} has a {data['minutes']}-minute time-out"
