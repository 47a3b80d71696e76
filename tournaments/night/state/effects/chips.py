"""Steps that give a player chips, a bounty or an award."""

from league.core.errors import Refused
from tournaments.night.state.effects.seating import sit, where
from tournaments.night.state.game_state import Data, GameState, Status
from tournaments.results.drafts import Bust

_PLAYED = (Status.IN, Status.OUT, Status.DISQUALIFIED)


def wear(live: GameState, data: Data) -> str:
    entry = live.entry(data["player"], Status.IN, Status.WAITING)
    entry.bounty, entry.drawn = data["bounty"], data.get("drawn", False)
    return f"{live.name(entry.player)} wears {f'the {_bounty(live, entry.bounty)}' if entry.bounty else 'no'} bounty"


def _bounty(live: GameState, key: str) -> str:
    return live.terms.bounties.get(key, key).lower()


def _award(live: GameState, key: str) -> str:
    return live.terms.awards[key].name if key in live.terms.awards else key


def bonus(live: GameState, data: Data) -> str:
    live.entry(data["player"], Status.IN, Status.WAITING).bonuses.append(data["award"])
    return f"{_award(live, data['award'])} for {live.name(data['player'])}"


def take_back(live: GameState, data: Data) -> str:
    bonuses = live.entry(data["player"]).bonuses
    if data["award"] not in bonuses:
        raise Refused(f"{live.name(data['player'])} has no {_award(live, data['award']).lower()} to take back.")
    bonuses.remove(data["award"])
    return f"{_award(live, data['award'])} taken back from {live.name(data['player'])}"


def claim(live: GameState, data: Data) -> str:
    live.entry(data["player"], *_PLAYED).claims.append((data["id"], data["award"], data["hand"]))
    return " ".join(filter(None, (_award(live, data["award"]), data["hand"], "for", live.name(data["player"]))))


def colour_up(live: GameState, data: Data) -> str:
    live.coloured_up = data["chip"]
    return f"The {data['chip']:,}s were taken out of play"


def rebuy(live: GameState, data: Data) -> str:
    entry = live.entry(data["player"], Status.OUT if data["was_out"] else Status.IN)
    entry.rebuys += 1
    entry.early_rebuys += live.started is None
    said = f"{live.rules.rebuy_name.capitalize()} for {live.name(entry.player)}"
    if not data["was_out"]:
        return said
    if entry.out_to:
        entry.earlier_busts.append(Bust(entry.out_to, entry.bounty or entry.paid))
        entry.bounty = ""
    entry.status, entry.out_to, entry.paid = Status.IN, (), ""
    live.unplace(entry.player)
    sit(live, data["seats"])
    return f"{said}, {where(entry)}"


def addon(live: GameState, data: Data) -> str:
    live.entry(data["player"], Status.IN).addons += 1
    return f"Add-on for {live.name(data['player'])}"
