"""Taking a whole import back."""

import datetime
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from django.db import models

from league.changes.writing import Write, snapshot, writing
from league.core.database.bulk import batches
from league.core.errors import Refused
from league.models import AuditEntry, Host, Player, PlayerAlias, Region, Suspension, User, Venue, VenueAlias
from league.roster.finding import player_names, player_numbered
from league.roster.saving import provisional_numbers
from league.rules.versions import rulebook
from tournaments.imports.parsing.findings import Messages
from tournaments.imports.plans.adjustments import Key, figures_of, set_adjustment
from tournaments.imports.plans.base import Progress
from tournaments.imports.plans.create_players import edit
from tournaments.imports.plans.journal import Journal, game_digest, unpack_game
from tournaments.imports.plans.planning import no_progress
from tournaments.imports.plans.pool_entries import journalled_entry, set_amount
from tournaments.imports.plans.venue_setup.records import undo_venue_records
from tournaments.models import Adjustment, Award, ColumnChoice, Event, Game, Import, Wearer
from tournaments.results.awards import load_awards, save_awards
from tournaments.results.checks.locks import limits_of, refuse
from tournaments.results.drafts import AwardDraft, GameDraft
from tournaments.results.games import GameChange, GameSave
from tournaments.results.loading import describe, load_drafts
from tournaments.results.submitting import save_games

_EDITED: dict[str, Any] = {"league.player": Player, "league.venue": Venue, "league.host": Host}
_MOST_NAMED = 10


def undo_import(
    record: Import, user: User | None = None, venue_ids: frozenset[int] | None = None, progress: Progress = no_progress
) -> list[str]:
    """Put back what the import changed and remove what it added. Returns warnings.

    It is refused if that would lose a later change. A new player or venue that has since been used is kept.
    """
    with writing(record.league, user) as write:
        record.refresh_from_db(fields=["state", "journal"])
        if record.state != Import.State.APPLIED:
            raise Refused("This import has already been undone, or was never applied.")
        journal = Journal(**record.journal)
        problems = Messages()
        for check in (_changed_games, _changed_awards, _changed_adjustments, _changed_pool_entries, _moved_venues):
            for problem in check(record, journal, venue_ids):
                problems.add(problem)
        if problems:
            raise Refused(*problems.all())
        save_awards(write, (_award(entry, entry[6]) for entry in journal.awards))
        for entry in journal.adjustments:
            set_adjustment(write, _key(entry), entry[4])
        for entry in journal.pool_entries:
            set_amount(write, journalled_entry(record.league, entry), Decimal(entry[4]))
        _restore_games(write, journal)
        _remove_games(write, journal.ids(Game), progress)
        undo_venue_records(write, journal)
        _undo_roster(write, journal)
        record.state, record.journal = Import.State.UNDONE, {"restored_games": journal.restored_games}
        record.save(update_fields=["state", "journal"])
        write.log("undid", record, before={"result": record.summary})
    return write.warnings


def _changed_games(record: Import, journal: Journal, venue_ids: frozenset[int] | None) -> Iterator[str]:
    left_at = dict.fromkeys(journal.ids(Game), 1) | {pk: version + 1 for pk, version, *_ in journal.replaced_games}
    # For a journal without digests: a game that a later import replaced is as it was, once that one is undone.
    undone = Import.objects.filter(league=record.league, state=Import.State.UNDONE).values_list("journal", flat=True)
    was = {(pk, now): before for later in undone for pk, now, before in later.get("restored_games", ())}
    for batch in batches(left_at):
        games = list(Game.objects.filter(pk__in=batch).select_related("event__venue"))
        touched = [game.pk for game in games if game.version != left_at[game.pk]]
        drafts = load_drafts(Game.objects.confirmed().filter(pk__in=touched))
        for game in games:
            version = game.version
            while version > left_at[game.pk] and (game.pk, version) in was:
                version = was[game.pk, version]
            put_back = game.pk in drafts and _is_as_left(record, journal, game, drafts[game.pk])
            if version != left_at[game.pk] and not put_back:
                yield f"{game} has been changed since, by hand, by a merge or by a later import. Take that back first."
            elif venue_ids is not None and game.event.venue_id not in venue_ids:
                yield f"{game} is not at one of your venues."
    for batch in batches(journal.ids(Game)):
        for game in Game.objects.filter(pk__in=batch, awards__isnull=False).distinct():
            yield f"{game} has been given awards since. Remove them, or undo their import, first."


def _is_as_left(record: Import, journal: Journal, game: Game, draft: GameDraft) -> bool:
    if journal.digests:
        return game_digest(draft) == journal.digests[str(game.pk)]
    # The change log has the game as it was imported, though by name, so that a rename counts as a change.
    log = AuditEntry.objects.filter(league=record.league).order_by("-pk")
    end = log.filter(subject_type=record._meta.label_lower, subject_id=record.pk).values("pk")[:1]
    entry = log.filter(subject_type=game._meta.label_lower, subject_id=game.pk, pk__lt=end).first()
    names = player_names(finish.player for finish in draft.finishes)
    return entry is not None and entry.after == describe(draft, game.event.venue.name, names.__getitem__)


def _award(entry: list[Any], state: list[Any]) -> AwardDraft:
    date, venue, player, award, game, hand = entry[:6]
    return AwardDraft(datetime.date.fromisoformat(date), venue, player, award, game, state[0], hand, state[1])


def _changed_awards(record: Import, journal: Journal, venue_ids: frozenset[int] | None) -> Iterator[str]:
    for batch in batches(_award(entry, entry[7]) for entry in journal.awards):
        nearby = Award.objects.filter(player__in={a.player for a in batch}, event__date__in={a.date for a in batch})
        counts = {award.identity: award.count for award in load_awards(nearby).values()}
        for award in batch:
            if counts.get(award.identity, 0) != award.count:
                yield f"A {award.award} award of {award.date} has been changed since."
            elif venue_ids is not None and award.venue not in venue_ids:
                yield f"A {award.award} award of {award.date} is not at one of your venues."


def _key(entry: list[Any]) -> Key:
    return Key(datetime.date.fromisoformat(entry[0]), *entry[1:4])


def _changed_adjustments(record: Import, journal: Journal, venue_ids: frozenset[int] | None) -> Iterator[str]:
    for entry in journal.adjustments:
        key = _key(entry)
        gone = not Player.objects.current().filter(pk=key.player_id).exists() or (
            key.venue_id and not Venue.objects.filter(pk=key.venue_id).exists()
        )
        if gone or figures_of(Adjustment.objects.filter(**key._asdict()).first()) != entry[5]:
            yield f"The adjustment “{key.note}” of {key.date} has been changed since."


def _changed_pool_entries(record: Import, journal: Journal, venue_ids: frozenset[int] | None) -> Iterator[str]:
    for line in journal.pool_entries:
        entry = journalled_entry(record.league, line)
        places = ((Venue, entry.venue_id), (Region, entry.region_id))
        gone = any(pk and not model.objects.filter(pk=pk).exists() for model, pk in places)
        if gone or entry.amount != Decimal(line[5]):
            yield f"The entry “{entry.note}” of {entry.date} has been changed since."


def _moved_venues(record: Import, journal: Journal, venue_ids: frozenset[int] | None) -> Iterator[str]:
    for venue in Venue.objects.filter(pk__in=journal.venues_set_up) if venue_ids is not None else ():
        if venue.pk not in (venue_ids or ()):
            yield f"{venue} is no longer one of your venues."


def _restore_games(write: Write, journal: Journal) -> None:
    # Saving leaves a final's period alone unless it is given one. An older import could not have changed it.
    for batch in batches(
        pk for pk, *_, packed in journal.replaced_games if packed["final"] and "final_period" in packed
    ):
        Game.objects.filter(pk__in=batch).update(final_period=None)
    save_games(write, (GameSave(unpack_game(packed), pk) for pk, *_, packed in journal.replaced_games))
    for pk, version, status, by_hand, _ in journal.replaced_games:
        game = Game.objects.filter(pk=pk)
        game.update(status=status, by_hand=by_hand)
        journal.restored_games.append([pk, game.get().version, version])


def _remove_games(write: Write, ids: list[int], progress: Progress) -> None:
    names = dict(Player.objects.filter(league=write.league).values_list("pk", "name")) if ids else {}
    for count, batch in enumerate(batches(ids, 300)):
        progress(count * 300, len(ids))
        games = Game.objects.filter(pk__in=batch)
        drafts = load_drafts(games)
        for game in games.select_related("event__venue"):
            refuse(limits_of(write).on_game(game))
            write.log("removed", game, describe(drafts[game.pk], game.event.venue.name, names.__getitem__))
            write.touch_events([game.event_id])
            write.touch_players(finish.player for finish in drafts[game.pk].finishes)
        if rulebook(write.league).places_bounties:
            write.game_changes += [GameChange(pk, draft) for pk, draft in drafts.items()]
        games.delete()
        write.standings_changed = True


def _undo_roster(write: Write, journal: Journal) -> None:
    owned: tuple[Any, ...] = (Suspension, PlayerAlias, VenueAlias)
    for model in owned:
        for batch in batches(journal.ids(model)):
            for record in model.objects.filter(pk__in=batch):
                write.log("removed", record, snapshot(record))
                write.touch_players([getattr(record, "player_id", None)])
                write.standings_changed = True
                record.delete()
    numbers = []
    for label, pk, before, after in reversed(journal.changed):
        record = _EDITED[label].objects.filter(pk=pk).first()
        if record is None or getattr(record, "merged_into_id", None):
            continue
        if any(getattr(record, name) != value for name, value in after.items()) or _refers_to_nothing(before):
            write.warnings.append(f"{record} has been changed since, and is left as it is.")
        elif before.keys() & {"number", "provisional"}:
            numbers.append((record, before.get("number", record.number)))
        else:
            edit(write, record, before)
    # The scores go first, while the events and players that they belong to are still there.
    write.settle()
    _remove_unused(write, Event, journal.ids(Event))
    _remove_unused(write, Host, journal.ids(Host))
    if sum(_remove_unused(write, model, journal.ids(model)) for model in (Player, Venue, Region)):
        # A cached board learns of changed players from their rows, and these have none any more.
        write.rules_changed()
    _restore_numbers(write, numbers)


def _refers_to_nothing(fields: dict[str, Any]) -> bool:
    targets = (
        ("referred_by_id", Player.objects.current()),
        ("region_id", Region.objects.all()),
        ("home_venue_id", Venue.objects.all()),
    )
    return any(fields.get(name) and not rows.filter(pk=fields[name]).exists() for name, rows in targets)


def _restore_numbers(write: Write, numbers: list[tuple[Player, str]]) -> None:
    """Each was provisional. Two players may have swapped, so all are freed first."""
    for player, _ in numbers:
        Player.objects.filter(pk=player.pk).update(number=f"~{player.pk}")
    for player, number in numbers:
        free = provisional_numbers(write, 1)[0] if player_numbered(write.league, number) else number
        Player.objects.filter(pk=player.pk).update(number=free, provisional=True)
        write.log("renumbered", player, {"number": player.number}, {"number": free})
        write.touch_players([player.pk])


def _remove_unused(write: Write, model: Any, ids: list[int]) -> int:
    """Remove the records that nothing else has come to depend on, and say how many that was."""
    links: list[Any] = [
        link
        for link in model._meta.get_fields(include_hidden=True)
        if isinstance(link, models.ManyToOneRel) and link.related_model not in (ColumnChoice, Wearer)
        if link.on_delete is not models.DO_NOTHING
    ]
    removed, kept = 0, []
    for batch in batches(ids):
        used: set[int] = set()
        for link in links:
            users = link.related_model._base_manager.filter(**{f"{link.field.name}__in": batch})
            used.update(users.values_list(link.field.attname, flat=True).distinct())
        records = list(model.objects.filter(pk__in=batch))
        used.update(r.pk for r in records if getattr(r, "merged_into_id", None) or getattr(r, "note", ""))
        kept += [record for record in records if record.pk in used and model is not Event]
        unused = [record for record in records if record.pk not in used]
        for record in unused if model is not Event else ():
            write.log("removed", record, {"name": str(record)})
        removed += model.objects.filter(pk__in=[record.pk for record in unused]).delete()[0]
    if kept:
        more = f" and {len(kept) - _MOST_NAMED} more" if len(kept) > _MOST_NAMED else ""
        write.warnings.append(f"Kept, as they have been used since: {'; '.join(map(str, kept[:_MOST_NAMED]))}{more}.")
    return removed
