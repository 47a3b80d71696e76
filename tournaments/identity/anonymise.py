"""Removing who a player was, while keeping what they did."""

import re
from collections.abc import Iterable
from itertools import count
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Lower

from league.changes.writing import Write
from league.core.database.bulk import batches
from league.core.names import fold
from league.jobs.built_files import _forget_built_files
from league.mail.outbox import _forget_emails
from league.models import AuditEntry, League, Player, PlayerAlias, PlayerLogin, Venue
from league.roster.finding import players_named
from tournaments.corrections.disputes import _forget_disputes
from tournaments.identity.players import current
from tournaments.imports.apply.records import forget_files
from tournaments.models import PlayerMerge, Promise

# Where else a name can be written down: each model's path to its league, and its columns of free text or JSON.
WRITTEN_IN: dict[str, tuple[str, tuple[str, ...]]] = {
    "league.AuditEntry": ("league", ("subject", "before", "after", "reason")),
    "league.Job": ("league", ("title", "error", "outcome")),
    "league.Suspension": ("player__league", ("reason",)),
    "tournaments.Adjustment": ("league", ("note",)),
    "tournaments.Award": ("league", ("note",)),
    "tournaments.ChangeRequest": ("league", ("reason", "answer", "change")),
    "tournaments.Correction": ("game__league", ("reason",)),
    "tournaments.Dispute": ("league", ("message", "answer")),
    "tournaments.Event": ("league", ("note",)),
    "tournaments.Import": ("league", ("title", "summary", "options", "preview", "journal")),
    "tournaments.PlayerMerge": ("league", ("moved",)),
    "tournaments.PoolEntry": ("league", ("note",)),
    "tournaments.SignUp": ("league", ("referrer",)),
    "tournaments.Post": ("league", ("title", "text")),
    "points.Payment": ("league", ("paid_by",)),
    "points.SeatOverride": ("period__league", ("reason",)),
}
# The labels under which the change log describes a player.
_NAMES, _CONTACTS = ("name", "display name", "alias", "aliases"), ("email", "phone", "birthday")
_REMOVED = "(removed)"


def anonymise(write: Write, player: Player) -> Player:
    """Give the player a name that says nothing, everywhere. They keep their number and all their figures."""
    player = current(write, player)
    records = [player, *Player.objects.filter(merged_into=player)]
    ids = [record.pk for record in records]
    history = list(AuditEntry.objects.filter(subject_type="league.player", subject_id__in=ids))
    names, contacts = _known_as(records, history)
    new_name = player.name if player.anonymised else _free_name(write.league)
    replacements = dict.fromkeys(names, new_name) | dict.fromkeys(contacts, _REMOVED)
    eraser = _Eraser(write.league, ids, replacements)
    spared = _about_namesakes(player, names)
    # A display name can be any word, so it is erased only where the site itself wrote it: in other players' emails.
    chosen = dict.fromkeys(_display_names(records, history), new_name)
    in_emails = _Eraser(write.league, ids, chosen | replacements)

    PlayerMerge.objects.filter(duplicate__in=ids).delete()
    PlayerAlias.objects.filter(player__in=ids).delete()
    PlayerLogin.objects.filter(player__in=ids).delete()
    Promise.objects.filter(player__in=ids).delete()
    _forget_sign_ups(write.league, ids, names, contacts)
    for record in records:
        record.name, record.email, record.phone, record.anonymised = new_name, "", "", True
        record.birthday, record.home_venue = "", None
        record.display_name = ""
        record.save()
    for entry in history:
        entry.subject = new_name
        entry.before, entry.after = _without_details(entry.before), _without_details(entry.after)
        entry.save()
    _forget_disputes(write.league, ids, names, contacts)
    for label, (path, columns) in WRITTEN_IN.items():
        for row in eraser.erase_from(label, path, columns, spared):
            if label == "tournaments.Adjustment":
                # Its note is copied into the score's lines.
                write.touch_players([row.player_id])
    forget_files(write.league, names)
    transaction.on_commit(lambda: _forget_built_files(write.league.pk))
    _forget_emails(write.league, ids, contacts, lambda value: in_emails.erased(value, False))
    _forget_suspension_reasons(player)
    write.touch_players([player.pk])
    write.log("anonymised", player)
    return player


def _known_as(records: list[Player], history: list[AuditEntry]) -> tuple[set[str], set[str]]:
    """Every name and contact detail that the player has or had."""
    names = {record.name for record in records} | {entry.subject for entry in history}
    names.update(PlayerAlias.objects.filter(player__in=records).values_list("name", flat=True))
    contacts = {getattr(record, column) for record in records for column in _CONTACTS}
    contacts.update(PlayerLogin.objects.filter(player__in=records).values_list("new_email", flat=True))
    for facts in (facts for entry in history for facts in (entry.before, entry.after)):
        names.update([facts.get("name", ""), facts.get("alias", ""), *facts.get("aliases", "").split("; ")])
        contacts.update(facts.get(label, "") for label in _CONTACTS)
    names.discard(_REMOVED)
    # A bare number in a note or in the log is far more likely a figure than a name.
    return {n for n in names if any(map(str.isalpha, n)) and n[0] != "#"}, {c for c in contacts if len(c) > 5}


def _display_names(records: list[Player], history: list[AuditEntry]) -> set[str]:
    earlier = {facts.get("display name", "") for entry in history for facts in (entry.before, entry.after)}
    return ({record.display_name for record in records} | earlier) - {"", _REMOVED}


def _forget_sign_ups(league: League, ids: list[int], names: set[str], contacts: set[str]) -> None:
    """Their own, and any with their name and address that still waits for a manager."""
    league.sign_ups.filter(player__in=ids).delete()
    waiting = league.sign_ups.alias(lowered=Lower("email")).filter(player=None, lowered__in=[*map(str.lower, contacts)])
    for row in waiting:
        if fold(row.name) in map(fold, names):
            row.delete()


def _free_name(league: League) -> str:
    first = Player.objects.current().filter(league=league, anonymised=True).count() + 1
    return next(name for name in map("Anonymous {}".format, count(first)) if not players_named(league, name))


def _without_details(facts: dict[str, str]) -> dict[str, str]:
    return {label: _REMOVED if label in _NAMES + _CONTACTS else text for label, text in facts.items()}


def _forget_suspension_reasons(player: Player) -> None:
    player.suspensions.update(reason="")
    # By title too, for a suspension that has since been removed.
    own = Q(subject_id__in=player.suspensions.values("pk")) | Q(subject__startswith=f"{player}: ")
    for entry in AuditEntry.objects.filter(own, league=player.league_id, subject_type="league.suspension"):
        entry.before.pop("reason", None)
        entry.after.pop("reason", None)
        entry.reason = ""
        entry.save()


def _about_namesakes(player: Player, names: Iterable[str]) -> set[tuple[str, int]]:
    """The records in which the name means someone else, who goes by it too."""
    others = {other for name in names for other in players_named(player.league, name)} - {player}
    spared: set[tuple[str, int]] = set()
    for other in others:
        games = other.finishes.exclude(game__finishes__player=player)
        spared.add(("league.player", other.pk))
        spared.update(("tournaments.game", pk) for pk in games.values_list("game", flat=True))
        for rows in (other.awards.all(), other.adjustments.all(), other.suspensions.all()):
            spared.update((rows.model._meta.label_lower, pk) for pk in rows.values_list("pk", flat=True))
    return spared


class _Eraser:
    def __init__(self, league: League, own_ids: list[int], replacements: dict[str, str]) -> None:
        self.league = league
        # Anonymising "Ann" must leave "Ann Lee" and "Queen Ann Inn" alone, so longer names match first and stay.
        longer: set[str] = set()
        for key in set(map(fold, replacements)):
            for rows in (Player.objects.exclude(pk__in=own_ids), Venue.objects.all()):
                longer.update(
                    rows.filter(league=league, key__contains=key).exclude(key=key).values_list("name", flat=True)
                )
        self.replacements = sorted((dict.fromkeys(longer) | replacements).items(), key=lambda pair: -len(pair[0]))
        # One word must match in its own case: a player called Will is not in "will pay".
        choices = (f"((?{'i' if ' ' in old or '@' in old else ''}:{re.escape(old)}))" for old, _ in self.replacements)
        self.pattern = re.compile(rf"(?<!\w)(?:{'|'.join(choices) or '(?!)'})(?!\w)")

    def erase_from(self, label: str, path: str, columns: tuple[str, ...], spared: set[tuple[str, int]]) -> list[Any]:
        """Returns the rows that changed."""
        model = apps.get_model(label)
        rows = model._base_manager.filter(**{path: self.league})
        texts = rows.values_list("pk", *columns).iterator()
        # The log's labels can be names. Elsewhere a key such as `note` is part of a structure, and must stay.
        keys = model is AuditEntry
        changed = []
        for batch in batches([pk for pk, *values in texts if self.erased(values, keys) != values]):
            for row in rows.filter(pk__in=batch):
                about = (row.subject_type, row.subject_id) if model is AuditEntry else (label.lower(), row.pk)
                if about in spared:
                    continue
                for column in columns:
                    value, longest = self.erased(getattr(row, column), keys), model._meta.get_field(column).max_length
                    setattr(row, column, value[:longest] if longest else value)
                row.save(update_fields=columns)
                changed.append(row)
        return changed

    def erased(self, value: Any, keys: bool) -> Any:
        if isinstance(value, str):
            return self.pattern.sub(lambda match: self.replacements[(match.lastindex or 1) - 1][1] or match[0], value)
        if isinstance(value, dict):
            fixed = set() if keys else {key for key in value if key.islower() and key.isidentifier()}
            return {k if k in fixed else self.erased(k, keys): self.erased(item, keys) for k, item in value.items()}
        return [self.erased(item, keys) for item in value] if isinstance(value, list) else value
