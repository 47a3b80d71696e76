"""Chips: starting stacks, bonus chips, rebuys and add-ons."""

import itertools

from league.core.errors import Refused
from league.core.phrases import plural
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.actions.seats import seat_for
from tournaments.night.state.clock import MINUTE
from tournaments.night.state.game_state import Data, Entry, GameState, Status


def _has_bounty_stack(state: GameState, entry: Entry) -> bool:
    return bool(entry.bounty and state.rules.bounty_stack)


def counted_bonuses(state: GameState, entry: Entry) -> list[str]:
    """Those that add to the stack. The others are not recorded, so a chip card that gave nothing is not spent."""
    known = [key for key in entry.bonuses if key in state.settings.awards]
    return [key for key in known if not _has_bounty_stack(state, entry) or key in state.rules.bounty_stack_adds]


def stack_lines(state: GameState, entry: Entry) -> list[tuple[str, int]]:
    """The working of what a player is handed on joining the game."""
    if entry.door_stack is not None:
        lines = [("From the door list", entry.door_stack)]
    elif _has_bounty_stack(state, entry):
        lines = [("Bounty player", state.rules.bounty_stack)]
    else:
        lines = [("Starting stack", state.rules.stack)]
    lines += [state.settings.awards[key][:2] for key in counted_bonuses(state, entry)]
    if entry.early_rebuys:
        lines.append((plural(entry.early_rebuys, state.rules.rebuy_name), entry.early_rebuys * state.rules.rebuy_chips))
    for reason, chips in (("Late", entry.short), ("Late: blinds into the pot", entry.posted)):
        if chips:
            lines.append((reason, -chips))
    return lines


def stack(state: GameState, entry: Entry) -> int:
    return max(0, sum(chips for _, chips in stack_lines(state, entry)))


def average_stack(state: GameState) -> int:
    """Nobody counts a stack as it is removed, so it is taken to hold what its player was given."""
    rules = state.rules
    chips = sum(
        stack(state, entry)
        + entry.posted
        + (entry.rebuys - entry.early_rebuys) * rules.rebuy_chips
        + entry.addons * rules.addon_chips
        for entry in state.entrants
        if not entry.removed
    )
    return chips // max(1, len(state.playing))


def bonus_problem(state: GameState, entry: Entry, key: str, action: ActionInput) -> str:
    """Why a player can't have these bonus chips now, or blank if they can."""
    award = state.settings.awards.get(key)
    if award is None or not award.chips:
        return "the rules have no such bonus chips"
    if state.over:
        return "the game is over"
    if _has_bounty_stack(state, entry) and key not in state.rules.bounty_stack_adds:
        return "not for a bounty player"
    if key in state.rules.while_chip_in_play and award.chips <= state.coloured_up:
        return f"the {award.chips:,}s are out of play"
    return action.judge(entry.player, entry.bonuses, key, "")


def bonus(state: GameState, action: ActionInput) -> Data:
    entry, key = state.entry(action.player(), Status.IN, Status.WAITING), action.text("award")
    name, who = state.settings.awards[key].name if key in state.settings.awards else "Bonus", state.name(entry.player)
    action.expect("had", entry.bonuses.count(key), f"{name} was just changed for {who}. Look again.")
    if problem := bonus_problem(state, entry, key, action):
        raise Refused(f"{name} for {who}: {problem}.")
    return {"player": entry.player, "award": key}


def take_back(state: GameState, action: ActionInput) -> Data:
    entry, key = state.entry(action.player()), action.text("award")
    action.expect("had", entry.bonuses.count(key), f"That was just changed for {state.name(entry.player)}. Look again.")
    return {"player": entry.player, "award": key[:60]}


def wear(state: GameState, action: ActionInput) -> Data:
    key = action.text("bounty")
    if key and key not in state.settings.bounties:
        raise Refused("The rules have no such bounty.")
    return {"player": action.player(), "bounty": key, "drawn": key == state.rules.drawn_bounty}


def chip_to_colour_up(state: GameState) -> int:
    """The largest chip that an award depends on and that no blind still to come needs, or 0."""
    chips, awards = state.settings.denominations, state.settings.awards
    watched = {awards[key].chips for key in state.rules.while_chip_in_play if key in awards}
    bets = [bet for level in state.rules.levels[state.clock.index :] for bet in level[:3]]
    spare = (
        chip
        for chip, larger in itertools.pairwise(chips)
        if chip in watched and chip > state.coloured_up and bets and not any(bet % larger for bet in bets)
    )
    return max(spare, default=0)


def colour_up(state: GameState, action: ActionInput) -> Data:
    chip = action.whole("chip", "the chip")
    if chip not in state.settings.denominations[:-1] or chip <= state.coloured_up:
        raise Refused(f"There are no {chip:,}s to take out of play.")
    return {"chip": chip}


def rebuys_open(state: GameState) -> bool:
    rules = state.rules
    if not rules.rebuy_chips or state.stopped or state.chop:
        return False
    if state.started is None:
        return rules.rebuy_before_start
    return not rules.rebuy_minutes or state.clock.played < rules.rebuy_minutes * MINUTE


def rebuy_problem(state: GameState, entry: Entry) -> str:
    """Why a player can't rebuy now, whatever their chips, or blank."""
    rules, name = state.rules, state.name(entry.player)
    if not rebuys_open(state):
        return f"No {rules.rebuy_name} is open now."
    if entry.status not in (Status.IN, Status.OUT) or entry.removed or entry.promised:
        return f"{name} is not at the table."
    if 0 < rules.max_rebuys <= entry.rebuys:
        return f"The limit is {plural(rules.max_rebuys, rules.rebuy_name)}."
    if entry.status == Status.OUT:
        return "" if state.has_room else "Every seat is taken."
    if state.over or (state.started is not None and not rules.rebuy_limit):
        return f"{name} still has chips."
    return ""


def rebuy(state: GameState, action: ActionInput) -> Data:
    entry, word, limit = state.entry(action.player()), state.rules.rebuy_name, state.rules.rebuy_limit
    name, was_out = state.name(entry.player), entry.status == Status.OUT
    action.expect("had", entry.rebuys, f"A {word} was just recorded for {name}. Look again.")
    if problem := rebuy_problem(state, entry):
        raise Refused(problem)
    if not was_out and state.started is not None and (chips := action.whole("chips", f"{name}'s chips")) > limit:
        raise Refused(f"A {word} needs {limit:,} chips or fewer, and {name} has {chips:,}.")
    seats = seat_for(state, entry.player, action.chance) if was_out else []
    return {"player": entry.player, "was_out": was_out, "seats": seats}


def addons_open(state: GameState) -> bool:
    rules = state.rules
    if not rules.addon_chips or state.started is None or state.over or state.chop:
        return False
    open_for = state.clock.played - rules.rebuy_minutes * MINUTE
    return open_for >= 0 and (not rules.addon_minutes or open_for < rules.addon_minutes * MINUTE)


def may_add_on(state: GameState, entry: Entry) -> bool:
    return addons_open(state) and entry.status == Status.IN and not (entry.addons or entry.promised)


def addon(state: GameState, action: ActionInput) -> Data:
    entry = state.entry(action.player(), Status.IN)
    if not may_add_on(state, entry):
        name = state.name(entry.player)
        raise Refused(f"{name} has had their add-on." if entry.addons else f"No add-on is open to {name} now.")
    return {"player": entry.player}
