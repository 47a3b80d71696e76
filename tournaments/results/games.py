"""Storing games and changing their status. A result gets here through `submitting.submit`, which checks it."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import F

from league.changes.writing import Write
from league.core.database.bulk import batches, insert_rows
from league.core.errors import Refused
from league.core.fixed_point import to_units
from league.models import League, Player, Venue
from league.rules.engine.facts import Bust
from league.rules.versions import rulebook
from tournaments.models import Award, Correction, Event, Finish, Game, Knockout, Wearer
from tournaments.models.corrections import REASON_LENGTH
from tournaments.results.checks.heats import named_area
from tournaments.results.checks.locks import Terms, limits_of, refuse
from tournaments.results.drafts import AwardDraft, GameDraft, Wearing
from tournaments.results.hosting import note_who_entered, note_who_opened
from tournaments.results.loading import FINISH_COLUMNS, GAME_COLUMNS, describe, load_draft, load_drafts

EventKey = tuple[datetime.date, int]


@dataclass(frozen=True)
class GameSave:
    """A new game or, with `game_id`, the new content of a stored one. It ends up finished, or waiting for approval."""

    draft: GameDraft
    game_id: int | None = None
    # The version that the editor started from. None skips the check.
    version: int | None = None
    token: UUID | None = None
    # All the game's awards, and the fingerprint of those that the editor started from. None leaves them alone.
    awards: Sequence[AwardDraft] | None = None
    awards_seen: str | None = None
    # For a final: the last day of the period that it is entered for. None leaves that as it is stored.
    final_period: datetime.date | None = None
    # Why a stored result is being corrected. Players see it.
    reason: str = ""


class GameChange(NamedTuple):
    game_id: int
    # None for a game's first result.
    before: GameDraft | None
    # None where the game was not saved, but voided, restored or removed.
    after: GameDraft | None = None


class Stale(Refused):
    """Someone else changed the record after this editor opened it."""


def set_status(write: Write, game: Game, status: Game.Status, reason: str = "", *, public: bool = False) -> None:
    """Void a game, restore or approve one, or set one running again. Players see the reason only if it is `public`."""
    game.refresh_from_db()
    if game.status == status:
        return
    if status == Game.Status.FINISHED and not game.finishes.exists():
        raise Refused(f"{game} was never finished, so it has no result to restore.")
    refuse(limits_of(write).on_status(game, status))
    approving = (game.status, status) == (Game.Status.WAITING, Game.Status.FINISHED)
    action = {Game.Status.VOID: "voided", Game.Status.RUNNING: "reopened"}.get(status, "restored")
    if {game.status, status} == {Game.Status.VOID, Game.Status.FINISHED}:
        game.corrections.create(date=write.league.today(), cause=action, reason=reason[:REASON_LENGTH] * public)
    action = "approved" if approving else action
    write.log(action, game, {"status": game.status}, {"status": status.value}, reason=reason)
    # Approval leaves the result as it was entered, so that its import can still be undone.
    edited = {} if approving else {"version": F("version") + 1, "by_hand": True, "token": None}
    Game.objects.filter(pk=game.pk).update(status=status, **edited)
    game.refresh_from_db()
    if status != Game.Status.VOID:
        _reinstate(write, [game.event_id])
    write.touch_events([game.event_id])
    write.standings_changed = True
    if rulebook(write.league).places_bounties and game.finishes.exists():
        write.game_changes.append(GameChange(game.pk, load_draft(game)))


def store_wearers(game: Game, wearers: Iterable[Wearing]) -> None:
    game.wearers.all().delete()
    Wearer.objects.bulk_create(Wearer(game=game, bounty=bounty, player_id=player) for bounty, player in wearers)
    if not game.has_wearers:
        game.has_wearers = True
        game.save(update_fields=["has_wearers"])


def open_game(write: Write, draft: GameDraft) -> Game:
    """Store a game that has no result yet, under its event's next free number. It scores nothing until it is saved."""
    event = events_for(write, [(draft.date, draft.venue)])[draft.date, draft.venue]
    game = Game(league=write.league, event_id=event, label=_next_number(event), status=Game.Status.RUNNING)
    game.kind, game.final, game.by_hand = draft.kind, draft.final, True
    game.area = named_area(write.league, draft)
    if limits_of(write).hold_at(draft.venue):
        game.host_entered_on = write.league.today()
    game.save()
    write.log("opened", game)
    note_who_opened(write, game)
    return game


def call_off(write: Write, game: Game) -> None:
    """Void a running game, and free its number for the game that is played instead."""
    write.log("called off", game, {"status": game.status}, {"status": Game.Status.VOID.value})
    if game.finishes.exists() and not write.league.results_need_approval:
        # It was reopened, so players have seen its result.
        game.corrections.create(date=write.league.today(), cause=Correction.Cause.VOIDED, reason="It was called off.")
    earlier = Game.objects.filter(event=game.event_id, label__startswith="called off").count()
    label = f"called off ({game.pk})" if earlier else "called off"
    Game.objects.filter(pk=game.pk).update(status=Game.Status.VOID, label=label, version=F("version") + 1)
    game.refresh_from_db()


def call_on(write: Write, game: Game) -> None:
    """Set a game that was called off running again, under its event's next free number."""
    Game.objects.filter(pk=game.pk).update(label=_next_number(game.event_id))
    set_status(write, game, Game.Status.RUNNING)


def _reinstate(write: Write, event_ids: Iterable[int]) -> None:
    """A game shows that its event took place after all. A cancelled event's note is why it was cancelled."""
    for event in Event.objects.filter(pk__in=event_ids, cancelled=True):
        Event.objects.filter(pk=event.pk).update(cancelled=False, note="")
        write.log("reinstated", event, {"note": event.note} if event.note else None, reason="It has a game.")


def drop_empty_events(write: Write) -> None:
    """After a write: an event that was only there to hold a game or an award goes when the last of them does."""
    for batch in batches(write.events):
        Event.objects.filter(pk__in=batch, time=None, note="", cancelled=False, games=None, awards=None).delete()


def _next_number(event: int) -> str:
    labels = Game.objects.filter(event=event).values_list("label", flat=True)
    return str(max((int(label) for label in labels if label.isdecimal() and len(label) < 9), default=0) + 1)


def events_for(write: Write, keys: Iterable[EventKey]) -> dict[EventKey, int]:
    """The id of each (date, venue)'s event, making those that are new."""
    found: dict[EventKey, int] = {}
    for batch in batches(set(keys)):
        wanted = set(batch)
        known = Event.objects.filter(date__in={n[0] for n in batch}, venue_id__in={n[1] for n in batch})
        found |= {(d, v): pk for d, v, pk in known.values_list("date", "venue_id", "pk") if (d, v) in wanted}
        new = [Event(league=write.league, date=d, venue_id=v) for d, v in sorted(batch) if (d, v) not in found]
        found |= {(event.date, event.venue_id): event.pk for event in Event.objects.bulk_create(new)}
    return found


class GameBatch:
    """What the database holds about some games that are to be saved, looked up once for all of them."""

    def __init__(self, league: League, saves: Sequence[GameSave], names: dict[int, str] | None = None) -> None:
        """The batches of one import share `names`, so that each player is looked up once."""
        self.league, self._book = league, rulebook(league)
        # By `GameDraft.identity`, for the games that a host is saving.
        self.terms: dict[tuple[datetime.date, int, str], Terms] = {}
        games = Game.objects.filter(league=league)
        edited = games.filter(pk__in=[save.game_id for save in saves if save.game_id])
        self.edited, self.before = edited.in_bulk(), load_drafts(edited)
        self.tokens = dict(games.filter(token__in=[s.token for s in saves if s.token]).values_list("token", "pk"))
        drafts = [*(save.draft for save in saves), *self.before.values()]
        self.venues = Venue.objects.filter(league=league).in_bulk({draft.venue for draft in drafts})
        self.names = {} if names is None else names
        players = {finish.player for draft in drafts for finish in draft.finishes}
        players |= {wearing.player for draft in drafts for wearing in draft.wearers or ()}
        for batch in batches(player for player in players if player not in self.names):
            found = Player.objects.current().filter(pk__in=batch).values_list("pk", "name", "league_id")
            self.names.update((pk, name) for pk, name, owner in found if owner == league.pk)
        nearby = Game.objects.filter(event__date__in={draft.date for draft in drafts}, event__venue__in=self.venues)
        rows = nearby.values_list("event__date", "event__venue", "label", "pk", "status")
        # The id and status of the game that holds each `GameDraft.identity`.
        self.labels = {(date, venue, label.casefold()): (pk, status) for date, venue, label, pk, status in rows}

    def name(self, player: int) -> str:
        return self.names.get(player, "someone")

    def title(self, draft: GameDraft) -> str:
        return f"{draft.date} at {self.venues[draft.venue]}, game {draft.label}"

    def final_period(self, save: GameSave, final: str) -> datetime.date | None:
        old = self.edited.get(save.game_id or 0)
        kept = old.final_period if old and old.final == final else None
        return (save.final_period or save.draft.final_period or kept) if final else None

    def store(self, write: Write, saves: Sequence[GameSave], by_hand: bool) -> list[Game]:
        """Their drafts must have been checked."""
        if not saves:
            return []
        events = events_for(write, ((save.draft.date, save.draft.venue) for save in saves))
        edited = [self.edited[save.game_id] for save in saves if save.game_id]
        write.touch_events([*events.values(), *(game.event_id for game in edited)])
        write.standings_changed = True
        _reinstate(write, events.values())

        self._keep_weekdays(saves, events)
        write.finals.update(game.pk for game in edited if game.final)
        games = [self._game(save, events[save.draft.date, save.draft.venue], by_hand) for save in saves]
        for game in edited:
            game.save()
            Award.objects.filter(game=game).update(event_id=game.event_id)
        Knockout.objects.filter(game__in=edited).delete()
        Finish.objects.filter(game__in=edited).delete()
        note_who_entered(write, [game.event_id for game in games if by_hand and game.pk is None])
        Game.objects.bulk_create([game for game in games if game.pk is None])
        write.finals.update(game.pk for game in games if game.final)
        pairs = [(game.pk, save.draft) for game, save in zip(games, saves, strict=True)]
        insert_rows(Finish, ("game_id", *FINISH_COLUMNS), _finish_rows(pairs))
        insert_rows(Knockout, ("game_id", "loser_id", "by_id", "bust", "position", "bounty"), _knockout_rows(pairs))
        for game, save in zip(games, saves, strict=True):
            old = self.before.get(game.pk)
            if save.draft.wearers is not None and save.draft.wearers != (old.wearers if old else None):
                store_wearers(game, save.draft.wearers)
            was = self._describe(old) if old and old.finishes else None
            now, title = self._describe(replace(save.draft, final_period=game.final_period)), self.title(save.draft)
            write.log("changed" if was else "added", game, was, now, title=title, reason=save.reason)
        return games

    def _keep_weekdays(self, saves: Sequence[GameSave], events: dict[EventKey, int]) -> None:
        """A game that is moved off a schedule's event, to a day that has no game yet, still counts for that night."""
        for save in saves:
            old, draft = self.before.get(save.game_id or 0), save.draft
            if old and save.game_id and old.venue == draft.venue and old.date != draft.date:
                left = self.edited[save.game_id].event
                if left.scheduled or left.weekday is not None:
                    weekday = None if left.night_weekday == draft.date.weekday() else left.night_weekday
                    unplanned = Event.objects.filter(pk=events[draft.date, draft.venue], scheduled=False, games=None)
                    Event.objects.filter(pk__in=list(unplanned.values_list("pk", flat=True))).update(weekday=weekday)

    def _game(self, save: GameSave, event_id: int, by_hand: bool) -> Game:
        game = self.edited[save.game_id] if save.game_id else Game(league=self.league, version=0)
        game.period, game.final_period = None, self.final_period(save, save.draft.final)
        game.scores_as_kind = bool(save.draft.final and self._book.kind_of_final(save.draft.date, save.draft.final))
        try:
            game.area = named_area(self.league, save.draft)
        except Refused as refusal:
            raise Refused(f"{self.title(save.draft)}: heat: {refusal}") from None
        for name in GAME_COLUMNS:
            setattr(game, name, getattr(save.draft, name))
        terms = self.terms.get(save.draft.identity, Terms())
        if not (save.game_id and self.before[save.game_id].finishes):
            game.host_entered_on = self.league.today() if terms.starts_days else None
        game.status = Game.Status.WAITING if terms.waits else Game.Status.FINISHED
        game.event_id, game.version = event_id, game.version + 1
        game.by_hand, game.token = by_hand, save.token
        return game

    def _describe(self, draft: GameDraft) -> dict[str, str]:
        return describe(draft, self.venues[draft.venue].name, self.name)


def _finish_rows(games: list[tuple[int, GameDraft]]) -> Iterator[tuple[Any, ...]]:
    for pk, draft in games:
        for f in draft.finishes:
            spent = None if f.spent is None else to_units(f.spent)
            points = None if f.points is None else to_units(f.points)
            prize, adjustment = to_units(f.prize) if f.prize else 0, to_units(f.adjustment) if f.adjustment else 0
            counts = f.knockouts, f.bounty_worn, f.bounties, f.rebuys, f.addons
            yield pk, f.player, f.place, f.disqualified, f.guest, *counts, spent, prize, adjustment, points


def _knockout_rows(games: list[tuple[int, GameDraft]]) -> Iterator[tuple[Any, ...]]:
    for pk, draft in games:
        for finish in draft.finishes:
            if finish.eliminated_by or finish.earlier_busts:
                for number, bust in enumerate((Bust(finish.eliminated_by), *finish.earlier_busts)):
                    for position, by in enumerate(bust.by):
                        yield pk, finish.player, by, number, position, bust.bounty
