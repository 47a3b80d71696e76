"""What the host should do next, each with the one tap that does it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from league.core.phrases import plural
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


def prompts(live: GameState) -> list[Prompt]:
    if live.over:
        return []
    return [*_door(live), *_tables(live), *(_play(live) if live.started is not None else ())]


def _door(live: GameState) -> Iterator[Prompt]:
    if live.waiting and not live.entry_closed():
        first = live.waiting[0].player
        if live.has_room:
            yield Prompt(f"A seat is free for {live.name(first)}.", "Seat them", "admit", {"player": first})
        else:
            text = f"Every seat is taken, and {len(live.waiting)} {'is' if len(live.waiting) == 1 else 'are'} waiting."
            yield Prompt(text, "Add a table", "tables", {"tables": live.tables + 1})
    if door.waited_in_vain(live):
        yield Prompt(f"Too few have come in {plural(live.rules.no_game_minutes, 'minute')}.", "No game", screen="end")


def _tables(live: GameState) -> Iterator[Prompt]:
    advice = seats.advice(live)
    if advice and advice.kind == "merge":
        button = "Draw seats" if live.rules.redraw_final_table else "Merge tables"
        yield Prompt(f"{len(live.playing)} left: time for the final table.", button, "merge")
    elif advice and advice.kind == "break":
        size = len(live.by_table()[advice.table])
        yield Prompt(f"Table {advice.table} is down to {size}.", "Break it", "break", {"table": advice.table})
    elif advice:
        who = "the next big blind" if live.rules.balance == "next-big-blind" else "a player"
        yield Prompt(f"Move {who} from table {advice.table} to table {advice.short}.", "Choose", screen="seats")
    # Not before the tables are level, when the draw would be among too few.
    if not advice and (table := seats.undrawn_table(live)):
        yield Prompt(f"Table {table} has no bounty.", "Draw one", "draw")


def _play(live: GameState) -> Iterator[Prompt]:
    for entry in live.playing:
        if play.removal_due(live, entry):
            text = f"{live.name(entry.player)} has been away too long."
            yield Prompt(text, "Remove stack", "remove", {"player": entry.player})
    if live.time_is_up:
        yield Prompt("The time limit is reached.", "Count chips", screen="end")
    if any(stacks.may_add_on(live, entry) for entry in live.playing):
        yield Prompt("Add-ons are open.", "Add-ons", screen="players")
    if chip := stacks.chip_to_colour_up(live):
        yield Prompt(f"The blinds no longer need the {chip:,}s.", "Take them out", "colour-up", {"chip": chip})
