"""The type-ahead on players. Each search is a few index lookups, however many players the league has."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet

from league.core.names import fold, fold_number, tidy
from league.models import League, Player, PlayerAlias
from league.roster.finding import player_numbered
from league.roster.similar_names import NameIndex
from tournaments.models import Finish, Game

# A regular is someone who played in any of the venue's last few games.
RECENT_GAMES = 12
MOST_MATCHES = 8


@dataclass(frozen=True)
class Match:
    player: Player
    regular: bool
    # Whether the text is the player's whole name, alias or number.
    exact: bool


def regulars(league: League, venue_id: int | None) -> Counter[int]:
    """How many of the venue's recent games each player was in."""
    if venue_id is None:
        return Counter()
    games = Game.objects.finished().filter(event__venue=venue_id, event__venue__league=league).order_by("-event__date")
    recent = list(games.values_list("pk", flat=True)[:RECENT_GAMES])
    return Counter(Finish.objects.filter(game_id__in=recent).values_list("player_id", flat=True))


def search_players(league: League, text: str, venue_id: int | None = None, limit: int = MOST_MATCHES) -> list[Match]:
    """By the start of a name, surname or alias, or by number: exact matches, then the venue's regulars, then others.

    With no text, the regulars alone.
    """
    key, played = fold(tidy(text)), regulars(league, venue_id)
    known = Player.objects.current().filter(pk__in=played).values_list("pk", "key", "number")
    number = fold_number(text)
    ids = {pk for pk, name, own_number in known if _begins(key, name) or (number and own_number.startswith(number))}
    exact: set[int] = set()
    if key:
        players = Player.objects.current().filter(league=league)
        aliases = PlayerAlias.objects.filter(league=league)
        for rows, column, owner in ((players, "key", "pk"), (players, "surname_key", "pk"), (aliases, "key", "player")):
            for pk, found in _starting(rows, column, key).values_list(owner, "key")[: 2 * limit]:
                ids.add(pk)
                if found == key:
                    exact.add(pk)
        exact.update(players.filter(key=key).values_list("pk", flat=True))
        if any(map(str.isdigit, number)) and (numbered := player_numbered(league, number)):
            exact.add(numbered.pk)
    best = sorted(ids | exact, key=lambda pk: (pk not in exact, -played[pk]))[: 3 * limit]
    ordered = sorted(
        Player.objects.current().filter(pk__in=best), key=lambda p: (p.pk not in exact, -played[p.pk], p.key)
    )
    return [Match(player, player.pk in played, player.pk in exact) for player in ordered[:limit]]


def lookalikes(player: Player) -> list[Player]:
    """Others whom this name may be a slip for, likeliest first. A slip leaves one end of a name as it was."""
    others = Player.objects.current().filter(league=player.league_id).exclude(pk=player.pk)
    starts = {player.key[:2], player.surname_key[:2]}
    near = (_starting(others, column, start) for column in ("key", "surname_key") for start in starts)
    close = NameIndex({row for rows in near for row in rows.values_list("pk", "name")}).close_to(player.name)[
        :MOST_MATCHES
    ]
    found = others.in_bulk(close)
    return [found[pk] for pk in close]


def _begins(typed: str, name: str) -> bool:
    return all(f" {word}" in f" {name}" for word in typed.split())


def _starting(rows: QuerySet[Any], column: str, prefix: str) -> QuerySet[Any]:
    # SQLite's LIKE ignores case and so can't use the index; a range can.
    if connection.vendor == "sqlite":
        return rows.filter(Q((f"{column}__gte", prefix)), Q((f"{column}__lt", prefix + "\U0010ffff")))
    return rows.filter(Q((f"{column}__startswith", prefix)))
