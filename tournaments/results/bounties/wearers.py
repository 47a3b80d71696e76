"""Who wears the bounties that place themselves.

A game keeps those on whom the rules put each bounty when it was first saved, whether or not they are listed in it. So
a player who was left off the sheet wears it once they are added, and nothing else that changes later moves it.
"""

import datetime
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Protocol

from django.conf import settings
from django.utils.module_loading import import_string

from league.changes.writing import Write
from league.core.names import natural_order
from league.models import League
from league.models.areas import Area
from league.roster.areas import Areas
from league.rules.engine.rules import Bounty
from league.rules.versions import rulebook
from tournaments.models import Finish, Game
from tournaments.results.drafts import GameDraft, Wearing

# Games run by date, then venue name, then label.
Position = tuple[datetime.date, str, tuple[tuple[int, int, str], ...]]


def position(date: datetime.date, venue_name: str, label: str) -> Position:
    return date, venue_name.casefold(), natural_order(label)


class TitleHolders(Protocol):
    """What the class that the `TITLE_HOLDERS` setting names can say. It is made from a league and any open write."""

    def period_start(self, final: str, day: datetime.date) -> datetime.date | None: ...

    def leaders(self, bounty: Bounty, day: datetime.date, area: Area) -> Collection[int]: ...

    def champions(self, final: str, game: GameDraft, before: Position) -> Collection[int]: ...


class Placer:
    """It remembers leaders and champions, so give it games oldest first, and call `forget` after storing a final."""

    def __init__(self, league: League, write: Write | None = None) -> None:
        self._league, self._write, self._book = league, write, rulebook(league)

    @cached_property
    def _areas(self) -> Areas:
        return Areas(self._league)

    @cached_property
    def holders(self) -> TitleHolders:
        return import_string(settings.TITLE_HOLDERS)(self._league, self._write)

    def forget(self) -> None:
        vars(self).pop("holders", None)

    def bounties(self, day: datetime.date) -> list[Bounty]:
        return [bounty for bounty in self._book.on(day).bounties.values() if bounty.on]

    def position(self, game: GameDraft) -> Position:
        return position(game.date, self._areas.name(Area(venue=game.venue)), game.label)

    def area(self, bounty: Bounty, game: GameDraft) -> Area | None:
        """Within which the bounty passes from game to game. None at a venue with no region, if it goes by region."""
        return self._areas.holding(Area(venue=game.venue), bounty.per)

    def due(self, game: GameDraft, game_id: int | None, bounties: Iterable[Bounty]) -> tuple[Wearing, ...]:
        """By the other games as they are stored now, whatever this one's field."""
        if game.final:
            return ()
        return tuple(sorted(Wearing(each.key, pk) for each in bounties for pk in self._players(each, game, game_id)))

    def to_store(self, game: GameDraft, game_id: int | None, old: GameDraft | None) -> tuple[Wearing, ...] | None:
        """For a checked game. `old` is what is stored of it, which has no finishes if it is still being played."""
        bounties, kept = self.bounties(game.date), old.wearers if old and not old.final else None
        if game.final:
            return None if kept is None else ()
        in_play = [bounty for bounty in bounties if bounty.from_players <= (game.players or 0)]
        if old is None or old.final or (kept is None and not old.finishes):
            return self.due(game, game_id, in_play) if bounties else None
        if kept is None:
            return None
        # Only a field that was miscounted, or not yet known, puts a bounty on or takes it off afterwards.
        was_in_play = [b for b in bounties if not old.finishes or b.from_players <= (old.players or 0)]
        dropped = {bounty.key for bounty in was_in_play if bounty not in in_play}
        added = self.due(game, game_id, (bounty for bounty in in_play if bounty not in was_in_play))
        return tuple(sorted({*(wearing for wearing in kept if wearing.bounty not in dropped), *added}))

    def _players(self, bounty: Bounty, game: GameDraft, game_id: int | None) -> Collection[int]:
        if bounty.on == "champion":
            return self.holders.champions(bounty.final, game, self.position(game))
        if (area := self.area(bounty, game)) is None:
            return ()
        if bounty.on == "leader":
            return self.holders.leaders(bounty, game.date, area)
        previous = self._previous_game(game, game_id, area)
        return list(Finish.objects.filter(game=previous, place=1).values_list("player", flat=True)) if previous else ()

    def _previous_game(self, game: GameDraft, game_id: int | None, area: Area) -> int | None:
        games = Game.objects.finished().filter(event__league=self._league, final="").exclude(pk=game_id or 0)
        if (venues := self._areas.venues(area)) is not None:
            games = games.filter(event__venue__in=venues)

        def days() -> Iterator[datetime.date]:
            yield game.date
            earlier = games.filter(event__date__lt=game.date).order_by("-event__date")
            yield from earlier.values_list("event__date", flat=True)[:1]

        own = self.position(game)
        for day in days():
            rows = games.filter(event__date=day).values_list("pk", "event__venue__name", "label")
            if before := [(at, pk) for pk, venue, label in rows if (at := position(day, venue, label)) < own]:
                return max(before)[1]
        return None
