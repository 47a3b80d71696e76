"""Importing and exporting players."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet
from import_export.fields import Field

from league.changes.writing import Write, snapshot
from league.core.database.bulk import batches
from league.core.names import fold, fold_number
from league.models import League, Player, PlayerAlias, Suspension
from league.roster.standing_facts import standing_awards, wearable_bounties
from league.rules.versions import rulebook
from tournaments.imports.columns import PLAYERS
from tournaments.imports.parsing.birthdays import read_birthday, written_birthday
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.values import (
    BadValue,
    quoted,
    read_email,
    read_flag,
    read_league_number,
    read_list,
    read_name,
    read_optional,
)
from tournaments.imports.plans.base import Ids
from tournaments.imports.plans.create_players import edit
from tournaments.imports.plans.journal import Journal
from tournaments.imports.plans.resources import CellWidget, Row, RowResource, RowsPlan, short_text, text_field
from tournaments.results.checks.whole_game import match_key, unknown_key
from tournaments.results.exports import Roster

_DAY = CellWidget(lambda table, cell: read_optional(cell) and table.date(cell))


def _read_optional_name(text: str) -> str | None:
    return read_optional(read_name(text))


def _read_keys(cells: Iterable[str], what: str, names: Mapping[str, str]) -> str | None:
    """As a player's standing facts hold them."""
    keys = {match_key(cell, names) for cell in cells if read_optional(cell)}
    if unknown := sorted(keys - names.keys()):
        raise BadValue(unknown_key(what, unknown[0], names))
    return "/".join(sorted(keys)) or None


def _listed(cell: str, names: Mapping[str, str]) -> list[str]:
    """Split at semicolons, and at the commas that are not part of a name."""
    parts = read_list(cell) or ()
    return [one.strip() for part in parts for one in ([part] if match_key(part, names) in names else part.split(","))]


class PlayerResource(RowResource):
    player = text_field("pk", read_name, dehydrate_method=attrgetter("name"))
    number = text_field("number", read_league_number, readonly=True)
    aliases = text_field("other_names", read_list, readonly=True)
    guest = text_field("guest", read_flag, dehydrate_method=lambda player: "yes" if player.guest else "no")
    referred_by = text_field("referred_by_id", _read_optional_name, dehydrate_method=attrgetter("referrer"))
    suspended_from = Field("suspension__start", widget=_DAY, readonly=True)
    suspended_until = Field("suspension__end", widget=_DAY, readonly=True)
    suspension_reason = Field()
    email = text_field("email", read_email)
    phone = text_field("phone", short_text(40))
    birthday = Field("birthday", dehydrate_method=lambda player: written_birthday(player.birthday))
    home_venue = text_field("home_venue_id", _read_optional_name, dehydrate_method=attrgetter("home"))
    wears_bounty = Field("wears_bounty", dehydrate_method=attrgetter("bounty"))
    standing_awards = Field("standing_awards", dehydrate_method=attrgetter("award_list"))

    class Meta:
        model, import_id_fields = Player, ("player",)

    def __init__(self, league: League) -> None:
        super().__init__(league)
        today = league.today()
        self.fields["birthday"].widget = CellWidget(lambda table, cell: read_birthday(cell, table.reading.dates, today))
        rules = rulebook(league).on()
        self._bounties, self._awards = wearable_bounties(rules), standing_awards(rules)
        self.fields["wears_bounty"].widget = CellWidget(
            lambda table, cell: _read_keys([cell], "bounty", self._bounties)
        )
        self.fields["standing_awards"].widget = CellWidget(
            lambda table, cell: _read_keys(_listed(cell, self._awards), "standing award", self._awards)
        )
        self._aliases: dict[int, list[str]] = defaultdict(list)
        # By player, each suspension's first and last days, with its reason.
        self._suspensions: dict[int, dict[tuple[datetime.date, datetime.date | None], str]] = defaultdict(dict)

    def get_queryset(self) -> QuerySet[Any]:
        return Player.objects.current().filter(league=self.league)

    def identify(self, row: Row, fill_down: FillDown) -> bool:
        if (name := row.pop("home_venue", "")) and (pk := row.reading.venue_id(name, row.number)):
            row["home_venue"] = pk
        return super().identify(row, fill_down)

    def combine(self, rows: list[Row]) -> list[Row]:
        # Aliases first, so that a referrer may be named by one.
        for step in (self._take_aliases, self._find_referrer, self._take_suspension):
            for row in rows:
                step(row)
        for pk, name, number in self.plan.players.aliases:
            self._aliases[pk].append(name or f"#{number}")
        for pk, start, end in Suspension.objects.in_league(self.league).values_list("player", "start", "end"):
            self._suspensions[pk].pop((start, end), None)
        return super().combine(rows)

    def _take_aliases(self, row: Row) -> None:
        players, pk = self.plan.players, row["player"]
        for alias in row.get("aliases", ()):
            if alias.startswith("#") and len(alias) <= 20 and read_league_number(alias):
                holder = players.by_number.get(number := fold_number(alias))
                if holder is None:
                    players.by_number[number] = pk
                    players.aliases.append((pk, "", number))
                elif holder != pk:
                    row.problem(f"the number {number} is {players.name(holder)}'s", "aliases")
                continue
            holders = players.by_key.get(fold(alias), ())
            if holders and pk not in holders:
                message = f"{quoted(alias)} also names {players.name(holders[0])}, so sheets will need a number for it"
                row.reading.warn(message, row.number, "aliases", row.name)
            players.add_alias(pk, alias)

    def _find_referrer(self, row: Row) -> None:
        try:
            if name := row.pop("referred_by", ""):
                if (referrer := self.plan.players.among(name)) == row["player"]:
                    raise BadValue("a player can't be their own referrer")
                row["referred_by"] = referrer
        except BadValue as error:
            row.problem(str(error), "referred_by")

    def _take_suspension(self, row: Row) -> None:
        start, end = row.get("suspended_from"), row.get("suspended_until")
        if end and (not start or end < start):
            message = "the last day is before the first" if start else "a suspension needs its first day too"
            row.problem(message, "suspended_until")
        elif start:
            self._suspensions[row["player"]][start, end] = row.get("suspension_reason", "")

    def describe(self, instance: Any) -> Iterator[str]:
        players, pk = self.plan.players, instance.pk
        yield players.name(pk)
        if pk in players.renamed:
            yield f"name: was {instance.name}"
        if pk in players.numbered or (pk < 0 and players.people[pk].number):
            yield f"number: {players.people[pk].number}"
        for name, (_, value) in sorted(instance.changes.items()):
            if name == "referred_by_id":
                yield f"referred by: {players.name(value)}"
            elif name == "home_venue_id":
                yield f"home venue: {self.plan.venues.names[value]}"
            else:
                yield f"{name}: {'yes' if value is True else value or 'no'}"
        for start, end in self._suspensions[pk]:
            yield f"suspended from {start} to {end}" if end else f"banned from {start}"
        yield from (f"alias: {alias}" for alias in self._aliases[pk])

    def store(self, write: Write, ids: Ids, journal: Journal) -> None:
        for batch in batches(each for each in self.queued if each.changes):
            players = Player.objects.in_bulk(ids.player(each.pk) for each in batch)
            for each in batch:
                each.referred_by_id = each.referred_by_id and ids.player(each.referred_by_id)
                each.home_venue_id = each.home_venue_id and ids.venue(each.home_venue_id)
                edit(write, players[ids.player(each.pk)], {name: getattr(each, name) for name in each.changes}, journal)
        new = (
            Suspension(player_id=ids.player(pk), start=start, end=end, reason=reason, given_by=write.user)
            for pk, own in self._suspensions.items()
            for (start, end), reason in own.items()
        )
        for made in Suspension.objects.bulk_create(new):
            write.log("added", made, after=snapshot(made))
            write.standings_changed = True
            journal.add(Suspension, [made.pk])

    def get_export_order(self) -> list[str]:
        return [name for name in self.fields if name != "suspension_reason"]

    def iter_queryset(self, queryset: Any) -> Iterator[Any]:
        """A player has one row for each suspension, and at least one."""
        aliases: dict[int, list[str]] = defaultdict(list)
        suspensions: dict[int, list[Any]] = defaultdict(list)
        for alias in PlayerAlias.objects.filter(league=self.league).order_by("pk"):
            aliases[alias.player_id] += filter(None, [alias.name, alias.number and f"#{alias.number}"])
        for suspension in Suspension.objects.in_league(self.league).order_by("start", "pk"):
            suspensions[suspension.player_id].append(suspension)
        roster, venues = Roster(self.league), dict(self.league.venue_set.values_list("pk", "name"))
        for player in queryset.order_by("key", "pk").iterator():
            player.other_names = "; ".join(aliases[player.pk])
            player.referrer = player.referred_by_id and roster.mention(player.referred_by_id)
            # Without what the rules no longer have, which an import would refuse.
            player.bounty = player.wears_bounty if player.wears_bounty in self._bounties else ""
            player.award_list = "; ".join(key for key in player.standing_award_keys if key in self._awards)
            player.home = venues.get(player.home_venue_id)
            for suspension in suspensions[player.pk] or [None]:
                player.suspension = suspension
                yield player


class PlayersPlan(RowsPlan):
    what, noun, form, resource_class = "players", "player", PLAYERS, PlayerResource
