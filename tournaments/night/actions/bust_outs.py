"""Who is out, to whom and in which place, and putting those right."""

import itertools
from collections.abc import Sequence

from league.core.errors import Refused
from league.core.phrases import listed
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.actions.delays import IN_OR_OUT, unheard
from tournaments.night.actions.play import need_play
from tournaments.night.actions.seats import seat_again
from tournaments.night.state.game_state import Data, Entry, GameState, Status
from tournaments.results.awards import RANKS


def deciders(state: GameState) -> tuple[str, ...]:
    """What separates players who are out on one hand now, in order. Any still level tie."""
    return () if state.rules.tie_at_final_table and len(state.by_table()) == 1 else state.rules.same_hand


def bust(state: GameState, action: ActionInput) -> Data:
    state.need_start()
    losers = [state.entry(player, Status.IN, Status.OUT) for player in action.players("player")]
    if not losers:
        raise Refused("Choose who is out first.")
    by = {entry.player: action.players(f"by-{entry.player}") or action.players("by") for entry in losers}
    if own := [winner for winners in by.values() for winner in winners if winner in by]:
        raise Refused(f"{state.name(own[0])} can't both win the hand and be out on it.")
    data: Data = {"paid": _paid(state, action), "same": [], "again": [], "earlier": []}
    made = action.made(state)
    for entry in losers:
        report = _compare_reports(state, action, entry, by[entry.player])
        if report == "earlier":
            data["earlier"].append((entry.player, by.pop(entry.player)))
        elif report == "same" and entry.status == Status.IN:
            del by[entry.player]
        elif report and entry.status == Status.OUT:
            data[report].append(entry.player)
            if report == "same":
                made, by[entry.player] = min(made, entry.changed_at), by[entry.player] or list(entry.out_to)
    if not by and not data["earlier"]:
        raise Refused("That hand is already recorded.")
    if any(state.entries[player].status == Status.IN for player in by):
        need_play(state)
    left = [entry for entry in state.playing if entry.player not in by]
    if left and all(entry.promised for entry in left):
        absent = state.named(entry.player for entry in left)
        raise Refused(f"That would leave only {absent}, not here yet. Tap Here under Players if they have come.")
    made = _after_own_knockouts(state, action, list(by), made)
    winners = [state.entry(winner, Status.IN, Status.OUT) for winners in by.values() for winner in winners]
    gone = [winner for winner in winners if winner.status == Status.OUT]
    returned = [winner.player for winner in gone if winner.changed_at < made and _had_returned(state, action, winner)]
    data |= {"before": [winner.player for winner in gone if winner.player not in returned], "returned": returned}
    places = _settle(state, action, list(by), deciders(action.then(state))) if by else []
    return data | {"places": places, "by": list(by.items()), "delay": state.now - made}


def _had_returned(state: GameState, action: ActionInput, winner: Entry) -> bool:
    """A hand was won by someone who is already out. Either it came first, or their rebuy is yet to arrive."""
    name = state.name(winner.player)
    choices = {"first": f"This hand came before {name} went out"}
    if state.rules.rebuy_chips:
        choices["returned"] = f"{name} had bought in again"
    return action.choose(f"winner-{winner.player}", f"{name} was already out.", choices) == "returned"


def _compare_reports(state: GameState, action: ActionInput, entry: Entry, winners: list[int]) -> str:
    """How this bust-out stands to the player's last: the "same" one, an "earlier" one, out "again", or blank."""
    name, others = state.name(entry.player), action.unseen(IN_OR_OUT, [entry.player])
    is_out, made = entry.status == Status.OUT, action.made(state)
    if not others:
        state.entry(entry.player, Status.IN)
        return ""
    choices = {}
    if len(action.players("player")) > 1 or (is_out and _adds_to_report(entry, winners, made)):
        choices["same"] = "It is the same hand: correct it by this tap"
    if not is_out or (state.rules.rebuy_chips and not entry.removed):
        separate = "earlier" if made < entry.changed_at else "again"
        choices[separate] = f"{name} was also out earlier" if separate == "earlier" else f"{name} is out again"
    if not choices:
        raise Refused(f"{name} is already out.")
    return action.choose(f"bust-{entry.player}-{others[-1][0].id}", unheard(others), choices, "It is already recorded")


def _adds_to_report(entry: Entry, winners: list[int], made: float) -> bool:
    """Whether a second report of one hand would change the result, or the order of anything that is yet to arrive."""
    return made < entry.changed_at or (bool(winners) and set(winners) != set(entry.out_to))


def _after_own_knockouts(state: GameState, action: ActionInput, losers: list[int], made: float) -> float:
    """Nobody wins a hand after going out, so a late tap that says so has the wrong time or the wrong player."""
    for beaten in state.having(Status.OUT):
        winners = [winner for winner in beaten.out_to if winner in losers]
        if winners and beaten.changed_at > made and beaten.player not in losers:
            text = f"{state.named(winners)} knocked out {state.name(beaten.player)} after that was tapped."
            choices = {"after": f"They went out after {state.name(beaten.player)}"}
            if state.rules.rebuy_chips:
                choices["returned"] = "They had bought in again"
            if action.choose(f"beat-{beaten.player}", text, choices) == "after":
                made = beaten.changed_at
    return made


def _check_knockout(state: GameState, loser: int, winner: int, turns: dict[int, float]) -> None:
    """`turns` gives the positions in `out` that a correction would change."""
    turns = {player: turn for turn, sharers in enumerate(state.out) for player in sharers} | turns
    if turns.get(winner, len(state.out)) < turns[loser]:
        raise Refused(
            f"{state.name(winner)} would have knocked out {state.name(loser)} after going out. "
            "Correct the knockout, or the places, first."
        )


def _check_knockouts_of(state: GameState, player: int, turn: float, winners: Sequence[int]) -> None:
    for winner in winners:
        _check_knockout(state, player, winner, {player: turn})
    for beaten in state.having(Status.OUT):
        if player in beaten.out_to:
            _check_knockout(state, beaten.player, player, {player: turn})


def possible_winners(state: GameState, player: int) -> list[int]:
    """Those who were still in when this player went out."""
    earlier = {other for sharers in state.out[: state.turn_out(player)] for other in sharers}
    return [entry.player for entry in state.entrants if entry.player != player and entry.player not in earlier]


def still_in(state: GameState, action: ActionInput) -> Data:
    """Take back a bust-out and nothing else. `instead` is the player who really went out."""
    entry, instead = state.entry(action.player(), Status.OUT), action.optional("instead", "the other player")
    if instead is None:
        return {"player": entry.player, "seats": seat_again(state, entry)}
    other = state.entry(instead, Status.IN)
    if other.promised:
        raise Refused(f"{state.name(instead)} is not here yet.")
    _check_knockouts_of(state, instead, state.turn_out(entry.player), ())
    return {"player": entry.player, "instead": instead, "seats": seat_again(state, entry, leaving=other)}


def out_to(state: GameState, action: ActionInput) -> Data:
    """Correct who knocked a player out, leaving every place as it is."""
    entry, winners = state.entry(action.player(), Status.OUT), action.players("by")
    if entry.removed:
        raise Refused(f"{state.name(entry.player)}'s stack was removed, so nobody knocked them out.")
    if entry.player in winners:
        raise Refused(f"{state.name(entry.player)} can't both win the hand and be out on it.")
    for winner in winners:
        _check_knockout(state, entry.player, winner, {})
    return {"player": entry.player, "by": winners, "paid": _paid(state, action)}


def neighbour(state: GameState, player: int, up: bool) -> int | None:
    """Among those who are out, whom a player would pass: someone they tie with, else the next one up or down."""
    at = state.turn_out(player)
    tied = [other for other in state.out[at] if other != player]
    beyond = state.out[at + 1 : at + 2] if up else state.out[:at][-1:]
    return next(iter(tied or itertools.chain(*beyond)), None)


def reorder(state: GameState, action: ActionInput) -> Data:
    entry, up = state.entry(action.player(), Status.OUT), bool(action.text("up"))
    past = neighbour(state, entry.player, up)
    if past is None or past != action.whole("past", "the other player"):
        raise Refused("The places have just changed. Look again.")
    tie = bool(action.text("tie"))
    if tie and state.turn_out(past) == state.turn_out(entry.player):
        raise Refused(f"{state.named([entry.player, past])} are already tied.")
    turn = state.turn_out(past) + (0 if tie else 0.5 if up else -0.5)
    _check_knockouts_of(state, entry.player, turn, entry.out_to)
    return {"player": entry.player, "past": past, "up": up, "tie": tie}


def _paid(state: GameState, action: ActionInput) -> str:
    key = state.rules.optional_bounty
    return key if action.text("paid") and key in state.settings.bounties else ""


def _settle(state: GameState, action: ActionInput, players: list[int], rules: Sequence[str]) -> list[list[int]]:
    """Their places from worst to best, asking for each decider only where those before it leave players level."""
    if len(players) == 1 or not rules:
        return [players]
    worth = {player: _worth(state, action, player, rules[0], players) for player in players}
    level = [list(same) for _, same in itertools.groupby(sorted(players, key=worth.__getitem__), worth.__getitem__)]
    if rules[0] == "high-card" and (tied := next((same for same in level if len(same) > 1), None)):
        raise Refused(f"{listed(map(state.name, tied))} drew the same card. They draw again.")
    return [place for same in level for place in _settle(state, action, same, rules[1:])]


def _worth(state: GameState, action: ActionInput, player: int, decider: str, rivals: list[int]) -> int:
    key, names = f"{decider}-{player}", listed(map(state.name, rivals))
    if decider == "stack":
        return action.whole(key, f"{state.name(player)}'s stack at the start of the hand", 1)
    if decider == "hand":
        if not action.text(key):
            raise Refused(f"{names} are level so far. Say whose losing hand was better.")
        return -action.whole(key, "the order of the hands", 1)
    if action.text(key) not in list(RANKS):
        raise Refused(f"{names} are still level. Give the high card that each one draws.")
    return RANKS.index(action.text(key))
