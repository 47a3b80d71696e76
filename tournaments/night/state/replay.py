"""Replaying steps into the state of a game.

A step is refused here only if it makes no sense after those before it, which is what stops a bad undo. Whether
the rules allow a tap is settled once, when it is made, so a change of rules can't break a game that is running.
"""

from collections.abc import Callable, Mapping, Sequence

from league.core.errors import Refused
from tournaments.night.state.clock import Clock
from tournaments.night.state.effects import chips, playing, seating, stopping
from tournaments.night.state.game_state import Data, GameState, Step
from tournaments.night.state.settings import GameSettings

UNDO = "undo"


class Broken(Refused):
    """A step that no longer follows from those before it."""

    def __init__(self, step: Step, *problems: str) -> None:
        super().__init__(*problems)
        self.step = step


def replay(terms: GameSettings, tables: int, steps: Sequence[Step], names: Mapping[int, str], now: float) -> GameState:
    """The game at `now`. `tables` is how many the venue has. Raises `Broken`."""
    live = GameState(terms, names, Clock(terms.rules), tables)
    live.clock.begin_level(0)
    undone = {step.data["step"] for step in steps if step.kind == UNDO}
    for step in steps:
        if step.id not in undone:
            apply(live, step)
    live.move_on(now)
    return live


def apply(live: GameState, step: Step) -> None:
    """Steps such as a confirmation are in the log too, but change nothing at the tables. Raises `Broken`."""
    if step.kind not in _APPLY:
        return
    live.move_on(step.at)
    try:
        live.log.append((step, _APPLY[step.kind](live, {**step.data, "id": step.id})))
    except Refused as refusal:
        raise Broken(step, *refusal.problems) from None
    if live.seated:
        in_use = len({entry.table for entry in live.playing})
        live.most_tables = in_use if live.started is None else max(live.most_tables, in_use)


_APPLY: dict[str, Callable[[GameState, Data], str]] = {
    "check-in": seating.check_in,
    "admit": seating.admit,
    "withdraw": seating.withdraw,
    "tables": seating.tables,
    "seat": seating.seat,
    "move": seating.reseat,
    "break": seating.reseat,
    "merge": seating.reseat,
    "merge-at": seating.merge_at,
    "draw": seating.draw,
    "start": seating.start,
    "wear": chips.wear,
    "bonus": chips.bonus,
    "take-back": chips.take_back,
    "claim": chips.claim,
    "pause": playing.pause,
    "level": playing.level,
    "decision": playing.decision,
    "colour-up": chips.colour_up,
    "bust": playing.bust,
    "out-to": playing.out_to,
    "reorder": playing.reorder,
    "remove": playing.remove,
    "disqualify": playing.disqualify,
    "rebuy": chips.rebuy,
    "addon": chips.addon,
    "away": playing.away,
    "orbit": playing.orbit,
    "warn": playing.warn,
    "time-out": playing.time_out,
    "prizes": stopping.prizes,
    "chop": stopping.chop,
    "stop": stopping.stop,
}
