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
    # Bonus chips from the night's earlier games that count again, and the bounty that they wore there.
    bonuses: tuple[str, ...] = ()
    bounty: str = ""


def late_cost(live: GameState) -> Data:
    """What joining now costs: chips `short`, and chips `posted` into the pot."""
    rules, blinds = live.rules, live.clock.blinds
    if live.started is None:
        return {"short": 0, "posted": 0}
    lapses = int(live.clock.played // (rules.late_minutes * MINUTE)) if rules.late_minutes else 0
    posted = blinds.small + blinds.big if blinds and rules.late_pays_blinds else 0
    return {"short": lapses * rules.late_chips, "posted": posted}


def check_in(live: GameState, tap: ActionInput, arrival: Arrival) -> Data:
    """The tap's `as` is blank for someone who is here, else "promised", "expected", "stand-in" or "next"."""
    how, known = tap.text("as"), live.entries.get(arrival.player)
    if known and (known.status not in (Status.EXPECTED, Status.NEXT) or how in ("promised", "expected", known.status)):
        raise Refused(f"{live.name(arrival.player)} is already on the list.")
    data: Data = {"player": arrival.player, "guest": arrival.guest, "stack": arrival.door_stack}
    data |= {"bonuses": arrival.bonuses, "bounty": known.bounty if known else arrival.bounty}
    if how == "next":
        return data | {"status": Status.NEXT}
    if closed := live.entry_closed():
        raise Refused(closed)
    if how == "expected" or (how == "promised" and not (live.rules.seat_promised and live.has_room)):
        return data | {"status": Status.EXPECTED}
    if how == "stand-in":
        if problem := stand_in_problem(live):
            raise Refused(problem)
        data |= {"guest": True, "stand_in": True, "bounty": live.rules.stand_in_bounty}
    if not live.has_room or live.waiting:
        return data | {"status": Status.WAITING}
    seats = seat_for(live, arrival.player, tap.chance)
    return data | {"status": Status.IN, "promised": how == "promised", "seats": seats, **late_cost(live)}


def stand_in_problem(live: GameState) -> str:
    rules, least = live.rules, live.terms.min_players
    if rules.stand_in_bounty not in live.terms.bounties:
        return "The rules let no dealer sit in."
    if live.started is not None or not live.playing or len(live.playing) != least - 1:
        return f"The dealer sits in only to make {least} players."
    if live.minutes_since(live.playing[0].arrived) < rules.stand_in_minutes:
        return f"The dealer sits in only after a wait of {rules.stand_in_minutes} minutes."
    return ""


def admit(live: GameState, tap: ActionInput) -> Data:
    entry = live.entry(tap.player(), Status.WAITING)
    if closed := live.entry_closed():
        raise Refused(closed)
    if not live.has_room:
        raise Refused("Every seat is taken.")
    if entry is not live.waiting[0]:
        raise Refused(f"{live.name(live.waiting[0].player)} is first on the waiting list.")
    late = late_cost(live) if live.started is not None and entry.arrived > live.started else {}
    return {"player": entry.player, "seats": seat_for(live, entry.player, tap.chance), **late}


def withdraw(live: GameState, tap: ActionInput) -> Data:
    return {"player": tap.player()}


def too_few(live: GameState) -> bool:
    return live.started is None and sum(not e.promised for e in live.playing) < max(2, live.terms.min_players)


def waited_in_vain(live: GameState) -> list[Entry]:
    """Who earns the award for a night on which too few came, if it were called off now."""
    if not (live.rules.no_game_award and too_few(live)):
        return []
    here = [entry for entry in live.playing if not (entry.promised or entry.guest)]
    return [entry for entry in here if live.minutes_since(entry.arrived) >= live.rules.no_game_minutes]


def next_game_order(live: GameState) -> list[Entry]:
    """Everyone but the disqualified, those whose stack was removed, and a dealer who sat in."""
    played = live.having(Status.IN, Status.OUT)
    if live.rules.next_game_order == "knockout":
        survivors = sorted(live.playing, key=lambda entry: live.counts.get(entry.player, 0))
        played = [*(live.entries[player] for sharers in live.out for player in sharers), *survivors]
    staying = [entry for entry in played if not (entry.removed or entry.stand_in or entry.promised)]
    return staying + live.having(Status.WAITING, Status.NEXT)
