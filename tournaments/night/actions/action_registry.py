"""Each kind of tap, and the function that checks it against the rules and says what to record."""

from collections.abc import Callable

from tournaments.night.actions import door, ending, play, seats, stacks
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.state.game_state import Data, GameState

# Check-in also needs the league's records, so `runs` calls `door.check_in` itself.
DECIDE: dict[str, Callable[[GameState, ActionInput], Data]] = {
    "admit": door.admit,
    "withdraw": door.withdraw,
    "tables": seats.set_tables,
    "seat": seats.seat,
    "move": seats.move,
    "break": seats.break_table,
    "merge": seats.merge,
    "merge-at": seats.merge_at,
    "draw": seats.draw,
    "start": seats.start,
    "wear": stacks.wear,
    "bonus": stacks.bonus,
    "take-back": stacks.take_back,
    "colour-up": stacks.colour_up,
    "rebuy": stacks.rebuy,
    "addon": stacks.addon,
    "pause": play.pause,
    "level": play.level,
    "decision": play.decision,
    "bust": play.bust,
    "out-to": play.out_to,
    "reorder": play.reorder,
    "claim": play.claim,
    "away": play.away,
    "orbit": play.orbit,
    "remove": play.remove,
    "warn": play.warn,
    "time-out": play.time_out,
    "disqualify": play.disqualify,
    "prizes": ending.post_prizes,
    "chop": ending.chop,
    "stop": ending.stop,
}
