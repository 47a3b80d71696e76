"""Chips: starting stacks, bonus chips, rebuys and add-ons."""

import itertools

from league.core.errors import Refused
from league.core.phrases import plural
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.actions.seats import seat_for
from tournaments.night.state.clock import MINUTE
from tournaments.night.state.game_state import Data, Entry, GameState, Status


def _has_bounty_stack(live: GameState, entry: Entry) -> bool:
    return bool(entry.bounty and live.rules.bounty_stack)


def counted_bonuses(live: GameState, entry: Entry) -> list[str]:
    """Those that add to the stack. The others are not recorded, so a chip card that gave nothing is not spent."""
    known = [key for key in entry.bonuses if key in live.terms.awards]
    return [key for key in known if not _has_bounty_stack(live, entry) or key in live.rules.bounty_stack_adds]


def stack_lines(live: GameState, entry: Entry) -> list[tuple[str, int]]:
    """The working of what a player is handed on joining the game."""
    if entry.door_stack is not None:
        lines = [("From the door list", entry.door_stack)]
    elif _has_bounty_stack(live, entry):
        lines = [("Bounty player", live.rules.bounty_stack)]
    else:
        lines = [("Starting stack", live.rules.stack)]
    lines += [live.terms.awards[key][:2] for key in counted_bonuses(live, entry)]
    if entry.early_rebuys:
        lines.append((plural(entry.early_rebuys, live.rules.rebuy_name), entry.early_rebuys * live.rules.rebuy_chips))
    for reason, chips in (("Late", entry.short), ("Late: blinds into the pot", entry.posted)):
        if chips:
            lines.append((reason, -chips))
    return lines


def stack(live: GameState, entry: Entry) -> int:
    return max(0, sum(chips for _, chips in stack_lines(live, entry)))


def average_stack(live: GameState) -> int:
    """Nobody counts a stack as it is removed, so it is taken to hold what its player was given."""
    rules = live.rules
    chips = sum(
        stack(live, entry)
        + entry.posted
        + (entry.rebuys - entry.early_rebuys) * rules.rebuy_chips
        + entry.addons * rules.addon_chips
        for entry in live.entrants
        if not entry.removed
    )
    return chips // max(1, len(live.playing))


def bonus_problem(live: GameState, entry: Entry, key: str, tap: ActionInput) -> str:
    """Why a player can't have these bonus chips now, or blank if they can."""
    award = live.terms.awards.get(key)
    if award is None or not award.chips:
        return "the rules have no such bonus chips"
    if live.over:
        return "the game is over"
    if _has_bounty_stack(live, entry) and key not in live.rules.bounty_stack_adds:
        return "not for a bounty player"
    if key in live.rules.while_chip_in_play and award.chips <= live.coloured_up:
        return f"the {award.chips:,}s are out of play"
    return tap.judge(entry.player, entry.bonuses, key, "")


def bonus(live: GameState, tap: ActionInput) -> Data:
    entry, key = live.entry(tap.player(), Status.IN, Status.WAITING), tap.text("award")
    name = live.terms.awards[key].name if key in live.terms.awards else "Bonus"
    tap.expect("had", entry.bonuses.count(key), f"{name} was just changed for {live.name(entry.player)}. Look again.")
    if problem := bonus_problem(live, entry, key, tap):
        raise Refused(f"{name} for {live.name(entry.player)}: {problem}.")
    return {"player": entry.player, "award": key}


def take_back(live: GameState, tap: ActionInput) -> Data:
    entry, key = live.entry(tap.player()), tap.text("award")
    tap.expect("had", entry.bonuses.count(key), f"That was just changed for {live.name(entry.player)}. Look again.")
    return {"player": entry.player, "award": key[:60]}


def wear(live: GameState, tap: ActionInput) -> Data:
    key = tap.text("bounty")
    if key and key not in live.terms.bounties:
        raise Refused("The rules have no such bounty.")
    return {"player": tap.player(), "bounty": key, "drawn": key == live.rules.drawn_bounty}


def chip_to_colour_up(live: GameState) -> int:
    """The largest chip that an award depends on and that no blind still to come needs, or 0."""
    chips, awards = live.terms.denominations, live.terms.awards
    watched = {awards[key].chips for key in live.rules.while_chip_in_play if key in awards}
    bets = [bet for level in live.rules.levels[live.clock.index :] for bet in level[:3]]
    spare = (
        chip
        for chip, larger in itertools.pairwise(chips)
        if chip in watched and chip > live.coloured_up and bets and not any(bet % larger for bet in bets)
    )
    return max(spare, default=0)


def colour_up(live: GameState, tap: ActionInput) -> Data:
    chip = tap.whole("chip", "the chip")
    if chip not in live.terms.denominations[:-1] or chip <= live.coloured_up:
        raise Refused(f"There are no {chip:,}s to take out of play.")
    return {"chip": chip}


def rebuys_open(live: GameState) -> bool:
    rules = live.rules
    if not rules.rebuy_chips or live.stopped or live.chop:
        return False
    if live.started is None:
        return rules.rebuy_before_start
    return not rules.rebuy_minutes or live.clock.played < rules.rebuy_minutes * MINUTE


def rebuy_problem(live: GameState, entry: Entry) -> str:
    """Why a player can't rebuy now, whatever their chips, or blank."""
    rules, name = live.rules, live.name(entry.player)
    if not rebuys_open(live):
        return f"No {rules.rebuy_name} is open now."
    if entry.status not in (Status.IN, Status.OUT) or entry.removed or entry.promised:
        return f"{name} is not at the table."
    if 0 < rules.max_rebuys <= entry.rebuys:
        return f"The limit is {plural(rules.max_rebuys, rules.rebuy_name)}."
    if entry.status == Status.OUT:
        return "" if live.has_room else "Every seat is taken."
    if live.over or (live.started is not None and not rules.rebuy_limit):
        return f"{name} still has chips."
    return ""


def rebuy(live: GameState, tap: ActionInput) -> Data:
    entry, word, limit = live.entry(tap.player()), live.rules.rebuy_name, live.rules.rebuy_limit
    name, was_out = live.name(entry.player), entry.status == Status.OUT
    tap.expect("had", entry.rebuys, f"A {word} was just recorded for {name}. Look again.")
    if problem := rebuy_problem(live, entry):
        raise Refused(problem)
    if not was_out and live.started is not None and (chips := tap.whole("chips", f"{name}'s chips")) > limit:
        raise Refused(f"A {word} needs {limit:,} chips or fewer, and {name} has {chips:,}.")
    seats = seat_for(live, entry.player, tap.chance) if was_out else []
    return {"player": entry.player, "was_out": was_out, "seats": seats}


def addons_open(live: GameState) -> bool:
    rules = live.rules
    if not rules.addon_chips or live.started is None or live.over or live.chop:
        return False
    open_for = live.clock.played - rules.rebuy_minutes * MINUTE
    return open_for >= 0 and (not rules.addon_minutes or open_for < rules.addon_minutes * MINUTE)


def may_add_on(live: GameState, entry: Entry) -> bool:
    return addons_open(live) and entry.status == Status.IN and not (entry.addons or entry.promised)


def addon(live: GameState, tap: ActionInput) -> Data:
    entry = live.entry(tap.player(), Status.IN)
    if not may_add_on(live, entry):
        name = live.name(entry.player)
        raise Refused(f"{name} has had their add-on." if entry.addons else f"No add-on is open to {name} now.")
    return {"player": entry.player}
