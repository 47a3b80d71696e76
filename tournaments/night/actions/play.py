"""Taps during play: the clock, hands, absence and conduct."""

from league.core.errors import Refused
from league.core.phrases import counted
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.state.game_state import Data, Entry, GameState, Status
from tournaments.results.awards import read_hand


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
    index = action.whole("index", "the level", 0, len(state.rules.levels) - 1)
    return {"index": index, "skipped": state.clock.time_to(index)}


def decision(state: GameState, action: ActionInput) -> Data:
    need_play(state)
    if not state.rules.decision_seconds:
        raise Refused("The rules set no time for a decision.")
    return {"seconds": 0 if action.text("stop") else state.rules.decision_seconds + state.rules.count_seconds}


def claim(state: GameState, action: ActionInput) -> Data:
    entry, key = state.entry(action.player(), Status.IN, Status.OUT), action.text("award")
    award = state.settings.awards.get(key)
    if award is None or award.chips:
        raise Refused("The rules have no such award.")
    held, name = [own for _, own, _ in entry.claims], state.name(entry.player)
    action.expect_or_ask(held.count(key), f"{award.name} was just recorded for {name}.")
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
        raise Refused(f"The rules have no time-out of {counted(minutes, 'minute')}.")
    if rules.warn_first and not entry.warned:
        raise Refused(f"{state.name(entry.player)} gets a warning first.")
    return {"player": entry.player, "minutes": minutes, "leaves": 0 < rules.time_outs_to_leave <= entry.time_outs + 1}


def disqualify(state: GameState, action: ActionInput) -> Data:
    if state.entry(action.player()).promised:
        raise Refused(f"{state.name(action.player())} is not here yet.")
    return {"player": action.player()}
