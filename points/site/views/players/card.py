from django.http import HttpResponse
from django.shortcuts import redirect

from league.core.qr_code import qr_code
from points.site.requests.league_request import LeagueRequest, public
from points.site.views.players.player import find_player


@public()
def card(request: LeagueRequest, pk: int) -> HttpResponse:
    """The code holds the address of the player's page. Check-in reads the player's id from it."""
    player = find_player(request, pk)
    if player.pk != pk:
        return redirect(request.url("card", player.pk))
    code = qr_code(request.origin + request.url("player", pk))
    return request.render(
        "players/card", {"player": player, "name": request.privacy.name(player.name, player.pk), "qr": code}
    )
