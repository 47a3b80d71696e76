"""A league's facts as tables that the imports read back unchanged."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from league.core.bulk import batches
from league.core.names import natural_order
from league.core.tabular import Cell
from league.models import League, Player, PlayerAlias, Suspension, VenueAlias
from tournaments.models import Adjustment, Award, Finish, Game
from tournaments.results.drafts import Bust, FinishDraft, GameDraft
from tournaments.results.loading import load_drafts

_GAMES_PER_BATCH = 300
# What separates names, busts and a bounty within one cell, and what marks a number.
_MARKS = frozenset(";|[]#")


class Table(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]


class _Roster:
    def __init__(self, league: League) -> None:
        players = list(Player.objects.current().filter(league=league).values_list("pk", "name", "number", "key"))
        aliases = PlayerAlias.objects.filter(league=league).values_list("player", "key")
        holders = Counter(key for _, key in {*aliases, *((pk, key) for pk, _, _, key in players)})
        self.named = {pk: (name, number) for pk, name, number, _ in players}
        self._unclear = {
            pk
            for pk, name, _, key in players
            if holders[key] > 1 or _MARKS.intersection(name) or not any(map(str.isalpha, name))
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
    return Table(header, _results(league, games.filter(status=Game.Status.FINISHED)))


def _results(league: League, games: QuerySet[Game]) -> Iterator[Sequence[Cell]]:
    listed = games.values_list("event__date", "event__venue__key", "label", "pk")
    order = [row[3] for row in sorted(listed, key=lambda row: (*row[:2], natural_order(row[2])))]
    roster, venues = _Roster(league), dict(league.venue_set.values_list("pk", "name"))
    for batch in batches(order, _GAMES_PER_BATCH):
        drafts = load_drafts(Game.objects.filter(pk__in=batch))
        for game in map(drafts.__getitem__, batch):
            for finish in game.finishes:
                yield _result(game, finish, venues[game.venue], roster)


def _result(game: GameDraft, finish: FinishDraft, venue: str, roster: _Roster) -> Sequence[Cell]:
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


def players_table(league: League) -> Table:
    header = ("player", "number", "aliases", "guest", "referred_by", "suspended_from", "suspended_until")
    return Table((*header, "email", "phone"), _players(league))


def _players(league: League) -> Iterator[Sequence[Cell]]:
    """A player has one row for each suspension, and at least one."""
    players = list(Player.objects.current().filter(league=league).order_by("key", "pk"))
    roster = _Roster(league)
    aliases: dict[int, list[str]] = defaultdict(list)
    suspensions: dict[int, list[tuple[Cell, Cell]]] = defaultdict(list)
    for pk, name, number in (
        PlayerAlias.objects.filter(league=league).order_by("pk").values_list("player", "name", "number")
    ):
        aliases[pk] += filter(None, [name, number and f"#{number}"])
    for suspension in Suspension.objects.filter(player__league=league).order_by("start", "pk"):
        suspensions[suspension.player_id].append((suspension.start, suspension.end))
    for player in players:
        referrer = roster.mention(player.referred_by_id) if player.referred_by_id else None
        facts = (player.name, player.number, "; ".join(aliases[player.pk]), "yes" if player.guest else "no", referrer)
        for days in suspensions.get(player.pk) or [(None, None)]:
            yield (*facts, *days, player.email, player.phone)


def venues_table(league: League) -> Table:
    aliases = defaultdict(list)
    for pk, name in VenueAlias.objects.filter(league=league).order_by("pk").values_list("venue", "name"):
        aliases[pk].append(name)
    venues = league.venue_set.values_list("pk", "name", "region__name", "tables", "address", "minimum_age")
    rows: list[Any] = [(name, "; ".join(aliases[pk]), *rest) for pk, name, *rest in venues]
    return Table(("venue", "aliases", "region", "tables", "address", "minimum_age"), rows)


def awards_table(awards: QuerySet[Award]) -> Table:
    """In the order recorded, which settles limits and equal hands. Without those whose game doesn't count."""
    played = Exists(Finish.objects.filter(game=OuterRef("game"), player=OuterRef("player")))
    standing = awards.filter(Q(game=None) | Q(played, game__status=Game.Status.FINISHED)).order_by("pk")
    night = {"date": "event__date", "venue": "event__venue__name", "game": "game__label"}
    return _table(standing, night, "award", "count", "hand", "note")


def adjustments_table(adjustments: QuerySet[Adjustment]) -> Table:
    rows = adjustments.order_by("date", "pk")
    return _table(
        rows, {"date": "date", "venue": "venue__name"}, "points", "games", "wins", "cards", "final_chips", "note"
    )


def _table(rows: QuerySet[Any], when: dict[str, str], *columns: str) -> Table:
    paths = when | {"player": "player__name", "number": "player__number"} | {column: column for column in columns}
    return Table(tuple(paths), rows.values_list(*paths.values()))
