"""Steps that set the prizes or stop the game."""

from collections.abc import Iterable
from decimal import Decimal

from league.core.errors import Refused
from league.core.fixed_point import money
from league.core.phrases import listed
from tournaments.night.state.game_state import Data, GameState

STOPS = {"time-limit": "the time limit", "closing": "the venue closing", "chop": "a chop"}


def _amount(state: GameState, amount: Decimal) -> str:
    return money(amount, state.settings.currency)


def prizes(state: GameState, data: Data) -> str:
    state.posted_prizes = tuple(map(Decimal, data["amounts"]))
    return f"Prizes posted: {listed(_amount(state, prize) for prize in state.posted_prizes) or 'the usual ones'}"


def _need_same_players(state: GameState, players: Iterable[int]) -> None:
    state.need_start()
    if set(players) != {entry.player for entry in state.playing if not entry.promised}:
        raise Refused("Other players would be left in the game.")


def chop(state: GameState, data: Data) -> str:
    _need_same_players(state, data["agreed"])
    if data["purchases"] != state.purchases or data["posted"] != list(map(str, state.posted_prizes)):
        raise Refused("The prize pool would change.")
    state.chop = {player: Decimal(amount) for player, amount in data["prizes"]}
    if "counts" in data:
        stop(state, {**data, "reason": "chop"})
    shares = (f"{state.name(player)} {_amount(state, state.chop[player])}" for player in data["agreed"])
    return f"Chop agreed: {listed(shares)}"


def stop(state: GameState, data: Data) -> str:
    state.counts = dict(data["counts"])
    _need_same_players(state, state.counts)
    state.entries = {player: entry for player, entry in state.entries.items() if not entry.promised}
    state.stopped = data["reason"]
    return f"Stopped by {STOPS[state.stopped]}, with {len(state.counts)} left"
