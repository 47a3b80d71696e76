"""Chips: starting stacks, bonus chips, rebuys and add-ons."""

import itertools
from collections.abc import Mapping
from decimal import Decimal

from league.core.errors import Refused
from league.core.phrases import counted
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.actions.seats import seat_again, seat_for
from tournaments.night.state.clock import MINUTE
from tournaments.night.state.game_state import Data, Entry, GameState, Status

_HAND_OVER_MINUTES = 5


def _has_bounty_stack(state: GameState, entry: Entry) -> bool:
    return bool(entry.bounty and state.rules.bounty_stack)


def counted_bonuses(state: GameState, entry: Entry) -> list[str]:
    """Those that add to the stack. The others are not recorded, so a chip card that gave nothing is not spent."""
    known = [key for key in entry.bonuses if key in state.settings.awards]
    if not _has_bounty_stack(state, entry):
        return known
    return [key for key in known if key in state.rules.bounty_stack_adds or not state.settings.awards[key].chips]


def stack_lines(state: GameState, entry: Entry) -> list[tuple[str, int]]:
    """The working of what a player is handed on joining the game."""
    if entry.door_stack is not None:
        lines = [("From the door list", entry.door_stack)]
    elif _has_bounty_stack(state, entry):
        lines = [("Bounty player", state.rules.bounty_stack)]
    else:
        lines = [("Starting stack", state.rules.stack)]
    lines += [
        state.settings.awards[key][:2] for key in counted_bonuses(state, entry) if state.settings.awards[key].chips
    ]
    if entry.early_rebuys:
        lines.append(
            (counted(entry.early_rebuys, state.rules.rebuy_name), entry.early_rebuys * state.rules.rebuy_chips)
        )
    for reason, chips in (("Late", entry.short), ("Late: blinds into the pot", entry.posted)):
        if chips:
            lines.append((reason, -chips))
    return lines


def stack(state: GameState, entry: Entry) -> int:
    return max(0, sum(chips for _, chips in stack_lines(state, entry)))


def chips_given(state: GameState, entry: Entry) -> list[tuple[str, int]]:
    """The working of all that a player has been handed so far."""
    rules, rebuys = state.rules, entry.rebuys - entry.early_rebuys
    bought = [
        (counted(rebuys, rules.rebuy_name), rebuys * rules.rebuy_chips),
        ("Add-on", entry.addons * rules.addon_chips),
    ]
    return stack_lines(state, entry) + [line for line in bought if line[1]]


def to_hand_over(state: GameState, entry: Entry) -> tuple[str, int]:
    """Before a player joins, their stack. After that, only the chips of what was just recorded for them."""
    if state.started is None or entry.status == Status.WAITING:
        return "", stack(state, entry)
    step = next(step for step, _ in reversed(state.log) if step.kind == "start" or entry.player in step.players)
    if state.minutes_since(step.made) >= _HAND_OVER_MINUTES:
        return "", 0
    if step.kind in ("check-in", "admit"):
        return "", stack(state, entry)
    if step.kind == "bonus" and step.data["award"] in state.settings.awards:
        return state.settings.awards[step.data["award"]][:2]
    rules = state.rules
    bought = {"rebuy": (rules.rebuy_name.capitalize(), rules.rebuy_chips), "addon": ("Add-on", rules.addon_chips)}
    return bought.get(step.kind, ("", 0))


def fewest_chips(state: GameState, amount: int) -> tuple[Mapping[int, int], Decimal]:
    """For a top-up, which needs no small change: how many of each chip still in play, and what no chip can make."""
    chips = {}
    for chip in reversed([chip for chip in state.settings.denominations if chip > state.coloured_up]):
        chips[chip], amount = divmod(amount, chip)
    return chips, Decimal(amount)


def cards_left(state: GameState, entry: Entry, held: int) -> int:
    return held - sum(state.settings.awards[key].cards for key in counted_bonuses(state, entry))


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
        return "given at check-in" if key in entry.bonuses else "the rules have no such bonus chips"
    if state.over:
        return "the game is over"
    if _has_bounty_stack(state, entry) and key not in state.rules.bounty_stack_adds:
        return "not for a bounty player"
    if key in state.rules.while_chip_in_play and award.chips <= state.coloured_up:
        return f"the {award.chips:,}s are out of play"
    return action.judge(entry.player, entry.bonuses, key, "")


def _at_table(state: GameState, action: ActionInput) -> Entry:
    """The action's player, who may have gone out since it was made."""
    entry = state.entry(action.player())
    return entry if entry.was_in_at(action.made(state)) else state.entry(entry.player, Status.IN, Status.WAITING)


def bonus(state: GameState, action: ActionInput) -> Data:
    entry, key = _at_table(state, action), action.text("award")
    award, who = state.settings.awards.get(key), state.name(entry.player)
    if problem := bonus_problem(action.then(state), entry, key, action):
        raise Refused(f"{award.name if award else 'Bonus'} for {who}: {problem}.")
    award = state.settings.awards[key]
    action.expect_or_ask(entry.bonuses.count(key), f"{award.name} was just changed for {who}.")
    if award.cards and action.cards_held:
        left = cards_left(state, entry, action.cards_held(entry.player))
        if left < award.cards:
            action.warn(
                "cards", f"By the league's records, {who} holds {counted(max(0, left), 'card')}.", "Give the chips"
            )
    return {"player": entry.player, "award": key}


def take_back(state: GameState, action: ActionInput) -> Data:
    entry, key = state.entry(action.player()), action.text("award")
    action.expect("had", entry.bonuses.count(key), f"That was just changed for {state.name(entry.player)}. Look again.")
    return {"player": entry.player, "award": key[:60]}


def wear(state: GameState, action: ActionInput) -> Data:
    key = action.text("bounty")
    if key and key not in state.settings.bounties:
        raise Refused("The rules have no such bounty.")
    entry = _at_table(state, action)
    return {"player": entry.player, "bounty": key, "drawn": key == state.rules.drawn_bounty}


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
    return not rules.rebuy_minutes or state.clock.scheduled < rules.rebuy_minutes * MINUTE


def rebuy_problem(state: GameState, entry: Entry) -> str:
    """Why a player can't rebuy now, whatever their chips, or blank."""
    if not rebuys_open(state):
        return f"No {state.rules.rebuy_name} is open now."
    if problem := late_rebuy_problem(state, entry):
        return problem
    return "Every seat is taken." if entry.status == Status.OUT and not state.has_room else ""


def late_rebuy_problem(state: GameState, entry: Entry, earlier: bool = False) -> str:
    """Why not even a host's word can give a player a rebuy, or blank. An `earlier` one only has to be paid for."""
    rules, name = state.rules, state.name(entry.player)
    if not rules.rebuy_chips or (state.started is None and not rules.rebuy_before_start):
        return f"No {rules.rebuy_name} is open now."
    if entry.status not in (Status.IN, Status.OUT) or (entry.removed and not earlier) or entry.promised:
        return f"{name} is not at the table."
    if 0 < rules.max_rebuys <= entry.rebuys:
        return f"The limit is {counted(rules.max_rebuys, rules.rebuy_name)}."
    if entry.status == Status.IN and not earlier and state.started is not None and not rules.rebuy_limit:
        return f"{name} still has chips."
    if state.started is None and 0 < rules.rebuy_limit < stack(state, entry):
        return _too_many_chips(state, entry, stack(state, entry))
    return ""


def _too_many_chips(state: GameState, entry: Entry, chips: int) -> str:
    rules, name = state.rules, state.name(entry.player)
    return f"A {rules.rebuy_name} needs {rules.rebuy_limit:,} chips or fewer, and {name} has {chips:,}."


def _is_earlier_rebuy(state: GameState, action: ActionInput, entry: Entry) -> bool:
    """Whether a rebuy was overtaken by a later bust-out or rebuy, and so leaves the player in or out as they are."""
    if action.text("earlier"):
        return True
    if action.made(state) >= entry.changed_at:
        return False
    if entry.status != Status.OUT:
        return True
    name = state.name(entry.player)
    choices = {"out": f"Count it: {name} has gone out since", "in": f"Count it: {name} is still playing"}
    return action.choose(f"rebuy-{entry.changed_at:.0f}", f"{name} was tapped out after that.", choices) == "out"


def rebuy(state: GameState, action: ActionInput) -> Data:
    entry, word, then = state.entry(action.player()), state.rules.rebuy_name, action.then(state)
    name = state.name(entry.player)
    action.expect_or_ask(entry.rebuys, f"A {word} was just recorded for {name}.")
    earlier = _is_earlier_rebuy(state, action, entry)
    if problem := late_rebuy_problem(state, entry, earlier):
        raise Refused(problem)
    was_out = entry.status == Status.OUT and not earlier
    if was_out or state.chop:
        state.need_open_result()
    if entry.status == Status.IN and not earlier and state.started is not None:
        chips = action.whole("chips", f"{name}'s chips")
        if chips > state.rules.rebuy_limit:
            raise Refused(_too_many_chips(state, entry, chips))
    if not rebuys_open(then):
        action.ask("late", f"No {word} is open now.", "Record it anyway")
    seats = seat_for(state, entry.player, action.chance) if was_out else []
    if was_out and not state.has_room:
        action.ask("full", "Every seat is taken.", "Seat them anyway")
        seats = seat_again(state, entry)
    return {"player": entry.player, "was_out": was_out, "earlier": earlier, "seats": seats}


def addons_open(state: GameState) -> bool:
    rules = state.rules
    if not rules.addon_chips or state.started is None or state.over or state.chop:
        return False
    open_for = state.clock.scheduled - rules.rebuy_minutes * MINUTE
    return open_for >= 0 and (not rules.addon_minutes or open_for < rules.addon_minutes * MINUTE)


def may_add_on(state: GameState, entry: Entry) -> bool:
    return addons_open(state) and entry.status == Status.IN and not (entry.addons or entry.promised)


def may_add_on_late(state: GameState, entry: Entry) -> bool:
    """Outside the add-ons' time, or for someone who has gone out since, a host is asked first."""
    played = entry.status in (Status.IN, Status.OUT) and not entry.promised
    return bool(state.rules.addon_chips) and state.started is not None and played and not entry.addons


def addon(state: GameState, action: ActionInput) -> Data:
    entry = state.entry(action.player(), Status.IN, Status.OUT)
    closed = f"No add-on is open to {state.name(entry.player)} now."
    if not may_add_on_late(state, entry):
        raise Refused(f"{state.name(entry.player)} has had their add-on." if entry.addons else closed)
    if state.chop:
        state.need_open_result()
    if not (addons_open(action.then(state)) and entry.was_in_at(action.made(state))):
        action.ask("late", closed, "Record it anyway")
    return {"player": entry.player}
