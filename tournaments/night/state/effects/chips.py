"""Steps that give a player chips, a bounty or an award."""

from league.core.errors import Refused
from tournaments.night.state.effects.seating import sit, where
from tournaments.night.state.game_state import Data, GameState, Status

_PLAYED = (Status.IN, Status.OUT, Status.DISQUALIFIED)


def wear(state: GameState, data: Data) -> str:
    entry = state.entry(data["player"], Status.IN, Status.WAITING, Status.OUT)
    entry.bounty, entry.drawn = data["bounty"], data.get("drawn", False)
    return f"{state.name(entry.player)} wears {f'the {_bounty(state, entry.bounty)}' if entry.bounty else 'no'} bounty"


def _bounty(state: GameState, key: str) -> str:
    return state.settings.bounties.get(key, key).lower()


def _award(state: GameState, key: str) -> str:
    return state.settings.awards[key].name if key in state.settings.awards else key


def bonus(state: GameState, data: Data) -> str:
    state.entry(data["player"], Status.IN, Status.WAITING, Status.OUT).bonuses.append(data["award"])
    return f"{_award(state, data['award'])} for {state.name(data['player'])}"


def take_back(state: GameState, data: Data) -> str:
    bonuses = state.entry(data["player"]).bonuses
    if data["award"] not in bonuses:
        raise Refused(f"{state.name(data['player'])} has no {_award(state, data['award']).lower()} to take back.")
    bonuses.remove(data["award"])
    return f"{_award(state, data['award'])} taken back from {state.name(data['player'])}"


def claim(state: GameState, data: Data) -> str:
    state.entry(data["player"], *_PLAYED).claims.append((data["id"], data["award"], data["hand"]))
    return " ".join(filter(None, (_award(state, data["award"]), data["hand"], "for", state.name(data["player"]))))


def colour_up(state: GameState, data: Data) -> str:
    state.coloured_up = data["chip"]
    return f"The {data['chip']:,}s were taken out of play"


def _rebuy_statuses(data: Data) -> tuple[Status, ...]:
    if data.get("earlier"):
        return Status.IN, Status.OUT
    return (Status.OUT if data["was_out"] else Status.IN,)


def rebuy(state: GameState, data: Data) -> str:
    entry = state.entry(data["player"], *_rebuy_statuses(data))
    entry.rebuys += 1
    entry.early_rebuys += state.started is None
    text = f"{state.rules.rebuy_name.capitalize()} for {state.name(entry.player)}"
    if data.get("earlier"):
        return f"{text}, from earlier"
    if not data["was_out"]:
        entry.changed_at = state.made(data)
        return text
    entry.keep_bust(entry.out_to, entry.paid)
    state.bring_back(entry)
    entry.changed_at = state.made(data)
    sit(state, data["seats"])
    return f"{text}, {where(entry)}"


def addon(state: GameState, data: Data) -> str:
    state.entry(data["player"], Status.IN, Status.OUT).addons += 1
    return f"Add-on for {state.name(data['player'])}"
