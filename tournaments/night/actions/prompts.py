"""What the host should do next, each with the one tap that does it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from league.core.phrases import counted
from tournaments.night.actions import door, play, seats, stacks
from tournaments.night.state.game_state import GameState


@dataclass(frozen=True)
class Prompt:
    text: str
    button: str
    # The kind of tap and its values or, with no kind, the screen to open.
    do: str = ""
    values: dict[str, int] = field(default_factory=dict)
    screen: str = ""


def prompts(state: GameState) -> list[Prompt]:
    if state.over:
        return list(_unpaid(state))
    return [*_unpaid(state), *_door(state), *_tables(state), *(_play(state) if state.started is not None else ())]


def _unpaid(state: GameState) -> Iterator[Prompt]:
    for entry in state.entrants:
        if entry.comebacks > entry.rebuys:
            text = f"{state.name(entry.player)} played on after going out, with no {state.rules.rebuy_name} recorded."
            yield Prompt(text, "Record it", "rebuy", {"player": entry.player, "had": entry.rebuys, "earlier": 1})


def _door(state: GameState) -> Iterator[Prompt]:
    if state.waiting and not state.entry_closed():
        first = state.waiting[0].player
        if state.has_room:
            yield Prompt(f"A seat is free for {state.name(first)}.", "Seat them", "admit", {"player": first})
        else:
            text = f"Every seat is taken, and {len(state.waiting)} {'are' if state.waiting[1:] else 'is'} waiting."
            yield Prompt(text, "Add a table", "tables", {"tables": state.tables + 1})
    if door.waited_in_vain(state):
        yield Prompt(f"Too few have come in {counted(state.rules.no_game_minutes, 'minute')}.", "No game", screen="end")


def _tables(state: GameState) -> Iterator[Prompt]:
    advice = seats.advice(state)
    if advice and advice.kind == "merge":
        button = "Draw seats" if state.rules.redraw_final_table else "Merge tables"
        yield Prompt(f"{len(state.playing)} left: time for the final table.", button, "merge")
    elif advice and advice.kind == "break":
        size = len(state.by_table()[advice.table])
        yield Prompt(f"Table {advice.table} is down to {size}.", "Break it", "break", {"table": advice.table})
    elif advice:
        who = "the next big blind" if state.rules.balance == "next-big-blind" else "a player"
        yield Prompt(f"Move {who} from table {advice.table} to table {advice.short}.", "Choose", screen="seats")
    # Not before the tables are level, when the draw would be among too few.
    if not advice and (table := seats.undrawn_table(state)):
        yield Prompt(f"Table {table} has no bounty.", "Draw one", "draw")


def _play(state: GameState) -> Iterator[Prompt]:
    for entry in state.playing:
        if play.removal_due(state, entry):
            text = f"{state.name(entry.player)} has been away too long."
            yield Prompt(text, "Remove stack", "remove", {"player": entry.player})
    if state.time_is_up:
        yield Prompt("The time limit is reached.", "Count chips", screen="end")
    if any(stacks.may_add_on(state, entry) for entry in state.playing):
        yield Prompt("Add-ons are open.", "Add-ons", screen="players")
    if chip := stacks.chip_to_colour_up(state):
        yield Prompt(f"The blinds no longer need the {chip:,}s.", "Take them out", "colour-up", {"chip": chip})
