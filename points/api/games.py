"""Finished games and their results."""

from collections import Counter
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Query, Router
from ninja.errors import HttpError

from league.access.privacy import Privacy
from league.models import Player
from points.api import posting, schemas
from points.api.common import GameRange, admitted, number
from points.api.serializers import earned, game_summary, player
from points.standings.ledger import game_lines
from tournaments.models import Game
from tournaments.results.loading import load_draft
from tournaments.results.scoring import bounties_worn

router = Router(tags=["games"])


def _games(privacy: Privacy) -> QuerySet[Game]:
    return Game.objects.finished().filter(event__league=privacy.league).select_related("event__venue")


@router.get("/{league}/games", response=schemas.Page[schemas.Game])
def list_games(request: HttpRequest, league: str, asked: Query[GameRange]) -> Any:
    """Newest first. Running and void games are left out."""
    privacy = admitted(request, league)
    games = asked.dates(privacy.league).limit(_games(privacy), "event__date")
    if (venues := asked.venue_filter(privacy.league).venues) is not None:
        games = games.filter(event__venue__in=venues)
    return asked.of(request, games.order_by("-event__date", "-pk"), lambda page: map(game_summary, page))


router.post("/{league}/games", response=posting.ANSWERS, openapi_extra=posting.REQUEST)(posting.post_game)


@router.get("/{league}/games/{id}", response=schemas.GameDetail)
def get_game(request: HttpRequest, league: str, id: int) -> Any:
    """With each finish, in finishing order, and what it earned."""
    privacy = admitted(request, league)
    game = _games(privacy).filter(pk=id).first()
    if game is None:
        raise HttpError(404, f"There is no finished game {id} in {privacy.league}.")
    finishes = load_draft(game).finishes
    players = {one.pk: one for one in Player.objects.filter(finishes__game=game)}
    names = {pk: privacy.name(one.name, pk) for pk, one in players.items()}
    lines = game_lines(privacy.league, game, names)
    busts = (by for one in finishes for by in (one.eliminated_by, *(bust.by for bust in one.earlier_busts)))
    knockouts = Counter(pk for sharers in busts for pk in sharers)
    worn, serialized = bounties_worn(privacy.league, game), []
    for finish in finishes:
        who = players[finish.player]
        details = {
            "player": player(privacy, who.pk, who.name, who.number),
            "guest": finish.guest or who.guest,
            "knockouts": knockouts[who.pk] if finish.knockouts is None else finish.knockouts,
            "bounties_worn": worn.get(who.pk, []),
            "prize": number(finish.prize) if privacy.shows_money else None,
        }
        serialized.append(finish._asdict() | details | earned(privacy, lines.get(who.pk, ())))
    return game_summary(game) | {"finishes": serialized}
