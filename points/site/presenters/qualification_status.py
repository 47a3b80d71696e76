"""The answer to "Am I in?"."""

from collections.abc import Iterator
from typing import Any

from league.core.phrases import listed
from league.models.areas import Area
from league.rules.engine.rules import Rules
from league.rules.engine.stages import feeders_first
from points.engine.periods import Period
from points.engine.prospects import Prospect
from points.finals.lists import Qualifiers, list_for_page
from points.finals.series import Series
from points.models import Score
from points.site.presenters.seats import PublicList, awaited_list
from points.site.requests.league_request import LeagueRequest


def qualification_status(request: LeagueRequest, player: int) -> list[dict[str, Any]]:
    """For each final's running period and, before it, any final yet to be played that concerns the player."""
    found = []
    for series in (Series(request.league, key) for key in feeders_first(request.rules)):
        earlier = series.calendar.ended_before(request.today)
        for heat in _heats_of(series, earlier, player):
            if (coming := awaited_list(request, heat, earlier)) and _is_waiting(coming.listing, heat, player):
                found.append(_chance(coming, player))
        for heat in _heats_of(series, series.calendar.holding(request.today), player):
            listing = list_for_page(request.league, heat.key, request.today)
            if not (listing.race and player in listing.race.results.elsewhere) or listing.seat_of(player):
                found.append(_chance(PublicList(request, listing), player))
    return found


def _heats_of(series: Series, period: Period | None, player: int) -> list[Series]:
    """Those in which the player has a result, or was given a seat."""
    if period is None or not series.has_heats(period):
        return [series] * (period is not None)
    scores = Score.objects.live(series.league).filter(player=player, date__range=period).exclude(venue=None)
    played = scores.values_list("venue", "date", "event__weekday")
    nights = {Area(None, venue, date.weekday() if moved is None else moved) for venue, date, moved in played}
    own = {series.areas.holding(night, series.final(period).per) for night in nights}
    rows = series.league.final_periods.filter(final=series.key, end=period.end, overrides__player=player)
    own.update(row.area for row in rows.defer("rules"))
    per = series.final(period).per
    heats = (Series(series.league, area.key_of(series.key)) for area in own if area and area.per == per)
    return sorted((heat for heat in heats if heat.is_held(period)), key=lambda heat: heat.heat_name.casefold())


def _is_waiting(listing: Qualifiers, series: Series, player: int) -> bool:
    """After its period, a final concerns those on its list, and those whom an earlier final may yet send on."""
    if listing.concerns(player):
        return True
    is_fed = any(route.final for route in listing.final.routes)
    played = Score.objects.live(series.league).filter(player=player, date__range=listing.period)
    return is_fed and not listing.closed and played.exists()


def _chance(public: PublicList, player: int) -> dict[str, Any]:
    own = public.listing.chances(player)
    # Once the period is over, only an earlier final can still earn a seat.
    routes = [one for one in own.routes if (public.days_left or one.route.final) and own.eligible and not own.seat]
    in_line = public.listing.alternates[own.alternate - 1 : own.alternate] if own.alternate else []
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
    if prospect.route.final:
        return
    if kinds is not None and rules.kinds.keys() - kinds:
        counted = (kind.name.lower() for key, kind in rules.kinds.items() if key in kinds)
        yield f"{name} counts only {listed(counted)} games."
    if prospect.route.limits or rules.boards[prospect.route.board].limits:
        yield f"The limits of {name} follow the games held, so these are the figures so far."
    if prospect.board.rolls:
        yield f"{name} is a rolling board, so older results drop off it."
    if prospect.board.formula:
        yield f"{name} counts points as the board “{prospect.board.name}” gives them."
