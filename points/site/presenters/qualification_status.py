"""The answer to "Am I in?"."""

from typing import Any

from points.finals.lists import current_lists
from points.site.presenters.seats import PublicList
from points.site.requests.league_request import LeagueRequest


def qualification_status(request: LeagueRequest, player: int) -> list[dict[str, Any]]:
    """For each final's running period and, before it, any seat in a final that is yet to be played."""
    found = []
    for listing in current_lists(request.league, request.today):
        running = PublicList(request, listing)
        if (earlier := running.awaited()) and earlier.listing.seat_of(player):
            found.append(_chance(earlier, player))
        found.append(_chance(running, player))
    return found


def _chance(public: PublicList, player: int) -> dict[str, Any]:
    own = public.listing.chances(player)
    routes = [] if own.seat or not own.eligible else own.routes
    # Where only wins earn a seat, nobody ever sits down with the formula's stack for none.
    moot = bool(routes) and own.wins.taken <= 0 and all(one.board.rank_by == "wins" for one in routes)
    return {
        "public": public,
        "listing": public.listing,
        "seat": own.seat and public.public_seats([own.seat])[0],
        "alternate": own.alternate,
        "eligible": own.eligible,
        "routes": [(one, "" if one.route.name in public.hidden_routes else one.text) for one in routes],
        "wins": own.wins,
        "stack": own.stack if public.shows_stacks and own.eligible and not moot else None,
        "working": own.working,
    }
