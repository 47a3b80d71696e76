"""What to tell someone about the bounties that place themselves, once their change is stored."""

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import replace

from league.changes.writing import Write
from league.core.database.bulk import batches
from league.core.phrases import listed
from league.models import League, Player
from league.roster.finding import player_names
from league.rules.engine.game import placed_bounties
from league.rules.engine.rules import Bounty
from league.rules.versions import rulebook
from tournaments.models import Game
from tournaments.results.bounties.wearers import Placer
from tournaments.results.drafts import GameDraft
from tournaments.results.games import GameChange
from tournaments.results.loading import load_drafts
from tournaments.results.scoring import as_played

_MOST_LISTED = 50


def warn_about_wearers(write: Write) -> None:
    """Runs after a write has been rescored."""
    changes, write.game_changes = write.game_changes, []
    if changes:
        review = _Review(write.league)
        for warnings in (list(review.unpaid(changes)), list(review.differing(changes))):
            write.warnings += warnings[:_MOST_LISTED]
            if (more := len(warnings) - _MOST_LISTED) > 0:
                write.warnings.append(f"There are {more:,} more warnings like the last.")


class _Review:
    def __init__(self, league: League) -> None:
        self.league, self.book, self.placer = league, rulebook(league), Placer(league)
        self.guests = set(Player.objects.filter(league=league, guest=True).values_list("pk", flat=True))
        self.venues = dict(league.venue_set.values_list("pk", "name"))

    def unpaid(self, changes: list[GameChange]) -> Iterator[str]:
        for game in (change.after for change in changes if change.after):
            bounties = self.book.on(game.date).bounties
            worn = self._worn(game)
            for finish in game.finishes:
                went_out = not finish.place or finish.place > (game.remaining or 1)
                for key in worn.get(finish.player, ()) if went_out and not finish.eliminated_by else ():
                    who = f"{_names([finish.player])} wore the {bounties[key].name} bounty"
                    yield f"{self._title(game)}: {who}, but nobody is named as knocking them out."
            first = next(iter(bounties), "")
            paid = any(first in worn.get(finish.player, ()) and finish.eliminated_by for finish in game.finishes)
            if paid and any(finish.bounties for finish in game.finishes):
                twice = "is paid for the wearer's knockout, and again for each one listed as collected"
                yield f"{self._title(game)}: the {bounties[first].name} bounty {twice}."

    def differing(self, changes: list[GameChange]) -> Iterator[str]:
        for batch in batches(self._within_reach(changes).items(), 300):
            drafts = load_drafts(Game.objects.filter(pk__in=[pk for pk, _ in batch]))
            for pk, bounties in batch:
                game = drafts[pk]
                in_play = [bounty for bounty in bounties if bounty.from_players <= (game.players or 0)]
                both = self._worn(game), self._worn(replace(game, wearers=self.placer.due(game, pk, in_play)))
                for bounty in in_play:
                    was, now = ({player for player, keys in worn.items() if bounty.key in keys} for worn in both)
                    if was != now:
                        yield (
                            f"{self._title(game)}: the {bounty.name} bounty was on {_names(was)}, and would now be on "
                            f"{_names(now)}. That game stays as it was played."
                        )

    def _within_reach(self, changes: list[GameChange]) -> dict[int, list[Bounty]]:
        """Oldest first, each stored game's bounties that may hang on a game that changed."""
        changed = [game for change in changes for game in (change.before, change.after) if game]
        moved = {pk for pk, before, after in changes if before and after and before.identity != after.identity}
        games = Game.objects.finished().filter(event__league=self.league, has_wearers=True, final="")
        games = games.filter(event__date__gte=min(game.date for game in changed))
        new = {change.game_id for change in changes if change.before is None and change.after}
        rows = games.values_list("pk", "event__date", "event__venue", "label")
        stored = [(pk, GameDraft(date, venue, (), label)) for pk, date, venue, label in rows if pk not in new]
        timeline = sorted([*stored, *((0, game) for game in changed)], key=lambda each: self.placer.position(each[1]))
        # The last day on which a changed game was played: by final, and by the area that a bounty goes round in.
        last_change: dict[object, datetime.date] = {}
        found: dict[int, list[Bounty]] = {}
        every = {(b.key, b.on, b.per): b for _, rules in self.book.versions for b in rules.bounties.values() if b.on}
        for pk, game in timeline if stored else ():
            if pk:
                bounties = self.placer.bounties(game.date)
                if reached := [
                    bounty for bounty in bounties if self._reaches(bounty, game, last_change) or pk in moved
                ]:
                    found[pk] = reached
            elif game.final:
                last_change[game.final] = game.date
            else:
                last_change |= {(b.key, self.placer.area(b, game)): game.date for b in every.values()}
        return found

    def _reaches(self, bounty: Bounty, game: GameDraft, last_change: dict[object, datetime.date]) -> bool:
        if bounty.on == "champion":
            return bounty.final in last_change
        key = bounty.key, self.placer.area(bounty, game)
        if bounty.on == "last-winner":
            return last_change.pop(key, None) is not None
        start = self.placer.holders.period_start(bounty.final, game.date) if key in last_change else None
        return start is not None and start <= last_change[key]

    def _worn(self, game: GameDraft) -> dict[int, list[str]]:
        return placed_bounties(self.book.on(game.date), as_played(0, game, self.guests))

    def _title(self, game: GameDraft) -> str:
        return f"{game.date} at {self.venues[game.venue]}, game {game.label}"


def _names(players: Iterable[int]) -> str:
    return listed(sorted(player_names(players).values())) or "nobody"
