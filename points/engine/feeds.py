"""Seats that come from the result of an earlier final."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from league.core.phrases import ordinal
from league.rules.engine.rules import Route
from points.engine.seats import seat_reason


class Placing(NamedTuple):
    place: int
    player: int


class Feed(NamedTuple):
    """One heat of a feeder final, as one route reads it."""

    # The final's name, and the heat's.
    name: str
    where: str
    # In order, without guests, the disqualified and the unplaced. None until there is a result.
    places: Sequence[Placing] | None
    field: int
    # Who held a seat there. Only a route with no limit reads it.
    seated: Sequence[int] = ()
    # Where the route has limits that follow the venue: the route as it applies to this heat.
    applied: Route | None = None


class Advance(NamedTuple):
    """Each is a list of players, with the reason of each."""

    seats: list[tuple[int, str]]
    barred: list[tuple[int, str]]
    alternates: list[tuple[int, str]]


def route_slots(route: Route, players: int) -> int | None:
    """How many seats a route gives in a race of so many. None for no limit."""
    limits = [] if route.top is None else [route.top]
    if route.top_percent is not None:
        limits.append(math.ceil(route.top_percent * players / 100))
    return min(limits, default=None)


def advance(route: Route, feed: Feed, skipped: Collection[int], suspended: Collection[int]) -> Advance:
    """Who goes on from one heat. Those who are `skipped` or `suspended` use no slot."""
    slots, found = route_slots(feed.applied or route, feed.field), Advance([], [], [])
    # A seat holder has no place, which the reason gives as 0.
    placings = [Placing(0, player) for player in feed.seated] if slots is None else feed.places or ()
    last = None if slots != 0 else -1
    for place, player in placings:
        entry = player, seat_reason("advanced", place, feed.name, feed.where)
        beyond = last is not None and place > last
        if player in suspended:
            found.barred.extend([] if beyond else [entry])
        elif player not in skipped:
            (found.alternates if beyond else found.seats).append(entry)
            last = place if not beyond and len(found.seats) == slots else last
    return found if slots != 0 else Advance([], [], [])


def what_it_takes(route: Route, feed: Feed, player: int) -> str:
    """For a player whom this heat has not sent on."""
    route = feed.applied or route
    slots = route_slots(route, feed.field)
    if route.top == 0:
        return f"No seats from the {feed.name} so far"
    if any(limit.key == "top" for limit in route.limits):
        return f"Finish near the top of the {feed.name}: each heat has its own number of seats"
    if route.top is None and route.top_percent is None:
        return f"Earn a seat in the {feed.name}"
    if feed.places is not None:
        place = next((placing.place for placing in feed.places if placing.player == player), None)
        return f"Played: {ordinal(place)}, and the top {slots} went on" if place else "Already played"
    limits = [str(route.top)] * (route.top is not None)
    limits += [] if route.top_percent is None else [f"{route.top_percent.normalize():f}%"]
    return f"Win the {feed.name}" if limits == ["1"] else f"Finish in the top {' and '.join(limits)} of the {feed.name}"
