"""The games and finals that are still to be played, for the lists of next games and for calendars."""

import datetime
import zoneinfo
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from league.models import Venue
from points.finals.history import past_finals
from points.site.requests.league_request import LeagueRequest
from tournaments.calendar.schedules import NextGame, next_games
from tournaments.models import Award, Game


class ComingGame(NamedTuple):
    # The same for as long as this is the same game, whatever becomes of its time.
    key: str
    title: str
    date: datetime.date
    # A final may have no time and no venue yet.
    starts_at: datetime.datetime | None
    venue: Venue | None
    address: str
    note: str
    offers: list[str]
    # The page of the night. A final has none but its own.
    night_address: str = ""
    # As in `NextGame`.
    kind: str | None = None


def coming_games(
    request: LeagueRequest, most: int | None, venue: Venue | None = None, days: int = 57
) -> list[ComingGame]:
    """Soonest first. A final that has a date is never crowded out by the games before it."""
    finals = list(islice(_finals(request, venue), most))
    games = islice(_games(request, venue, request.today, days), most and most - len(finals))
    return sorted([*finals, *games], key=lambda game: game.date)


def games_on(request: LeagueRequest, venue: Venue, date: datetime.date) -> list[ComingGame]:
    return list(_games(request, venue, date, 1))


def offers(request: LeagueRequest, game: NextGame) -> list[str]:
    points, wins = request.book.multipliers(game.date, game.venue.pk)
    return [f"{what} × {factor:g}" for what, factor in (("Points", float(points)), ("Wins", wins)) if factor != 1]


def _games(request: LeagueRequest, venue: Venue | None, first: datetime.date, days: int) -> Iterator[ComingGame]:
    """Where a venue starts two games on one day, the first result stands for the first of them."""
    from_today = {"event__league": request.league, "event__date__gte": request.today}
    played = Counter(Game.objects.finished().filter(**from_today).values_list("event__venue", "event__date"))
    # As on the desk, an award outside any game is a result too: too few came to play.
    played |= Counter({*Award.objects.filter(game=None, **from_today).values_list("event__venue", "event__date")})
    listed: Counter[tuple[int, datetime.date]] = Counter()
    for game in next_games(request.league, venue, days=days, first=first):
        event = game.venue.pk, game.date
        listed[event] += 1
        if listed[event] > played[event]:
            key, address = f"{game.venue.pk}-{game.date:%Y%m%d}-{listed[event]}", request.url("venue", game.venue.pk)
            when_and_where = game.date, game.starts_at, game.venue
            night = request.url("night", game.venue.pk, game.date)
            yield ComingGame(
                key, game.venue.name, *when_and_where, address, game.note, offers(request, game), night, game.kind
            )


def _finals(request: LeagueRequest, venue: Venue | None) -> Iterator[ComingGame]:
    dated = (
        request.league.final_periods.filter(held_on__gte=request.today)
        .select_related("venue", "heat_region", "heat_venue")
        .defer("rules")
    )
    rows = list((dated.filter(venue=venue) if venue else dated).order_by("held_on", "pk"))
    played = {(final.key, final.period) for final in past_finals(request.league) if final.games} if rows else set()
    for row in rows:
        # The rules may have renamed or dropped a final since its date was set.
        final = row if row.state == row.State.CLOSED else request.book.on(row.end).finals.get(row.final)
        if final and row.held_on and not row.not_played and (row.key, row.period) not in played:
            key, address = f"final-{row.pk}", f"{request.url('final', row.key)}?month={row.period.slug}"
            zone = zoneinfo.ZoneInfo(request.league.time_zone)
            starts_at = None if row.time is None else datetime.datetime.combine(row.held_on, row.time, zone)
            title = ", ".join(filter(None, (final.name, row.named_heat)))
            yield ComingGame(
                key, title, row.held_on, starts_at, row.venue, address, row.period.title, ["Final"] * bool(starts_at)
            )
