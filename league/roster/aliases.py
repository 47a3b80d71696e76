"""Setting the other names and numbers by which players and venues are found."""

from collections.abc import Iterable

from league.changes.writing import Write
from league.core.errors import Refused
from league.core.names import fold, fold_number
from league.models import Player, PlayerAlias, Venue, VenueAlias
from league.roster.finding import players_named, venue_named
from league.roster.saving import checked_name, claim_numbers


def alias_names(owner: Player | Venue) -> list[str]:
    return sorted(alias.name for alias in owner.aliases.all() if alias.name)


def alias_numbers(player: Player) -> list[str]:
    return sorted(alias.number for alias in player.aliases.all() if alias.number)


def set_player_aliases(write: Write, player: Player, names: Iterable[str], numbers: Iterable[str]) -> None:
    """Leave the player with just these. A name may be shared, with a warning; a number may not."""
    new_names = _by_key(names, player.key)
    new_numbers = set(filter(None, map(fold_number, numbers))) - {player.number}
    for alias in PlayerAlias.objects.filter(player=player):
        alias.name = new_names.pop(alias.key, "")
        alias.number = alias.number if alias.number in new_numbers else ""
        new_numbers.discard(alias.number)
        if alias.name or alias.number:
            alias.save()
        else:
            alias.delete()
    claim_numbers(write, new_numbers, player)
    for number in sorted(new_numbers):
        PlayerAlias.objects.create(league=write.league, player=player, number=number)
    for name in new_names.values():
        PlayerAlias.objects.create(league=write.league, player=player, name=name)
        warn_of_namesakes(write, player, name)


def warn_of_namesakes(write: Write, player: Player, name: str) -> None:
    if others := [f"{other} #{other.number}" for other in players_named(write.league, name) if other != player]:
        write.warnings.append(f"“{name}” also means {' and '.join(others)}, so a sheet must give the number too.")


def set_venue_aliases(write: Write, venue: Venue, names: Iterable[str]) -> None:
    """Leave the venue with just these. Venues have no numbers, so no two may share a name."""
    wanted = _by_key(names, venue.key)
    VenueAlias.objects.filter(venue=venue).delete()
    holders = [(name, venue_named(write.league, name)) for name in wanted.values()]
    if taken := [
        f"“{name}” already means {holder}. Merge the two if they are one." for name, holder in holders if holder
    ]:
        raise Refused(*taken)
    for name in wanted.values():
        VenueAlias.objects.create(league=write.league, venue=venue, name=name)


def _by_key(names: Iterable[str], own_key: str) -> dict[str, str]:
    return {fold(name): checked_name(name) for name in names if fold(name) not in ("", own_key)}
