"""Importing players."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from league.changes.writing import Write, snapshot
from league.core.bulk import batches
from league.core.names import fold, fold_number
from league.models import Player, Suspension
from tournaments.imports.columns import PLAYERS
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import BAD, Parser, Table, Values
from tournaments.imports.parsing.values import (
    BadValue,
    quoted,
    read_flag,
    read_league_number,
    read_list,
    read_name,
    read_optional,
)
from tournaments.imports.plans.base import CHANGED, NEW, SAME, Ids, Plan, Progress
from tournaments.imports.plans.create_players import edit
from tournaments.imports.plans.journal import Journal

_FIELDS = {"guest": "guest", "referred_by": "referred_by_id", "email": "email", "phone": "phone"}
Span = tuple[datetime.date, datetime.date | None]


def _read_email(text: str) -> str | None:
    try:
        if read_optional(text):
            validate_email(text if len(text) <= 254 else "")
    except ValidationError:
        raise BadValue(f"{quoted(text)} is not an email address") from None
    return read_optional(text)


def _read_phone(text: str) -> str | None:
    if len(text) > 40:
        raise BadValue(f"{quoted(text)} is longer than 40 characters")
    return read_optional(text)


class PlayersPlan(Plan):
    what, noun, form = "players", "player", PLAYERS

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.written: list[tuple[int, Values, Reading, int]] = []
        self.edits: dict[int, dict[str, Any]] = defaultdict(dict)
        # Each with its reason.
        self.suspensions: dict[int, dict[Span, str]] = defaultdict(dict)

    def read(self, reading: Reading) -> None:
        table = Table(reading, PLAYERS)
        if not (table.sound and table.require(*PLAYERS.keys)):
            return
        parsers: dict[str, Parser] = {
            "aliases": read_list,
            "guest": read_flag,
            "referred_by": lambda text: read_optional(read_name(text)),
            **dict.fromkeys(
                ("suspended_from", "suspended_until"), lambda text: read_optional(text) and table.date(text)
            ),
            "suspension_reason": str,
            "email": _read_email,
            "phone": _read_phone,
        }
        for row, values in table.records(parsers):
            if (mention := self.players.mention_in(values, reading, row)) is not None:
                self.written.append((mention, values, reading, row))

    def check(self, score: bool, progress: Progress) -> None:
        players = self.players
        players.settle(may_rename=True)
        rows = [
            (players.settled(mention, reading, row), values, reading, row)
            for mention, values, reading, row in self.written
        ]
        # Aliases first, so that a referrer may be named by one.
        for step in (self._note_aliases, self._note_fields, self._note_suspension):
            for pk, values, reading, row in rows:
                step(pk, {column: value for column, value in values.items() if value is not BAD}, reading, row)
        aliases = defaultdict(list)
        for pk, name, number in players.aliases:
            aliases[pk].append(f"alias: {name or '#' + number}")
        for batch in batches(dict.fromkeys(pk for pk, *_ in rows)):
            stored = Player.objects.prefetch_related("suspensions").in_bulk([pk for pk in batch if pk > 0])
            for pk in batch:
                details = [*self._compare(pk, stored.get(pk)), *aliases[pk]]
                self.note(players.name(pk), NEW if pk < 0 else CHANGED if details else SAME, *details)

    def _note_aliases(self, pk: int, values: Values, reading: Reading, row: int) -> None:
        players = self.players
        for alias in values.get("aliases", ()):
            if alias.startswith("#") and len(alias) <= 20 and read_league_number(alias):
                holder = players.by_number.get(number := fold_number(alias))
                if holder is None:
                    players.by_number[number] = pk
                    players.aliases.append((pk, "", number))
                elif holder != pk:
                    reading.problem(
                        f"the number {number} is {players.name(holder)}'s", row, "aliases", players.name(pk)
                    )
                continue
            holders = players.by_key.get(fold(alias), ())
            if holders and pk not in holders:
                message = f"{quoted(alias)} also names {players.name(holders[0])}, so sheets will need a number for it"
                reading.warn(message, row, "aliases", players.name(pk))
            players.add_alias(pk, alias)

    def _note_fields(self, pk: int, values: Values, reading: Reading, row: int) -> None:
        for column in _FIELDS.keys() & values.keys():
            try:
                value = self.players.among(values[column]) if column == "referred_by" else values[column]
                if column == "referred_by" and value == pk:
                    raise BadValue("a player can't be their own referrer")
                if self.edits[pk].setdefault(_FIELDS[column], value) != value:
                    raise BadValue("an earlier row for this player says otherwise")
            except BadValue as error:
                reading.problem(str(error), row, column, self.players.name(pk))

    def _note_suspension(self, pk: int, values: Values, reading: Reading, row: int) -> None:
        start, end = values.get("suspended_from"), values.get("suspended_until")
        if end and (not start or end < start):
            message = "the last day is before the first" if start else "a suspension needs its first day too"
            reading.problem(message, row, "suspended_until", self.players.name(pk))
        elif start:
            self.suspensions[pk][start, end] = values.get("suspension_reason", "")

    def _compare(self, pk: int, stored: Player | None) -> Iterator[str]:
        """Drop what is stored already, and describe the rest."""
        old = stored or Player()
        self.edits[pk] = {name: value for name, value in sorted(self.edits[pk].items()) if getattr(old, name) != value}
        for suspension in stored.suspensions.all() if stored else ():
            self.suspensions[pk].pop((suspension.start, suspension.end), None)
        if pk in self.players.renamed:
            yield f"name: was {old.name}"
        if pk in self.players.numbered or (pk < 0 and self.players.people[pk].number):
            yield f"number: {self.players.people[pk].number}"
        for name, value in self.edits[pk].items():
            if name == "referred_by_id":
                yield f"referred by: {self.players.name(value)}"
            else:
                yield f"{name}: {'yes' if value is True else value or 'no'}"
        for start, end in self.suspensions[pk]:
            yield f"suspended from {start} to {end}" if end else f"banned from {start}"

    def steps(self) -> Iterator[object]:
        yield from (step for step in (*self.edits.items(), *self.suspensions.items()) if step[1])

    def apply(self, write: Write, ids: Ids, journal: Journal, progress: Progress) -> None:
        for batch in batches(pk for pk, fields in self.edits.items() if fields):
            stored = Player.objects.in_bulk(map(ids.player, batch))
            for pk in batch:
                fields = self.edits[pk]
                if "referred_by_id" in fields:
                    fields["referred_by_id"] = ids.player(fields["referred_by_id"])
                edit(write, stored[ids.player(pk)], fields, journal)
        for pk, spans in self.suspensions.items():
            for (start, end), reason in spans.items():
                made = Suspension.objects.create(
                    player_id=ids.player(pk), start=start, end=end, reason=reason, given_by=write.user
                )
                write.log("added", made, after=snapshot(made))
                write.standings_changed = True
                journal.add(Suspension, [made.pk])
