"""Steps that set the prizes or stop the game."""

from collections.abc import Iterable
from decimal import Decimal

from league.core.errors import Refused
from league.core.fixed_point import grouped
from league.core.phrases import listed
from tournaments.night.state.game_state import Data, GameState

STOPS = {"time-limit": "the time limit", "closing": "the venue closing", "chop": "a chop"}


def prizes(live: GameState, data: Data) -> str:
    live.posted_prizes = tuple(map(Decimal, data["amounts"]))
    return f"Prizes posted: {listed(map(grouped, live.posted_prizes)) or 'the usual ones'}"


def _need_same_players(live: GameState, players: Iterable[int]) -> None:
    live.need_start()
    if set(players) != {entry.player for entry in live.playing if not entry.promised}:
        raise Refused("Other players would be left in the game.")


def chop(live: GameState, data: Data) -> str:
    _need_same_players(live, data["agreed"])
    if data["purchases"] != live.purchases or data["posted"] != list(map(str, live.posted_prizes)):
        raise Refused("The prize pool would change.")
    live.chop = {player: Decimal(amount) for player, amount in data["prizes"]}
    if "counts" in data:
        stop(live, {**data, "reason": "chop"})
    return f"Chop agreed: {listed(f'{live.name(player)} {grouped(live.chop[player])}' for player in data['agreed'])}"


def stop(live: GameState, data: Data) -> str:
    live.counts = dict(data["counts"])
    _need_same_players(live, live.counts)
    live.entries = {player: entry for player, entry in live.entries.items() if not entry.promised}
    live.stopped = data["reason"]
    return f"Stopped by {STOPS[live.stopped]}, with {len(live.counts)} left"
