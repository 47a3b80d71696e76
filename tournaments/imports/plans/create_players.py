"""Storing the players, venues, numbers and aliases that a plan brings."""

from typing import Any

from league.changes.writing import Write, snapshot
from league.core.database.bulk import batches
from league.models import Host, Player, PlayerAlias, Venue, VenueAlias
from league.roster.saving import add_players, add_venue, claim_numbers, save_player
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.plans.base import Ids, Plan
from tournaments.imports.plans.journal import Journal


def create_players(write: Write, plan: Plan, journal: Journal) -> Ids:
    people = plan.players
    ids = Ids(venues={pk: add_venue(write, name).pk for pk, name in plan.venues.new.items()})
    journal.add(Venue, ids.venues.values())
    _give_numbers(write, people, journal)
    for pk, name in people.renamed.items():
        edit(write, Player.objects.get(pk=pk), {"name": name}, journal)
    # Before the new players, so that none of them is given a provisional number that is about to be an alias.
    _add_aliases(write, [alias for alias in people.aliases if alias[0] > 0], ids, journal)
    new = [Player(name=people.name(pk), number=people.people[pk].number) for pk in people.new]
    add_players(write, new)
    ids.players = {pk: player.pk for pk, player in zip(people.new, new, strict=True)}
    journal.add(Player, ids.players.values())
    _add_aliases(write, [alias for alias in people.aliases if alias[0] < 0], ids, journal)
    for pk, name in plan.venues.aliases:
        alias = VenueAlias.objects.create(league=write.league, venue_id=ids.venue(pk), name=name)
        write.log("changed", alias.venue, after={"alias": name})
        journal.add(VenueAlias, [alias.pk])
    write.standings_changed |= bool(ids.venues)
    return ids


def edit(write: Write, record: Player | Venue | Host, fields: dict[str, Any], journal: Journal | None = None) -> None:
    before, old = snapshot(record), {name: getattr(record, name) for name in fields}
    for name, value in fields.items():
        setattr(record, name, value)
    if isinstance(record, Player):
        save_player(write, record)
    else:
        record.save()
        write.standings_changed = True
    write.log("changed", record, before, snapshot(record))
    if journal:
        journal.change(type(record), record.pk, old, fields)


def _give_numbers(write: Write, people: PlayerDirectory, journal: Journal) -> None:
    """Real numbers go to their players, and provisional holders make way."""
    numbered = {pk: number for pk, number in people.numbered.items() if pk > 0}
    wanted = {*numbered.values(), *(people.people[pk].number for pk in people.new), *(a[2] for a in people.aliases)} - {
        ""
    }
    provisional = Player.objects.current().filter(league=write.league, provisional=True)
    before: dict[int, str] = {}
    for ids in batches(numbered):
        before.update(provisional.filter(pk__in=ids).values_list("pk", "number"))
    for numbers in batches(wanted):
        before.update(provisional.filter(number__in=numbers).values_list("pk", "number"))
    claim_numbers(write, wanted - {number for pk, number in numbered.items() if before[pk] == number})
    for batch in batches(before):
        for player in Player.objects.filter(pk__in=batch):
            if player.pk in numbered:
                player.number, player.provisional = numbered[player.pk], False
                player.save(update_fields=["number", "provisional"])
                write.log(
                    "renumbered", player, {"number": f"{before[player.pk]} (provisional)"}, {"number": player.number}
                )
            was = {"number": before[player.pk], "provisional": True}
            journal.change(Player, player.pk, was, {"number": player.number, "provisional": player.provisional})
    write.touch_players(numbered)


def _add_aliases(write: Write, planned: list[tuple[int, str, str]], ids: Ids, journal: Journal) -> None:
    claim_numbers(write, [number for *_, number in planned if number])
    for batch in batches(planned):
        owners = Player.objects.in_bulk([ids.player(pk) for pk, *_ in batch])
        aliases = [
            PlayerAlias(league=write.league, player=owners[ids.player(pk)], name=name, number=number)
            for pk, name, number in batch
        ]
        for alias in aliases:
            alias.set_keys()
            write.log("changed", alias.player, after={"alias": str(alias)})
        journal.add(PlayerAlias, (alias.pk for alias in PlayerAlias.objects.bulk_create(aliases)))
        write.touch_players(owners)
