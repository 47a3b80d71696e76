"""Taps during play: the clock, bust-outs, hands, absence and conduct."""

import itertools
from collections.abc import Sequence

from league.core.errors import Refused
from league.core.phrases import listed, plural
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.state.game_state import Data, Entry, GameState, Status
from tournaments.results.awards import RANKS, read_hand


def need_play(live: GameState) -> None:
    live.need_start()
    if live.over:
        raise Refused("The game is over. Undo the last step to play on.")


def pause(live: GameState, tap: ActionInput) -> Data:
    need_play(live)
    running = bool(tap.text("resume"))
    if running == live.clock.running:
        raise Refused(f"The clock is already {'running' if running else 'paused'}.")
    return {"running": running}


def level(live: GameState, tap: ActionInput) -> Data:
    need_play(live)
    if not live.rules.levels:
        raise Refused("The rules have no levels.")
    tap.expect("had", live.clock.index, "The level has just changed. Look again.")
    return {"index": tap.whole("index", "the level", 0, len(live.rules.levels) - 1)}


def decision(live: GameState, tap: ActionInput) -> Data:
    need_play(live)
    if not live.rules.decision_seconds:
        raise Refused("The rules set no time for a decision.")
    return {"seconds": 0 if tap.text("stop") else live.rules.decision_seconds + live.rules.count_seconds}


def deciders(live: GameState) -> tuple[str, ...]:
    """What separates players who are out on one hand now, in order. Any still level tie."""
    return () if live.rules.tie_at_final_table and len(live.by_table()) == 1 else live.rules.same_hand


def bust(live: GameState, tap: ActionInput) -> Data:
    need_play(live)
    losers = [live.entry(player, Status.IN).player for player in tap.players("player")]
    if not losers:
        raise Refused("Choose who is out first.")
    by = [(loser, tap.players(f"by-{loser}") or tap.players("by")) for loser in losers]
    if own := [winner for _, winners in by for winner in winners if winner in losers]:
        raise Refused(f"{live.name(own[0])} can't both win the hand and be out on it.")
    left = [entry for entry in live.playing if entry.player not in losers]
    if left and all(entry.promised for entry in left):
        absent = live.named(entry.player for entry in left)
        raise Refused(f"That would leave only {absent}, not here yet. Tap Here under Players if they have come.")
    # A tap that was held up by the signal can arrive after the winner of its hand has gone out too.
    gone = [w for _, winners in by for w in winners if live.entry(w, Status.IN, Status.OUT).status == Status.OUT]
    return {"places": _settle(live, tap, losers, deciders(live)), "by": by, "paid": _paid(live, tap), "before": gone}


def out_to(live: GameState, tap: ActionInput) -> Data:
    """Correct who knocked a player out, leaving every place as it is."""
    entry, winners = live.entry(tap.player(), Status.OUT), tap.players("by")
    if entry.removed:
        raise Refused(f"{live.name(entry.player)}'s stack was removed, so nobody knocked them out.")
    if entry.player in winners:
        raise Refused(f"{live.name(entry.player)} can't both win the hand and be out on it.")
    return {"player": entry.player, "by": winners, "paid": _paid(live, tap)}


def neighbour(live: GameState, player: int, up: bool) -> int | None:
    """Among those who are out, whom a player would pass: someone they tie with, else the next one up or down."""
    at = live.turn_out(player)
    tied = [other for other in live.out[at] if other != player]
    beyond = live.out[at + 1 : at + 2] if up else live.out[:at][-1:]
    return next(iter(tied or itertools.chain(*beyond)), None)


def reorder(live: GameState, tap: ActionInput) -> Data:
    entry, up = live.entry(tap.player(), Status.OUT), bool(tap.text("up"))
    past = neighbour(live, entry.player, up)
    if past is None or past != tap.whole("past", "the other player"):
        raise Refused("The places have just changed. Look again.")
    return {"player": entry.player, "past": past, "up": up}


def _paid(live: GameState, tap: ActionInput) -> str:
    key = live.rules.optional_bounty
    return key if tap.text("paid") and key in live.terms.bounties else ""


def _settle(live: GameState, tap: ActionInput, players: list[int], rules: Sequence[str]) -> list[list[int]]:
    """Their places from worst to best, asking for each decider only where those before it leave players level."""
    if len(players) == 1 or not rules:
        return [players]
    worth = {player: _worth(live, tap, player, rules[0], players) for player in players}
    level = [list(same) for _, same in itertools.groupby(sorted(players, key=worth.__getitem__), worth.__getitem__)]
    if rules[0] == "high-card" and (tied := next((same for same in level if len(same) > 1), None)):
        raise Refused(f"{listed(map(live.name, tied))} drew the same card. They draw again.")
    return [place for same in level for place in _settle(live, tap, same, rules[1:])]


def _worth(live: GameState, tap: ActionInput, player: int, decider: str, rivals: list[int]) -> int:
    key, names = f"{decider}-{player}", listed(map(live.name, rivals))
    if decider == "stack":
        return tap.whole(key, f"{live.name(player)}'s stack at the start of the hand", 1)
    if decider == "hand":
        if not tap.text(key):
            raise Refused(f"{names} are level so far. Say whose losing hand was better.")
        return -tap.whole(key, "the order of the hands", 1)
    if tap.text(key) not in list(RANKS):
        raise Refused(f"{names} are still level. Give the high card that each one draws.")
    return RANKS.index(tap.text(key))


def claim(live: GameState, tap: ActionInput) -> Data:
    entry, key = live.entry(tap.player(), Status.IN, Status.OUT), tap.text("award")
    award = live.terms.awards.get(key)
    if award is None or award.chips:
        raise Refused("The rules have no such award.")
    held, name = [own for _, own, _ in entry.claims], live.name(entry.player)
    tap.expect("had", held.count(key), f"{award.name} was just recorded for {name}. Look again.")
    hand = read_hand(tap.text("hand")) if award.needs_hand else ""
    if hand is None:
        raise Refused("Give the hand as five ranks, such as QQQ44 or 5555T.")
    if problem := tap.judge(entry.player, [*entry.bonuses, *held], key, hand):
        raise Refused(f"{award.name} for {name}: {problem}.")
    return {"player": entry.player, "award": key, "hand": hand}


def absent_since(live: GameState, entry: Entry) -> float | None:
    if entry.promised and live.started is not None:
        return max(live.started, entry.arrived)
    return entry.away_since


def removal_due(live: GameState, entry: Entry) -> bool:
    rules, since = live.rules, absent_since(live, entry)
    if since is None:
        return False
    by_time = 0 < rules.absent_minutes <= live.minutes_since(since)
    return by_time or 0 < rules.absent_orbits <= entry.orbits


def may_remove(live: GameState, entry: Entry) -> bool:
    """Where the rules set no wait, it is the host's call."""
    waits = live.rules.absent_minutes or live.rules.absent_orbits
    return removal_due(live, entry) or (not waits and absent_since(live, entry) is not None)


def away(live: GameState, tap: ActionInput) -> Data:
    entry, leaving = live.entry(tap.player(), Status.IN), not tap.text("back")
    if leaving:
        need_play(live)
    if leaving == (entry.promised or entry.away_since is not None):
        raise Refused(f"{live.name(entry.player)} is already {'away' if leaving else 'at the table'}.")
    return {"player": entry.player, "away": leaving}


def orbit(live: GameState, tap: ActionInput) -> Data:
    entry = live.entry(tap.player(), Status.IN)
    if absent_since(live, entry) is None:
        raise Refused(f"{live.name(entry.player)} is at the table.")
    tap.expect("had", entry.orbits, "That orbit was just counted.")
    return {"player": entry.player}


def remove(live: GameState, tap: ActionInput) -> Data:
    need_play(live)
    entry = live.entry(tap.player(), Status.IN)
    if not may_remove(live, entry):
        raise Refused(f"{live.name(entry.player)} has not been away long enough to lose their stack.")
    return {"player": entry.player}


def warn(live: GameState, tap: ActionInput) -> Data:
    need_play(live)
    return {"player": tap.player()}


def time_out(live: GameState, tap: ActionInput) -> Data:
    need_play(live)
    entry, rules = live.entry(tap.player(), Status.IN), live.rules
    tap.expect("had", entry.time_outs, f"{live.name(entry.player)} was just given a time-out.")
    if (minutes := tap.whole("minutes", "the minutes")) not in rules.time_outs:
        raise Refused(f"The rules have no time-out of {plural(minutes, 'minute')}.")
    if rules.warn_first and not entry.warned:
        raise Refused(f"{live.name(entry.player)} gets a warning first.")
    return {"player": entry.player, "minutes": minutes, "leaves": 0 < rules.time_outs_to_leave <= entry.time_outs + 1}


def disqualify(live: GameState, tap: ActionInput) -> Data:
    if live.entry(tap.player()).promised:
        raise Refused(f"{live.name(tap.player())} is not here yet.")
    return {"player": tap.player()}
