"""Actions that arrive late, or from a screen that was out of date.

A host's phone sends with each action: `made`, the time of the tap; `sent`, the time of this attempt; `seen`, how many
steps its screen showed; and `phone`, which tells its own steps from the other host's. Times are in milliseconds, and
the phone has corrected them to the server's clock. A plain form sends only `seen`, and a program need send none.
"""

from collections.abc import Callable, Collection, Sequence

from league.core.phrases import counted
from tournaments.night.actions.action_input import ActionInput, Timing
from tournaments.night.state.clock import MINUTE
from tournaments.night.state.game_state import GameState, Step

# Steps that can put a player in or out.
IN_OR_OUT = ("bust", "rebuy", "still-in", "remove", "time-out", "disqualify")
# These compare themselves with what the other phone recorded.
_SELF_CHECKING = ("bust", "rebuy", "addon", "bonus", "claim", "check-in", "start")
# These say what happened, and stay true. The rest are orders, which a host may no longer want.
_REPORTS = (*_SELF_CHECKING, "wear", "take-back", "out-to", "reorder", "still-in", "remove", "disqualify", "warn")
# In seconds: how far two clocks may differ without either being wrong, and how long a request may be on its way.
_CLOCK_ERROR = 5
_LONGEST_JOURNEY = 30
_LATEST_MS = 10**14


def read_timing(
    action: ActionInput, state: GameState, steps: Sequence[Step], state_at: Callable[[float], GameState]
) -> Timing:
    seen, phone = action.optional("seen", "the step count"), phone_id(action)
    others = ((step, text) for step, text in state.log if not phone or step.data.get("phone") != phone)
    unseen = [(step, text) for step, text in others if seen is not None and step.id > seen]
    made, sent = (action.optional(key, "the time", most=_LATEST_MS) for key in ("made", "sent"))
    if made is None:
        return Timing(unseen=unseen)
    # Nobody taps on a screen before it is shown.
    earliest = min(state.now, steps[min(max(seen or 1, 1), len(steps)) - 1].at)
    moment = min(max(made / 1000, earliest), state.now)
    in_doubt = abs(moment - made / 1000) > _CLOCK_ERROR or abs((sent or made) / 1000 - state.now) > _LONGEST_JOURNEY
    then = state_at(moment)
    # The start was made before this, but arrived after it.
    started_meanwhile = then.started is None and state.started is not None and state.started <= moment
    return Timing(state.now - moment, None if started_meanwhile else then, unseen, in_doubt and sent is not None)


def phone_id(action: ActionInput) -> str:
    return action.text("phone")[:32]


def unheard(steps: Sequence[tuple[Step, str]]) -> str:
    return f"Recorded meanwhile: {'; '.join(text for _, text in steps[-3:])}."


def ask_if_overtaken(kind: str, action: ActionInput, players: Collection[int]) -> None:
    """Raises `Question` unless the action means the same now as when it was made."""
    timing = action.timing
    if timing.in_doubt and (others := [(step, text) for step, text in timing.unseen if step.kind in IN_OR_OUT]):
        text = f"This phone can't be sure when that was tapped, so check the places afterwards. {unheard(others)}"
        action.ask("clock", text, "Record it")
    if kind not in _SELF_CHECKING:
        same_kind = [(step, text) for step, text in timing.unseen if step.kind == kind]
        if others := action.unseen((kind, *IN_OR_OUT), players) if players else same_kind:
            action.ask(f"unseen-{others[-1][0].id}", unheard(others), "Record it anyway")
    if kind not in _REPORTS and timing.delay >= MINUTE:
        action.ask("old", f"That was tapped {counted(int(timing.delay // MINUTE), 'minute')} ago.", "Do it now")
