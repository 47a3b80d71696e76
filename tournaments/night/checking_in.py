"""Who is at the door: finding them in the league's records, and whether they may play."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import unquote

from league.changes.writing import Write
from league.core.errors import Refused
from league.core.names import fold, fold_number
from league.models import League, Player, Suspension
from league.roster.finding import find_player, player_numbered, players_named
from league.roster.saving import add_players
from league.roster.standing_facts import BIRTHDAY, standing_facts
from league.rules.versions import rulebook
from tournaments.calendar.promises import promised_players
from tournaments.identity.search import search_players
from tournaments.models import Award
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.actions.door import Arrival
from tournaments.night.hosted_game import HostedGame
from tournaments.night.state.game_state import Entry, Status

REGULARS_SHOWN = 30
DOOR_LIST_SHOWN = 200
_NOT_AT_A_FINAL = "A final is only for those on its door list."
_CARD = re.compile(r"/([^/\s]+)/players/([0-9]{1,18})(?:[/?#]|$)")


@dataclass(frozen=True)
class Candidate:
    player: int
    name: str
    number: str
    suspended: bool
    # Where they stand in this game, if they are already on its list.
    entry: Entry | None
    door_stack: int | None = None
    # Whether they said "I'll be there".
    coming: bool = False


def is_card(text: str) -> bool:
    """Any web address is taken for one, so that a scanned menu or poster never becomes a player's name."""
    return "://" in text or bool(_CARD.search(text))


def card_holder(league: League, text: str) -> Player | None:
    """The player whose card has this address in its QR code."""
    found = _CARD.search(unquote(text))
    if not found or found[1] != league.slug:
        return None
    player = Player.objects.filter(league=league, pk=found[2]).first()
    return player and (player.merged_into or player)


def suspended(hosted: HostedGame, players: Iterable[int]) -> set[int]:
    suspensions = Suspension.objects.covering(hosted.event.date).filter(player__in=players)
    return set(suspensions.values_list("player", flat=True))


def candidates(hosted: HostedGame, text: str) -> list[Candidate]:
    """Matches for what was typed or scanned. With nothing typed, the regulars or the door list, less those here.

    Those who said that they would come are ahead of the regulars.
    """
    coming = {} if hosted.door_list else {one.pk: one for one in promised_players(hosted.event)}
    holder, key = card_holder(hosted.league, text), fold(text)
    found: list[tuple[int, str, str, int | None]]
    if hosted.door_list:
        found = [
            (seat.player, seat.name, seat.number, int(seat.stack))
            for seat in hosted.door_list.seats
            if (holder.pk == seat.player if holder else key in fold(seat.name) or fold_number(text) == seat.number)
        ]
    elif is_card(text):
        found = [(holder.pk, holder.name, holder.number, None)] if holder else []
    else:
        limit = 8 if text else REGULARS_SHOWN + len(hosted.state.entries)
        matches = search_players(hosted.league, text, hosted.event.venue_id, limit)
        players = [match.player for match in matches] if text else [*coming.values(), *(m.player for m in matches)]
        found = [(one.pk, one.name, one.number, None) for one in dict.fromkeys(players)]
    if not text:
        found = [row for row in found if row[0] not in hosted.state.entries]
    found = found[: DOOR_LIST_SHOWN if hosted.door_list else REGULARS_SHOWN + len(coming)]
    barred = suspended(hosted, [row[0] for row in found])
    return [
        Candidate(pk, name, number, pk in barred, _present(hosted, pk), stack, pk in coming)
        for pk, name, number, stack in found
    ]


def _present(hosted: HostedGame, player: int) -> Entry | None:
    entry = hosted.state.entries.get(player)
    return entry if entry and entry.status != Status.EXPECTED else None


def may_be_new(hosted: HostedGame, text: str) -> bool:
    """Whether the text could be the name of a walk-in."""
    return not hosted.door_list and not is_card(text) and any(map(str.isalpha, text))


def chosen_player(write: Write, hosted: HostedGame, action: ActionInput) -> Player:
    """The player that a tap names by id, or a walk-in, who is added to the league."""
    if action.text("player"):
        player = Player.objects.filter(league=hosted.league, pk=action.player()).first()
        if player is None:
            raise Refused(f"That player is not in {hosted.league}.")
        return player.merged_into or player
    name, referrer = action.text("name"), action.text("referred_by")
    if not may_be_new(hosted, name):
        raise Refused(_NOT_AT_A_FINAL if hosted.door_list else "Give the new player's name.")
    known = players_named(hosted.league, name) or list(filter(None, [player_numbered(hosted.league, name)]))
    if known and not action.text("namesake"):
        choices = {str(one.pk): f"It is {one.name} #{one.number}" for one in known} | {"new": "It is another person"}
        choice = action.choose("namesake", f"{known[0].name} is already a player, number {known[0].number}.", choices)
        if choice != "new":
            return next(one for one in known if str(one.pk) == choice)
    walk_in = Player(name=name, referred_by=find_player(hosted.league, referrer) if referrer else None)
    add_players(write, [walk_in])
    hosted.walk_in = walk_in.pk
    return walk_in


def arrival(hosted: HostedGame, player: Player, bounty: str | None = None) -> Arrival:
    """Raises `Refused` if they may not play. `bounty` is from the game before, and overrides a standing one."""
    hosted.meet([player])
    if suspended(hosted, [player.pk]):
        raise Refused(f"{player.name} is suspended and can't play.")
    if player.pk in hosted.kept.values():
        raise Refused(f"{player.name} is already on the list, under a name that has since been merged.")
    if hosted.door_list:
        seat = next((seat for seat in hosted.door_list.seats if seat.player == player.pk), None)
        if seat is None:
            raise Refused(f"{player.name} is not on the door list. A manager can grant a seat.")
        return Arrival(player.pk, player.guest, int(seat.stack))
    repeated = [key for key in hosted.settings.rules.repeat_awards if key in hosted.settings.awards]
    earlier = set(
        Award.objects.filter(event=hosted.event, player=player, award__in=repeated).values_list("award", flat=True)
    )
    facts = standing_facts(player, rulebook(hosted.league).on(hosted.event.date), hosted.event.date)
    bonuses: list[str] = []
    for key in dict.fromkeys([*(key for key in repeated if key in earlier), *facts.awards]):
        if key in hosted.settings.awards and not hosted.judge(player.pk, bonuses, key, ""):
            bonuses.append(key)
    if BIRTHDAY in bonuses and BIRTHDAY in facts.awards:
        hosted.warnings.append(f"It is {player.name}'s birthday.")
    return Arrival(player.pk, player.guest, bonuses=tuple(bonuses), bounty=facts.bounty if bounty is None else bounty)
