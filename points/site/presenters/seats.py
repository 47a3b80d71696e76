"""A final's list as the public may see it."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from points.engine.periods import Period
from points.engine.prospects import Cut
from points.finals.lists import Qualifiers, Seat, list_for_page
from points.finals.series import Series
from points.site.requests.league_request import LeagueRequest, query_string
from tournaments.models import Game

# How long a final with no date is taken to be still to come, once its period has ended.
_USUALLY_WITHIN = datetime.timedelta(days=21)


@dataclass(frozen=True)
class PublicList:
    request: LeagueRequest
    listing: Qualifiers

    def __post_init__(self) -> None:
        object.__setattr__(self, "listing", self.listing.admitted)

    @cached_property
    def address(self) -> str:
        month = "" if self.is_current else self.listing.period.slug
        return self.request.url("final", self.listing.key) + query_string({"month": month})

    @cached_property
    def shows_stacks(self) -> bool:
        return self.request.privacy.shows_formula(self.listing.final.stack) and self.listing.final.stack.text != "0"

    @cached_property
    def hidden_routes(self) -> set[str]:
        """Those whose figures would give hidden money away."""
        privacy = self.request.privacy
        return {route.name for route in self.listing.final.routes if not privacy.shows_route(route, self.listing.rules)}

    @property
    def cuts(self) -> list[Cut]:
        return [cut for cut in self.listing.cuts if cut.route.name not in self.hidden_routes]

    def public_seats(self, seats: Iterable[Seat]) -> list[Seat]:
        return [
            seat._replace(
                name=self.request.privacy.name(seat.name, seat.player),
                reason=self._reason(seat.route, seat.reason),
                other_routes=tuple((route, self._reason(route, standing)) for route, standing in seat.other_routes),
                stack=seat.stack if self.shows_stacks else None,
                working=seat.working if self.shows_stacks and seat.stack is not None else "",
            )
            for seat in seats
        ]

    def _reason(self, route: str, reason: str) -> str:
        return "" if route in self.hidden_routes else reason

    @property
    def is_current(self) -> bool:
        return self.listing.period.start <= self.request.today <= self.listing.period.end

    @property
    def days_left(self) -> int | None:
        """Today included. None unless a game played today would count."""
        days = (self.listing.period.end - self.request.today).days + 1
        return days if self.is_current and not self.listing.closed else None

    def awaited(self) -> "PublicList | None":
        """The list of the period before, while its final is still to be played."""
        return awaited_list(self.request, Series(self.request.league, self.listing.key), self.listing.previous)


def awaited_list(request: LeagueRequest, series: Series, period: Period | None) -> PublicList | None:
    """The list of a period that has ended, while its final is still to be played."""
    if period is None or (series.is_heat and not series.is_held(period)):
        return None
    is_fed, row = any(route.final for route in series.final(period).routes), series.rows.get(period.end)
    # A later stage waits for the ones before it.
    if (series.held_on(period) or period.end + _USUALLY_WITHIN * (4 if is_fed else 1)) < request.today:
        return None
    if (row and row.not_played) or any(game.status == Game.Status.FINISHED for game in series.games(period)):
        return None
    earlier = list_for_page(request.league, series.key, period.start)
    unplayed = earlier.has_heats and any(heat.awaits_result(period) for heat in series.heats(period))
    expected = is_fed and not earlier.has_heats and series.awaits_result(period)
    return PublicList(request, earlier) if earlier.seats or earlier.withdrawn or unplayed or expected else None
