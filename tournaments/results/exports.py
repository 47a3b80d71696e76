"""A league's results as a table that the import reads back unchanged."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from league.core.database.bulk import batches
from league.core.names import natural_order
from league.core.tabular import Cell
from league.models import League, Player, PlayerAlias
from league.rules.engine.facts import Bust, FinishDraft
from league.rules.engine.rulebook import Rulebook
from league.rules.versions import rulebook
from tournaments.models import Game
from tournaments.results.drafts import GameDraft
from tournaments.results.loading import load_drafts

_GAMES_PER_BATCH = 300
# In the `wearers` column, where a blank would leave them to the rules.
NOBODY = "nobody"
# What separates names, busts and a bounty within one cell, and what marks a number.
_SEPARATORS = frozenset(";|[]#")


class Table(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]


class Roster:
    def __init__(self, league: League) -> None:
        players = list(Player.objects.current().filter(league=league).values_list("pk", "name", "number", "key"))
        aliases = PlayerAlias.objects.filter(league=league).values_list("player", "key")
        holders = Counter(key for _, key in {*aliases, *((pk, key) for pk, _, _, key in players)})
        self.named = {pk: (name, number) for pk, name, number, _ in players}
        self._unclear = {
            pk
            for pk, name, _, key in players
            if holders[key] > 1 or _SEPARATORS.intersection(name) or not any(map(str.isalpha, name))
        }

    def mention(self, player: int) -> str:
        """For a cell with no number column beside it."""
        name, number = self.named[player]
        return f"#{number}" if player in self._unclear else name

    def bust(self, bust: Bust) -> str:
        return "; ".join(map(self.mention, bust.by)) + (f" [{bust.bounty}]" if bust.bounty else "")


def results_table(league: League, games: QuerySet[Game]) -> Table:
    """The finished ones of these games, finals included."""
    header = (
        *("date", "venue", "game", "player", "number", "place", "guest"),
        *("players", "kind", "final", "tables", "remaining", "buy_in"),
        *("eliminated_by", "earlier_busts", "knockouts", "bounty_worn", "bounties"),
        *("rebuys", "addons", "spent", "prize", "adjustment", "points"),
    )
    used = {
        "heat": games.exclude(heat_region=None, heat_venue=None).exists(),
        "final_period": games.exclude(final_period=None).exists(),
    }
    for_finals = [column for column, is_used in used.items() if is_used]
    with_wearers = rulebook(league).places_bounties or games.filter(has_wearers=True).exists()
    header_end = (*for_finals, *["wearers"] * with_wearers)
    finished = games.filter(status=Game.Status.FINISHED)
    return Table((*header, *header_end), _results(league, finished, for_finals, with_wearers))


def _results(
    league: League, games: QuerySet[Game], for_finals: list[str], with_wearers: bool
) -> Iterator[Sequence[Cell]]:
    listed = games.values_list("event__date", "event__venue__key", "label", "pk")
    order = [row[3] for row in sorted(listed, key=lambda row: (*row[:2], natural_order(row[2])))]
    roster, venues = Roster(league), dict(league.venue_set.values_list("pk", "name"))
    for batch in batches(order, _GAMES_PER_BATCH):
        drafts = load_drafts(Game.objects.filter(pk__in=batch))
        for game in map(drafts.__getitem__, batch):
            wearers = (_wearers(rulebook(league), game, roster),) if with_wearers else ()
            details = [getattr(game, column) for column in for_finals]
            for finish in game.finishes:
                yield (*_result(game, finish, venues[game.venue], roster), *details, *wearers)


def _wearers(book: Rulebook, game: GameDraft, roster: Roster) -> str:
    worn = (wearing for wearing in game.listed_wearers if wearing.bounty in book.on(game.date).bounties)
    return "" if game.final else " | ".join(roster.bust(Bust((player,), key)) for key, player in worn) or NOBODY


def _result(game: GameDraft, finish: FinishDraft, venue: str, roster: Roster) -> Sequence[Cell]:
    # Beside a place, points would be read as a cross-check instead of standing as given.
    place = "DQ" if finish.disqualified else finish.place if finish.points is None else None
    return (
        *(game.date, venue, game.label, *roster.named[finish.player], place, "yes" if finish.guest else None),
        *(game.players, game.kind, game.final, game.tables, game.remaining, game.buy_in),
        roster.bust(Bust(finish.eliminated_by)),
        " | ".join(map(roster.bust, finish.earlier_busts)),
        *(finish.knockouts, finish.bounty_worn, finish.bounties or None, finish.rebuys or None, finish.addons or None),
        *(finish.spent, finish.prize or None, finish.adjustment or None, finish.points),
    )
