"""Taps during play: the clock, bust-outs, hands, absence and conduct."""

import itertools
from collections.abc import Sequence

from league.core.errors import Refused
from league.core.phrases import listed, plural
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.state.game_state import Data, Entry, GameState, Status
from tournaments.results.awards import RANKS, read_hand


def need_play(state: GameState) -> None:
    state.need_start()
    if state.over:
        raise Refused("The game is over. Undo the last step to play on.")


def pause(state: GameState, action: ActionInput) -> Data:
    need_play(state)
    running = bool(action.text("resume"))
    if running == state.clock.running:
        raise Refused(f"The clock is already {'running' if running else 'paused'}.")
    return {"running": running}


def level(state: GameState, action: ActionInput) -> Data:
    need_play(state)
    if not state.rules.levels:
        raise Refused("The rules have no levels.")
    action.expect("had", state.clock.index, "The level has just changed. Look again.")
    return {"index": action.whole("index", "the level", 0, len(state.rules.levels) - 1)}


def decision(state: GameState, action: ActionInput) -> Data:
    need_play(state)
    if not state.rules.decision_seconds:
        raise Refused("The rules set no time for a decision.")
    return {"seconds": 0 if action.text("stop") else state.rules.decision_seconds + state.rules.count_seconds}


def deciders(state: GameState) -> tuple[str, ...]:
    """What separates players who are out on one hand now, in order. Any still level tie."""
    return () if state.rules.tie_at_final_table and len(state.by_table()) == 1 else state.rules.same_hand


def bust(state: GameState, action: ActionInput) -> Data:
    need_play(state)
    losers = [state.entry(player, Status.IN).player for player in action.players("player")]
    if not losers:
        raise Refused("Choose who is out first.")
    by = [(loser, action.players(f"by-{loser}") or action.players("by")) for loser in losers]
    if own := [winner for _, winners in by for winner in winners if winner in losers]:
        raise Refused(f"{state.name(own[0])} can't both win the hand and be out on it.")
    left = [entry for entry in state.playing if entry.player not in losers]
    if left and all(entry.promised for entry in left):
        absent = state.named(entry.player for entry in left)
        raise Refused(f"That would leave only {absent}, not here yet. Tap Here under Players if they have come.")
    # A tap that was held up by the signal can arrive after the winner of its hand has gone out too.
    gone = [w for _, winners in by for w in winners if state.entry(w, Status.IN, Status.OUT).status == Status.OUT]
    places = _settle(state, action, losers, deciders(state))
    return {"places": places, "by": by, "paid": _paid(state, action), "before": gone}


def out_to(state: GameState, action: ActionInput) -> Data:
    """Correct who knocked a player out, leaving every place as it is."""
    entry, winners = state.entry(action.player(), Status.OUT), action.players("by")
    if entry.removed:
        raise Refused(f"{state.name(entry.player)}'s stack was removed, so nobody knocked them out.")
    if entry.player in winners:
        raise Refused(f"{state.name(entry.player)} can't both win the hand and be out on it.")
    return {"player": entry.player, "by": winners, "paid": _paid(state, action)}


def neighbour(state: GameState, player: int, up: bool) -> int | None:
    """Among those who are out, whom a player would pass: someone they tie with, else the next one up or down."""
    at = state.turn_out(player)
    tied = [other for other in state.out[at] if other != player]
    beyond = state.out[at + 1 : at + 2] if up else state.out[:at][-1:]
    return next(iter(tied or itertools.chain(*beyond)), None)


def reorder(state: GameState, action: ActionInput) -> Data:
    entry, up = state.entry(action.player(), Status.OUT), bool(action.text("up"))
    past = neighbour(state, entry.player, up)
    if past is None or past != action.whole("past", "the other player"):
        raise Refused("The places have just changed. Look again.")
    return {"player": entry.player, "past": past, "up": up}


def _paid(state: GameState, action: ActionInput) -> str:
    key = state.rules.optional_bounty
    return key if action.text("paid") and key in state.settings.bounties else ""


def _settle(state: GameState, action: ActionInput, players: list[int], rules: Sequence[str]) -> list[list[int]]:
    """Their places from worst to best, asking for each decider only where those before it leave players level."""
    if len(players) == 1 or not rules:
        return [players]
    worth = {player: _worth(state, action, player, rules[0], players) for player in players}
    level = [list(same) for _, same in itertools.groupby(sorted(players, key=worth.__getitem__), worth.__getitem__)]
    if rules[0] == "high-card" and (tied := next((same for same in level if len(same) > 1), None)):
        raise Refused(f"{listed(map(state.name, tied))} drew the same card. They draw again.")
    return [place for same in level for place in _settle(state, action, same, rules[1:])]


def _worth(state: GameState, action: ActionInput, player: int, decider: str, rivals: list[int]) -> int:
    key, names = f"{decider}-{player}", listed(map(state.name, rivals))
    if decider == "stack":
        return action.whole(key, f"{state.name(player)}'s stack at the start of the hand", 1)
    if decider == "hand":
        if not action.text(key):
            raise Refused(f"{names} are level so far. Say whose losing hand was better.")
        return -action.whole(key, "the order of the hands", 1)
    if action.text(key) not in list(RANKS):
        raise Refused(f"{names} are still level. Give the high card that each one draws.")
    return RANKS.index(action.text(key))


def claim(state: GameState, action: ActionInput) -> Data:
    entry, key = state.entry(action.player(), Status.IN, Status.OUT), action.text("award")
    award = state.settings.awards.get(key)
    if award is None or award.chips:
        raise Refused("The rules have no such award.")
    held, name = [own for _, own, _ in entry.claims], state.name(entry.player)
    action.expect("had", held.count(key), f"{award.name} was just recorded for {name}. Look again.")
    hand = read_hand(action.text("hand")) if award.needs_hand else ""
    if hand is None:
        raise Refused("Give the hand as five ranks, such as QQQ44 or 5555T.")
    if problem := action.judge(entry.player, [*entry.bonuses, *held], key, hand):
        raise Refused(f"{award.name} for {name}: {problem}.")
    return {"player": entry.player, "award": key, "hand": hand}


def absent_since(state: GameState, entry: Entry) -> float | None:
    if entry.promised and state.started is not None:
        return max(state.started, entry.arrived)
    return entry.away_since


def removal_due(state: GameState, entry: Entry) -> bool:
    rules, since = state.rules, absent_since(state, entry)
    if since is None:
        return False
    by_time = 0 < rules.absent_minutes <= state.minutes_since(since)
    return by_time or 0 < rules.absent_orbits <= entry.orbits


def may_remove(state: GameState, entry: Entry) -> bool:
    """Where the rules set no wait, it is the host's call."""
    waits = state.rules.absent_minutes or state.rules.absent_orbits
    return removal_due(state, entry) or (not waits and absent_since(state, entry) is not None)


def away(state: GameState, action: ActionInput) -> Data:
    entry, leaving = state.entry(action.player(), Status.IN), not action.text("back")
    if leaving:
        need_play(state)
    if leaving == (entry.promised or entry.away_since is not None):
        raise Refused(f"{state.name(entry.player)} is already {'away' if leaving else 'at the table'}.")
    return {"player": entry.player, "away": leaving}


def orbit(state: GameState, action: ActionInput) -> Data:
    entry = state.entry(action.player(), Status.IN)
    if absent_since(state, entry) is None:
        raise Refused(f"{state.name(entry.player)} is at the table.")
    action.expect("had", entry.orbits, "That orbit was just counted.")
    return {"player": entry.player}


def remove(state: GameState, action: ActionInput) -> Data:
    need_play(state)
    entry = state.entry(action.player(), Status.IN)
    if not may_remove(state, entry):
        raise Refused(f"{state.name(entry.player)} has not been away long enough to lose their stack.")
    return {"player": entry.player}


def warn(state: GameState, action: ActionInput) -> Data:
    need_play(state)
    return {"player": action.player()}


def time_out(state: GameState, action: ActionInput) -> Data:
    need_play(state)
    entry, rules = state.entry(action.player(), Status.IN), state.rules
    action.expect("had", entry.time_outs, f"{state.name(entry.player)} was just given a time-out.")
    if (minutes := action.whole("minutes", "the minutes")) not in rules.time_outs:
        raise Refused(f"The rules have no time-out of {plural(minutes, 'minute')}.")
    if rules.warn_first and not entry.warned:
        raise Refused(f"{state.name(entry.player)} gets a warning first.")
    return {"player": entry.player, "minutes": minutes, "leaves": 0 < rules.time_outs_to_leave <= entry.time_outs + 1}


def disqualify(state: GameState, action: ActionInput) -> Data:
    if state.entry(action.player()).promised:
        raise Refused(f"{state.name(action.player())} is not here yet.")
    return {"player": action.player()}
