"""Storing players and venues, and giving out league numbers."""

from collections.abc import Collection, Sequence

from league.changes.writing import Write, snapshot
from league.core.database.bulk import batches
from league.core.errors import Refused
from league.core.names import NAME_LENGTH, NUMBER_LENGTH, fold_number, tidy
from league.models import Player, PlayerAlias, Venue


def add_venue(write: Write, name: str) -> Venue:
    venue = Venue.objects.create(league=write.league, name=checked_name(name))
    write.log("added", venue, after=snapshot(venue))
    return venue


def checked_name(name: str) -> str:
    name = tidy(name)
    if not name:
        raise Refused("A name can't be blank.")
    if len(name) > NAME_LENGTH:
        raise Refused(f"The name “{name[:30]}…” is longer than {NAME_LENGTH} characters.")
    return name


def add_players(write: Write, players: Sequence[Player]) -> None:
    """Store new players. One without a number gets a provisional one."""
    for player in players:
        player.league = write.league
        player.name = checked_name(player.name)
        player.set_keys()
        player.number = fold_number(player.number)
    claimed = [player.number for player in players if player.number]
    if len(set(claimed)) < len(claimed):
        raise Refused("Two new players have the same number.")
    claim_numbers(write, claimed)
    unnumbered = [player for player in players if not player.number]
    for player, number in zip(unnumbered, provisional_numbers(write, len(unnumbered), set(claimed)), strict=True):
        player.number, player.provisional = number, True
    Player.objects.bulk_create(players, batch_size=1000)
    for player in players:
        write.log("added", player, after={"name": player.name, "number": player.number})
    write.touch_players(player.referred_by_id for player in players)


def claim_numbers(write: Write, numbers: Collection[str], claimant: Player | None = None) -> None:
    """Free real numbers for use. A provisional holder is given another; a real holder is a refusal."""
    wanted = set(numbers)
    problems = [f"The number {n} is longer than {NUMBER_LENGTH} characters." for n in wanted if len(n) > NUMBER_LENGTH]
    holders: list[Player] = []
    for batch in batches(wanted):
        holders += Player.objects.current().filter(league=write.league, number__in=batch)
        aliases = PlayerAlias.objects.filter(league=write.league, number__in=batch).select_related("player")
        aliases.filter(provisional=True).delete()
        problems += [f"The number {a.number} belongs to {a.player}." for a in aliases if a.player != claimant]
    holders = [holder for holder in holders if holder != claimant]
    problems += [f"The number {holder.number} belongs to {holder}." for holder in holders if not holder.provisional]
    if problems:
        raise Refused(*problems)
    for holder, number in zip(holders, provisional_numbers(write, len(holders), wanted), strict=True):
        write.log("renumbered", holder, {"number": holder.number}, {"number": number})
        Player.objects.filter(pk=holder.pk).update(number=number)
    write.touch_players(holder.pk for holder in holders)


def provisional_numbers(write: Write, count: int, avoid: Collection[str] = ()) -> list[str]:
    """The next free numbers. None is given out twice, so an old sheet can't point at a new player."""
    league = write.league
    free: list[str] = []
    while len(free) < count:
        first = league.last_provisional_number + 1
        candidates = [str(number) for number in range(first, first + min(200, count + 10))]
        taken: set[str] = set()
        for numbered in (Player.objects.current(), PlayerAlias.objects.all()):
            taken.update(numbered.filter(league=league, number__in=candidates).values_list("number", flat=True))
        for number in candidates:
            if len(free) < count:
                league.last_provisional_number += 1
                if number not in taken and number not in avoid:
                    free.append(number)
    return free


def save_player(write: Write, player: Player) -> None:
    """Store a new or edited player, and note what that changes. The caller logs an edit."""
    if player.pk is None:
        add_players(write, [player])
        return
    old = Player.objects.get(pk=player.pk)
    if player.referred_by_id == player.pk:
        raise Refused(f"{player} can't be their own referrer.")
    player.name = checked_name(player.name)
    player.anonymised = old.anonymised and player.name == old.name
    player.number = fold_number(player.number)
    if not player.number:
        player.number = old.number if old.provisional else provisional_numbers(write, 1)[0]
        player.provisional = True
    elif player.number != old.number:
        claim_numbers(write, [player.number], player)
        player.provisional = False
    player.save()
    write.touch_players([player.pk, old.referred_by_id])
    if player.guest != old.guest:
        write.regraded.add(player.pk)
