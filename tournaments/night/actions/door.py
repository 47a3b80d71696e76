"""Letting people in: late entry, the waiting list, the dealer who sits in, and the order for the next game."""

from dataclasses import dataclass

from league.core.errors import Refused
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.actions.seats import seat_for
from tournaments.night.state.clock import MINUTE
from tournaments.night.state.game_state import Data, Entry, GameState, Status


@dataclass(frozen=True)
class Arrival:
    """What the league's records say about someone at the door."""

    player: int
    guest: bool = False
    door_stack: int | None = None
    # From their standing facts, and from the night's earlier games.
    bonuses: tuple[str, ...] = ()
    bounty: str = ""


def late_cost(state: GameState) -> Data:
    """What joining now costs: chips `short`, and chips `posted` into the pot."""
    rules, blinds = state.rules, state.clock.blinds
    if state.started is None:
        return {"short": 0, "posted": 0}
    lapses = int(state.clock.played // (rules.late_minutes * MINUTE)) if rules.late_minutes else 0
    posted = blinds.small + blinds.big if blinds and rules.late_pays_blinds else 0
    return {"short": lapses * rules.late_chips, "posted": posted}


def _need_entry(state: GameState, action: ActionInput) -> None:
    if state.stopped or state.chop:
        raise Refused(f"{state.entry_closed()} To let someone in, first undo the stop or the chop, under Steps.")
    if closed := action.then(state).entry_closed() or (state.over and state.entry_closed()):
        action.ask("late", closed, "Let them in anyway")


def check_in(state: GameState, action: ActionInput, arrival: Arrival) -> Data:
    """The tap's `as` is blank for someone who is here, else "promised", "expected", "stand-in" or "next"."""
    how, known = action.text("as"), state.entries.get(arrival.player)
    if known and (known.status not in (Status.EXPECTED, Status.NEXT) or how in ("promised", "expected", known.status)):
        raise Refused(f"{state.name(arrival.player)} is already on the list.")
    data: Data = {"player": arrival.player, "guest": arrival.guest, "stack": arrival.door_stack}
    data |= {"bonuses": arrival.bonuses, "bounty": known.bounty if known else arrival.bounty}
    if how == "next":
        return data | {"status": Status.NEXT}
    _need_entry(state, action)
    if how == "expected" or (how == "promised" and not (state.rules.seat_promised and state.has_room)):
        return data | {"status": Status.EXPECTED}
    if how == "stand-in":
        if problem := stand_in_problem(state):
            raise Refused(problem)
        data |= {"guest": True, "stand_in": True, "bounty": state.rules.stand_in_bounty}
    if not state.has_room or (state.waiting and not state.entry_closed()):
        return data | {"status": Status.WAITING}
    seats = seat_for(state, arrival.player, action.chance)
    return data | {"status": Status.IN, "promised": how == "promised", "seats": seats, **late_cost(action.then(state))}


def stand_in_problem(state: GameState) -> str:
    rules, least = state.rules, state.settings.min_players
    if rules.stand_in_bounty not in state.settings.bounties:
        return "The rules let no dealer sit in."
    if state.started is not None or not state.playing or len(state.playing) != least - 1:
        return f"The dealer sits in only to make {least} players."
    if state.minutes_since(state.playing[0].arrived) < rules.stand_in_minutes:
        return f"The dealer sits in only after a wait of {rules.stand_in_minutes} minutes."
    return ""


def admit(state: GameState, action: ActionInput) -> Data:
    entry = state.entry(action.player(), Status.WAITING)
    _need_entry(state, action)
    if not state.has_room:
        raise Refused("Every seat is taken.")
    if entry is not state.waiting[0]:
        raise Refused(f"{state.name(state.waiting[0].player)} is first on the waiting list.")
    late = late_cost(state) if state.started is not None and entry.arrived > state.started else {}
    return {"player": entry.player, "seats": seat_for(state, entry.player, action.chance), **late}


def withdraw(state: GameState, action: ActionInput) -> Data:
    return {"player": action.player()}


def too_few(state: GameState) -> bool:
    return state.started is None and sum(not e.promised for e in state.playing) < max(2, state.settings.min_players)


def waited_in_vain(state: GameState) -> list[Entry]:
    """Who earns the award for a night on which too few came, if it were called off now."""
    if not (state.rules.no_game_award and too_few(state)):
        return []
    here = [entry for entry in state.playing if not (entry.promised or entry.guest)]
    return [entry for entry in here if state.minutes_since(entry.arrived) >= state.rules.no_game_minutes]


def next_game_order(state: GameState) -> list[Entry]:
    """Everyone but the disqualified, those whose stack was removed, and a dealer who sat in."""
    played = state.having(Status.IN, Status.OUT)
    if state.rules.next_game_order == "knockout":
        survivors = sorted(state.playing, key=lambda entry: state.counts.get(entry.player, 0))
        played = [*(state.entries[player] for sharers in state.out for player in sharers), *survivors]
    staying = [entry for entry in played if not (entry.removed or entry.stand_in or entry.promised)]
    return staying + state.having(Status.WAITING, Status.NEXT)
