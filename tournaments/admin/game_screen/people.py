"""Who is meant by what was typed."""

import re
from collections.abc import Iterable

from league.changes.writing import Write
from league.core.errors import Refused
from league.core.names import fold, fold_number
from league.models import Player
from league.roster.finding import player_numbered, players_named
from league.roster.saving import add_players, save_player

_WITH_NUMBER = re.compile(r"(.*?)\s*#(\S+)")


class People:
    """Finds or adds the players of one game, inside its write."""

    def __init__(self, write: Write, chosen: Iterable[int]) -> None:
        self.write = write
        self.chosen = Player.objects.current().filter(league=write.league).in_bulk(list(chosen))
        self.listed: dict[int, Player] = {}
        self.new: list[Player] = []

    def enter(self, text: str, chosen: int | None) -> Player:
        """The player for a row: the type-ahead's choice, else by name, alias or number, else a new one."""
        player = self.chosen.get(chosen or 0)
        if player is None or player.key != fold(text):
            player = self._one(text, self._known(text)) or self._add(text)
        self.listed[player.pk] = player
        return player

    def among_listed(self, text: str) -> Player:
        """As `enter`, and also by the start of a name that only one listed player has."""
        found = [player for player in self.listed.values() if player.key == fold(text)]
        known = [] if found else self._known(text)
        found = found or [player for player in known if player.pk in self.listed]
        if not (found or known):
            found = [player for player in self.listed.values() if _shortens(fold(text), player.key)]
        player = self._one(text, found)
        if player is None:
            raise Refused(f"“{text}” is not one of the players listed in this game.")
        return player

    def refer(self, newcomer: Player, text: str) -> None:
        """Record who brought a player whom this game adds. They need not have played in it."""
        known = self._known(text)
        referrer = self._one(text, [player for player in known if player.pk in self.listed] or known)
        if referrer is None:
            raise Refused(f"There is no player “{text}”. Give their whole name, or their number.")
        if newcomer in self.new:
            newcomer.referred_by = referrer
            save_player(self.write, newcomer)
            self.write.log("changed", newcomer, after={"referred by": referrer.name})
        elif newcomer.referred_by_id != referrer.pk:
            raise Refused(f"{newcomer.name} is not a new player. A manager can set who referred them, under Players.")

    def _known(self, text: str) -> list[Player]:
        league = self.write.league
        parts = _WITH_NUMBER.fullmatch(text)
        if parts is None:
            named = [] if text.isdecimal() else players_named(league, text)
            return named or [player for player in [player_numbered(league, text)] if player]
        player = player_numbered(league, parts[2])
        if player and parts[1] and player not in players_named(league, parts[1]):
            raise Refused(f"Number {player.number} is {player.name}, not {parts[1]}.")
        return [player] if player else []

    def _one(self, text: str, found: list[Player]) -> Player | None:
        if len(found) > 1:
            options = " or ".join(f"{player.name} #{player.number}" for player in found[:5])
            raise Refused(f"“{text}” could be {options}. Type the number to say which.")
        return found[0] if found else None

    def _add(self, text: str) -> Player:
        parts = _WITH_NUMBER.fullmatch(text)
        name, number = parts.groups() if parts else (text, "")
        if not name or name.isdecimal():
            raise Refused(f"No player has the number {fold_number(text)}. For a new player, type their name.")
        player = Player(name=name, number=number)
        add_players(self.write, [player])
        self.new.append(player)
        return player


def _shortens(typed: str, name: str) -> bool:
    """“Dan” and “Dan L” are short for Dan Leeson. “Dan Lee” is someone else's name."""
    _, several, last = typed.rpartition(" ")
    return f"{name} ".startswith(f"{typed} " if several and len(last) > 1 else typed)
