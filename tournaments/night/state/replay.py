"""Replaying steps into the state of a game.

A step is refused here only if it makes no sense after those before it, which is what stops a bad undo. Whether
the rules allow a tap is settled once, when it is made, so a change of rules can't break a game that is running.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from league.core.errors import Refused
from tournaments.night.state.clock import Clock
from tournaments.night.state.effects import chips, playing, seating, stopping
from tournaments.night.state.game_state import Data, GameState, Step
from tournaments.night.state.settings import GameSettings

UNDO = "undo"
CLOCK_STEPS = ("start", "pause", "level")
_Function = TypeVar("_Function", bound=Callable[..., object])


class Broken(Refused):
    """A step that no longer follows from those before it."""

    def __init__(self, step: Step, *problems: str) -> None:
        super().__init__(*problems)
        self.step = step


def replay(
    settings: GameSettings, tables: int, steps: Sequence[Step], names: Mapping[int, str], now: float
) -> GameState:
    """The game at `now`. `tables` is how many the venue has. Raises `Broken`."""
    state = GameState(settings, names, Clock(settings.rules), tables)
    state.clock.begin_level(0)
    undone = {step.data["step"] for step in steps if step.kind == UNDO}
    # An undo keeps the clock as it was then, unless a clock step from before it has been undone since.
    clock_steps = {step.id for step in steps if step.kind in CLOCK_STEPS}
    resets = [(step.data["step"], step.id) for step in steps if step.kind == UNDO and step.data["step"] in clock_steps]
    for step in steps:
        if step.id not in undone:
            apply(state, step)
        if "clock" in step.data and not any(first < step.id < last for first, last in resets):
            state.move_on(step.at)
            vars(state.clock).update(step.data["clock"])
    state.move_on(now)
    return state


def apply(state: GameState, step: Step) -> None:
    """Steps such as a confirmation are in the log too, but change nothing at the tables. Raises `Broken`."""
    if step.kind not in _APPLY:
        return
    state.move_on(step.at)
    try:
        state.log.append((step, _APPLY[step.kind](state, {**step.data, "id": step.id})))
    except Refused as refusal:
        raise Broken(step, *refusal.problems) from None
    if state.seated:
        in_use = len({entry.table for entry in state.playing})
        state.most_tables = in_use if state.started is None else max(state.most_tables, in_use)


def by_kind(*functions: _Function) -> dict[str, _Function]:
    return {function.__name__.replace("_", "-"): function for function in functions}


# A stored step's kind is the name of its function, so none of these can be renamed.
_APPLY: dict[str, Callable[[GameState, Data], str]] = {
    **by_kind(seating.check_in, seating.admit, seating.withdraw, seating.draw, seating.start),
    **by_kind(seating.tables, seating.seat, seating.merge_at),
    **dict.fromkeys(("move", "break", "merge"), seating.reseat),
    **by_kind(chips.wear, chips.bonus, chips.take_back, chips.claim, chips.colour_up, chips.rebuy, chips.addon),
    **by_kind(playing.pause, playing.level, playing.decision),
    **by_kind(playing.bust, playing.out_to, playing.reorder, playing.still_in, playing.remove, playing.disqualify),
    **by_kind(playing.away, playing.orbit, playing.warn, playing.time_out),
    **by_kind(stopping.prizes, stopping.chop, stopping.stop),
}
