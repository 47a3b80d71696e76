"""Players, and where their figures came from."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router
from ninja.errors import HttpError

from league.access.privacy import Privacy
from league.models import Player
from league.rules.engine.numbers import decimal
from points.api import schemas
from points.api.common import BoardRange, Paging, admitted, number
from points.api.serializers import board, earned, measures, player, venue
from points.engine.boards import no_totals
from points.standings.boards import standings
from points.standings.filters import BoardQuery
from points.standings.ledger import LedgerEntry, public_ledger, rounding

router = Router(tags=["players"])


class Search(Paging):
    q: str = Field("", max_length=200, description="A number, or part of a name as it is shown.")


def _find(privacy: Privacy, pk: int) -> Player:
    found = Player.objects.filter(league=privacy.league, pk=pk).select_related("merged_into").first()
    if found is None:
        raise HttpError(404, f"There is no player {pk} in {privacy.league}.")
    return found.merged_into or found


@router.get("/{league}/players", response=schemas.Page[schemas.Player])
def list_players(request: HttpRequest, league: str, asked: Query[Search]) -> Any:
    """In the order added or, for a search, best match first."""
    privacy = admitted(request, league)
    if asked.q:
        return asked.of(request, [found._asdict() for found in privacy.search(asked.q)])
    rows = Player.objects.current().filter(league=privacy.league).order_by("pk").values_list("pk", "name", "number")
    return asked.of(request, rows, lambda page: (player(privacy, *row) for row in page))


@router.get("/{league}/players/{id}", response=schemas.PlayerDetail)
def get_player(request: HttpRequest, league: str, id: int, asked: Query[BoardQuery]) -> Any:
    """With their rank and figures on one board. The id of a merged duplicate gives the player who was kept."""
    privacy = admitted(request, league)
    found, board_filter = _find(privacy, id), asked.board_filter(privacy.league, privacy)
    ranking = standings(privacy.league, board_filter)
    standing, contender = ranking.of(found.pk), ranking.contenders.get(found.pk)
    return player(privacy, found.pk, found.name, found.number) | {
        "guest": found.guest,
        "board": board(privacy, board_filter.board),
        "rank": standing.rank if standing else None,
        "measures": measures(privacy, contender.totals if contender else no_totals(ranking.board), ranking.board),
    }


@router.get("/{league}/players/{id}/ledger", response=schemas.Ledger)
def list_ledger(request: HttpRequest, league: str, id: int, asked: Query[BoardRange]) -> Any:
    """Each game, and each thing outside any game, oldest first, with the reason for every figure."""
    privacy = admitted(request, league)
    found = _find(privacy, id)
    entries = public_ledger(privacy, found, asked.board_filter(privacy.league, privacy))
    counted = [entry.points for entry in entries if not entry.dropped]

    def serialized(entry: LedgerEntry) -> dict[str, Any]:
        where = entry.venue_id and venue(entry.venue_id, entry.venue)
        return vars(entry) | earned(privacy, entry.lines) | {"venue": where, "game": entry.game_id}

    totals = {"points": number(decimal(sum(counted))), "rounding": number(decimal(rounding(counted)))}
    return totals | asked.of(request, entries, lambda page: map(serialized, page))
