"""Storing games. The admin, the importer, the host's screen and the commands all come through here."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import F

from league.changes.writing import Write
from league.core.bulk import batches, insert_rows
from league.core.errors import Refused
from league.core.fixed_point import to_units
from league.models import Player, Venue
from league.rules.vocabulary import vocabulary
from tournaments.models import Award, Event, Finish, Game, Knockout
from tournaments.results.checks import check_game
from tournaments.results.drafts import Bust, GameDraft
from tournaments.results.loading import FINISH_COLUMNS, describe, load_drafts

Night = tuple[datetime.date, int]
_GAMES_PER_BATCH = 300


@dataclass(frozen=True)
class GameSave:
    """A new game or, with `game_id`, the new content of a stored one. Either way it ends up finished."""

    draft: GameDraft
    game_id: int | None = None
    # The version that the editor started from. None skips the check.
    version: int | None = None
    token: UUID | None = None


class Stale(Refused):
    """Someone else changed the record after this editor opened it."""


def save_game(write: Write, save: GameSave, *, by_hand: bool = True) -> Game:
    """Store one game. A save whose token is already stored changes nothing and returns that game."""
    if save.token and (repeated := Game.objects.filter(league=write.league, token=save.token).first()):
        return repeated
    return Game.objects.get(pk=save_games(write, [save], by_hand=by_hand)[0])


def save_games(
    write: Write, saves: Iterable[GameSave], *, by_hand: bool = False, progress: Callable[[int], None] | None = None
) -> list[int]:
    """Check and store any number of games, returning their ids in order. `progress` gets the count so far."""
    writer = _GameWriter(write, by_hand)
    ids: list[int] = []
    for batch in batches(saves, _GAMES_PER_BATCH):
        ids += writer.store(batch)
        if progress:
            progress(len(ids))
    return ids


def set_status(write: Write, game: Game, status: Game.Status, reason: str = "") -> None:
    """Void a game, restore a void one, or set one running again."""
    game.refresh_from_db()
    if game.status == status:
        return
    if status == Game.Status.FINISHED and not game.finishes.exists():
        raise Refused(f"{game} was never finished, so it has no result to restore.")
    action = {Game.Status.VOID: "voided", Game.Status.RUNNING: "reopened"}.get(status, "restored")
    write.log(action, game, {"status": game.status}, {"status": status.value}, reason=reason)
    Game.objects.filter(pk=game.pk).update(status=status, version=F("version") + 1, by_hand=True, token=None)
    game.refresh_from_db()
    write.touch_events([game.event_id])
    write.standings_changed = True


def open_game(write: Write, draft: GameDraft) -> Game:
    """Store a game that has no result yet, under the night's next free number. It scores nothing until it is saved."""
    event = events_for(write, [(draft.date, draft.venue)])[draft.date, draft.venue]
    game = Game(league=write.league, event_id=event, label=_next_number(event), status=Game.Status.RUNNING)
    game.kind, game.final, game.by_hand = draft.kind, draft.final, True
    game.save()
    write.log("opened", game)
    return game


def call_off(write: Write, game: Game) -> None:
    """Void a running game, and free its number for the game that is played instead."""
    write.log("called off", game, {"status": game.status}, {"status": Game.Status.VOID.value})
    earlier = Game.objects.filter(event=game.event_id, label__startswith="called off").count()
    label = f"called off ({game.pk})" if earlier else "called off"
    Game.objects.filter(pk=game.pk).update(status=Game.Status.VOID, label=label, version=F("version") + 1)
    game.refresh_from_db()


def call_on(write: Write, game: Game) -> None:
    """Set a game that was called off running again, under the night's next free number."""
    Game.objects.filter(pk=game.pk).update(label=_next_number(game.event_id))
    Event.objects.filter(pk=game.event_id).update(cancelled=False)
    set_status(write, game, Game.Status.RUNNING)


def _next_number(event: int) -> str:
    labels = Game.objects.filter(event=event).values_list("label", flat=True)
    return str(max((int(label) for label in labels if label.isdecimal() and len(label) < 9), default=0) + 1)


def events_for(write: Write, nights: Iterable[Night]) -> dict[Night, int]:
    """The id of each (date, venue)'s event, making those that are new."""
    found: dict[Night, int] = {}
    for batch in batches(set(nights)):
        wanted = set(batch)
        stored = Event.objects.filter(date__in={n[0] for n in batch}, venue_id__in={n[1] for n in batch})
        found |= {(d, v): pk for d, v, pk in stored.values_list("date", "venue_id", "pk") if (d, v) in wanted}
        new = [Event(league=write.league, date=d, venue_id=v) for d, v in sorted(batch) if (d, v) not in found]
        found |= {(event.date, event.venue_id): event.pk for event in Event.objects.bulk_create(new)}
    return found


class _GameWriter:
    def __init__(self, write: Write, by_hand: bool) -> None:
        self.write = write
        self.by_hand = by_hand
        self.names: dict[int, str] = {}
        self.venues: dict[int, Venue] = {}

    def store(self, saves: Sequence[GameSave]) -> list[int]:
        league = self.write.league
        edited = Game.objects.filter(league=league, pk__in=[save.game_id for save in saves if save.game_id])
        stored, before = edited.in_bulk(), load_drafts(edited)
        self._look_up([*(save.draft for save in saves), *before.values()])
        drafts = self._checked(saves, stored)
        events = events_for(self.write, ((draft.date, draft.venue) for draft in drafts))
        self._refuse_taken_labels(saves, drafts, events)
        self.write.touch_events([*events.values(), *(game.event_id for game in stored.values())])
        self.write.standings_changed = True
        # A result shows that the night took place after all.
        Event.objects.filter(pk__in=events.values(), cancelled=True).update(cancelled=False)

        games = [
            self._game(save, draft, stored, events[draft.date, draft.venue])
            for save, draft in zip(saves, drafts, strict=True)
        ]
        for game in stored.values():
            game.save()
            Award.objects.filter(game=game).update(event_id=game.event_id)
        Knockout.objects.filter(game__in=stored).delete()
        Finish.objects.filter(game__in=stored).delete()
        Game.objects.bulk_create([game for game in games if game.pk is None])
        pairs = [(game.pk, draft) for game, draft in zip(games, drafts, strict=True)]
        insert_rows(Finish, ("game_id", *FINISH_COLUMNS), _finish_rows(pairs))
        insert_rows(Knockout, ("game_id", "loser_id", "by_id", "bust", "position", "bounty"), _knockout_rows(pairs))
        for game, draft in zip(games, drafts, strict=True):
            old = before.get(game.pk)
            was = self._describe(old) if old and old.finishes else None
            self.write.log("changed" if was else "added", game, was, self._describe(draft), title=self._title(draft))
        return [game.pk for game in games]

    def _look_up(self, drafts: list[GameDraft]) -> None:
        league = self.write.league
        players = {finish.player for draft in drafts for finish in draft.finishes}
        for batch in batches(players - self.names.keys()):
            found = Player.objects.current().filter(pk__in=batch).values_list("pk", "name", "league_id")
            self.names.update((pk, name) for pk, name, owner in found if owner == league.pk)
        venues = {draft.venue for draft in drafts}
        self.venues |= Venue.objects.filter(league=league).in_bulk(venues - self.venues.keys())
        if not (players <= self.names.keys() and venues <= self.venues.keys()):
            raise Refused(f"A player or venue is not in {league}. It may have just been merged; look it up again.")

    def _checked(self, saves: Sequence[GameSave], stored: dict[int, Game]) -> list[GameDraft]:
        drafts, problems = [], []
        for save in saves:
            game = stored.get(save.game_id or 0)
            if save.game_id and (game is None or save.version not in (None, game.version)):
                raise Stale(f"Someone else changed {game or 'this game'} after you opened it, so nothing was saved.")
            words = vocabulary(self.write.league, save.draft.date)
            checked = check_game(save.draft, words, self._name, (game or self.venues[save.draft.venue]).tables)
            problems += [f"{self._title(checked.game)}: {issue.message}" for issue in checked.problems]
            drafts.append(checked.game)
        if problems:
            raise Refused(*problems)
        return drafts

    def _refuse_taken_labels(
        self, saves: Sequence[GameSave], drafts: list[GameDraft], events: dict[Night, int]
    ) -> None:
        others = Game.objects.filter(event_id__in=events.values()).values_list("event_id", "label", "pk")
        holders = {(event, label.casefold()): pk for event, label, pk in others}
        for position, (save, draft) in enumerate(zip(saves, drafts, strict=True), 1):
            mine = save.game_id or -position
            holder = holders.setdefault((events[draft.date, draft.venue], draft.label.casefold()), mine)
            if holder != mine:
                void = Game.objects.filter(pk=holder, status=Game.Status.VOID).exists()
                remedy = ", but void. Restore and edit" if void else ". Edit"
                raise Refused(f"{self._title(draft)} is already stored{remedy} that one, or give this another label.")

    def _game(self, save: GameSave, draft: GameDraft, stored: dict[int, Game], event_id: int) -> Game:
        game = stored[save.game_id] if save.game_id else Game(league=self.write.league, version=0)
        for name in ("label", "kind", "final", "players", "tables", "remaining", "buy_in"):
            setattr(game, name, getattr(draft, name))
        game.event_id, game.status, game.version = event_id, Game.Status.FINISHED, game.version + 1
        game.by_hand, game.token = self.by_hand, save.token
        return game

    def _name(self, player: int) -> str:
        return self.names.get(player, "someone")

    def _title(self, draft: GameDraft) -> str:
        return f"{draft.date} at {self.venues[draft.venue]}, game {draft.label}"

    def _describe(self, draft: GameDraft) -> dict[str, str]:
        return describe(draft, self.venues[draft.venue].name, self._name)


def _finish_rows(games: list[tuple[int, GameDraft]]) -> Iterator[tuple[Any, ...]]:
    for pk, draft in games:
        for f in draft.finishes:
            spent = None if f.spent is None else to_units(f.spent)
            points = None if f.points is None else to_units(f.points)
            prize, adjustment = to_units(f.prize) if f.prize else 0, to_units(f.adjustment) if f.adjustment else 0
            yield (pk, *f[:9], spent, prize, adjustment, points)


def _knockout_rows(games: list[tuple[int, GameDraft]]) -> Iterator[tuple[Any, ...]]:
    for pk, draft in games:
        for finish in draft.finishes:
            if finish.eliminated_by or finish.earlier_busts:
                for number, bust in enumerate((Bust(finish.eliminated_by), *finish.earlier_busts)):
                    for position, by in enumerate(bust.by):
                        yield pk, finish.player, by, number, position, bust.bounty
