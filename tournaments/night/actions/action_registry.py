"""Each kind of action, and the function that checks it against the rules and says what to record."""

from collections.abc import Callable

from tournaments.night.actions import bust_outs, door, ending, play, seats, stacks
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.state.game_state import Data, GameState
from tournaments.night.state.replay import by_kind

# Check-in also needs the league's records, so `recording` calls `door.check_in` itself.
DECIDE: dict[str, Callable[[GameState, ActionInput], Data]] = {
    **by_kind(door.admit, door.withdraw),
    **by_kind(seats.seat, seats.move, seats.merge, seats.merge_at, seats.draw, seats.start),
    **by_kind(stacks.wear, stacks.bonus, stacks.take_back, stacks.colour_up, stacks.rebuy, stacks.addon),
    **by_kind(play.pause, play.level, play.decision),
    **by_kind(bust_outs.bust, bust_outs.out_to, bust_outs.reorder, bust_outs.still_in),
    **by_kind(play.claim, play.remove, play.disqualify),
    **by_kind(play.away, play.orbit, play.warn, play.time_out),
    **by_kind(ending.chop, ending.stop),
    "tables": seats.set_tables,
    "break": seats.break_table,
    "prizes": ending.post_prizes,
}
