"""Leagues, their standings and their qualifiers."""

import datetime
from dataclasses import replace
from itertools import starmap
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router
from ninja.errors import HttpError

from league.core.errors import Refused
from points.api import schemas
from points.api.common import BoardRange, Paging, admitted, number, readable_leagues
from points.api.serializers import board, measures, player, venue
from points.finals.lists import Seat, heat_lists, qualifiers
from points.finals.periods import final_names
from points.finals.series import Series
from points.standings.boards import rules_for, standings

router = Router()
_LEAGUE = tuple(schemas.League.model_fields)


class Period(Paging):
    date: datetime.date | None = Field(None, description="Any day of the period. Default: today.")
    alternates: bool = Field(False, description="List the alternates, in order, instead of the seats.")
    heat: str = Field("", max_length=200, description="A region, a venue or a venue night. Default: every heat.")


@router.get("", response=schemas.Page[schemas.League], tags=["leagues"])
def list_leagues(request: HttpRequest, asked: Query[Paging]) -> Any:
    return asked.of(request, readable_leagues(request).order_by("name", "pk").values(*_LEAGUE))


@router.get("/{league}", response=schemas.LeagueDetail, tags=["leagues"])
def get_league(request: HttpRequest, league: str) -> Any:
    """With the boards, seasons and finals that the other endpoints can be asked for."""
    privacy = admitted(request, league)
    found = privacy.league
    return {name: getattr(found, name) for name in _LEAGUE} | {
        "boards": [board(privacy, one) for one in privacy.boards(rules_for(found)).values()],
        "seasons": list(found.seasons.values("name", "start", "end")),
        "finals": [{"key": key, "name": name} for key, name in final_names(found).items()],
    }


@router.get("/{league}/venues", response=schemas.Page[schemas.Venue], tags=["leagues"])
def list_venues(request: HttpRequest, league: str, asked: Query[Paging]) -> Any:
    venues = admitted(request, league).league.venue_set.select_related("region")
    return asked.of(request, venues, lambda page: (vars(v) | {"region": v.region and v.region.name} for v in page))


@router.get("/{league}/standings", response=schemas.Standings, tags=["standings"])
def list_standings(request: HttpRequest, league: str, asked: Query[BoardRange]) -> Any:
    """A board, highest first. Players who are level share a rank."""
    privacy = admitted(request, league)
    board_filter = asked.board_filter(privacy.league, privacy)
    ranking = standings(privacy.league, board_filter)

    def show(page: list[Any]) -> Any:
        for row in page:
            who = player(privacy, row.player, row.name, row.number)
            yield {"rank": row.rank, "player": who, "measures": measures(privacy, row.totals, ranking.board)}

    applied = replace(ranking.board, limits=board_filter.board.limits)
    about = {"board": board(privacy, applied), **vars(board_filter.dates)}
    return about | asked.of(request, ranking, show)


@router.get("/{league}/finals/{final}/qualifiers", response=schemas.Qualifiers, tags=["finals"])
def list_qualifiers(request: HttpRequest, league: str, final: str, asked: Query[Period]) -> Any:
    """Who has a seat: as things stand or, once the period is closed, as they stood."""
    privacy = admitted(request, league)
    try:
        listing = qualifiers(privacy.league, final, asked.date)
        if asked.heat:
            key = Series(privacy.league, final).heat_named(listing.period, asked.heat).key
            listing = qualifiers(privacy.league, key, asked.date)
        heats = heat_lists(privacy.league, final, asked.date) if listing.has_heats else [listing]
    except Refused as refusal:
        raise HttpError(404, str(refusal)) from None
    shows_stacks = privacy.shows_formula(listing.final.stack)
    hidden_routes = {route.name for route in listing.final.routes if not privacy.shows_route(route, listing.rules)}

    def serialized(heat: str, seat: Seat) -> dict[str, Any]:
        return seat._asdict() | {
            "heat": heat,
            "player": player(privacy, seat.player, seat.name, seat.number),
            "reason": None if seat.route in hidden_routes else seat.reason,
            "stack": number(seat.stack) if shows_stacks and seat.stack is not None else None,
            "working": seat.working if shows_stacks else None,
        }

    about = {
        "final": {"key": listing.final.key, "name": listing.final.name},
        "start": listing.period.start,
        "end": listing.period.end,
        "closed": listing.closed,
        "held_on": listing.held_on,
        "venue": listing.venue and venue(listing.venue.pk, listing.venue.name),
    }
    lists = (heat.admitted for heat in heats)
    seats = [(heat.heat, seat) for heat in lists for seat in (heat.alternates if asked.alternates else heat.seats)]
    return about | asked.of(request, seats, lambda page: starmap(serialized, page))
