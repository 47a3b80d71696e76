"""The answer to "Am I in?"."""

from collections.abc import Iterator
from typing import Any

from league.core.phrases import listed
from league.rules.engine.rules import Rules
from points.engine.prospects import Prospect
from points.finals.lists import current_lists
from points.site.presenters.seats import PublicList
from points.site.requests.league_request import LeagueRequest


def qualification_status(request: LeagueRequest, player: int) -> list[dict[str, Any]]:
    """For each final's running period and, before it, any final yet to be played that concerns the player."""
    found = []
    for listing in current_lists(request.league, request.today):
        running = PublicList(request, listing)
        if (earlier := running.awaited()) and earlier.listing.concerns(player):
            found.append(_chance(earlier, player))
        found.append(_chance(running, player))
    return found


def _chance(public: PublicList, player: int) -> dict[str, Any]:
    own = public.listing.chances(player)
    routes = own.routes if public.days_left and own.eligible and not own.seat else []
    in_line = [seat for seat in public.listing.alternates if seat.player == player]
    # No stack is shown to a player who can't get in, or who has no win where only wins earn a seat.
    winless = own.wins.taken <= 0 and all(one.board.rank_by == "wins" for one in routes)
    moot = winless if routes else not (own.seat or in_line)
    return {
        "public": public,
        "listing": public.listing,
        "seat": own.seat and public.public_seats([own.seat])[0],
        "alternate": own.alternate,
        "eligible": own.eligible,
        "in_line": public.public_seats(in_line)[0] if in_line else None,
        "routes": [one._replace(text="", hint="") if one.route.name in public.hidden_routes else one for one in routes],
        "conditions": list(dict.fromkeys(text for one in routes for text in _conditions(one, public.listing.rules))),
        "wins": own.wins,
        "stack": own.stack if public.shows_stacks and own.eligible and not moot else None,
        "working": own.working,
    }


def _conditions(prospect: Prospect, rules: Rules) -> Iterator[str]:
    """What else must hold for a route's games and points to count."""
    name, kinds = prospect.route.name, prospect.board.kinds
    if kinds is not None and rules.kinds.keys() - kinds:
        counted = (kind.name.lower() for key, kind in rules.kinds.items() if key in kinds)
        yield f"{name} counts only {listed(counted)} games."
    if prospect.board.formula:
        yield f"{name} counts points as the board “{prospect.board.name}” gives them."
