"""The door list of a final: who may sit down, with which chips, and who has arrived."""

import datetime

from league.changes.writing import Write
from league.core.errors import Refused
from league.models import League, Player
from league.models.areas import Area
from league.rules.engine.chips import break_into_chips
from league.rules.versions import rulebook
from points.finals.keys import heat_lookups
from points.finals.lists import Qualifiers, qualifiers
from points.finals.qualifying.inputs import survivors, suspended_on
from points.finals.series import Series
from points.models import DoorCheckIn
from tournaments.results.checks.door_lists import DoorList, DoorSeat

# For a league whose rules name none.
USUAL_DENOMINATIONS = (25, 100, 500, 1000, 5000)


def door_list(league: League, key: str, day: datetime.date, played_on: datetime.date | None = None) -> DoorList:
    """For the period that holds `day`, by name. Suspensions are read now, for the day on which the final is played."""
    listing = qualifiers(league, key, day)
    # The chips on the table are today's, whatever the rules were when the period closed.
    denominations = rulebook(league).on(listing.day).denominations or USUAL_DENOMINATIONS
    suspended = suspended_on(league, played_on) if played_on else listing.suspended
    arrived = set(_check_ins(league, listing).values())
    splits = {stack: break_into_chips(stack, denominations) for stack in {s.stack or 0 for s in listing.seats}}
    seats = [
        DoorSeat(
            seat.player,
            seat.name,
            seat.number,
            seat.route,
            seat.stack or 0,
            *splits[seat.stack or 0],
            checked_in=seat.player in arrived,
            suspended=seat.player in suspended,
        )
        for seat in sorted(listing.seats, key=lambda seat: seat.name.casefold())
    ]
    venue_id = listing.venue.pk if listing.venue else None
    return DoorList(listing.title, listing.closed, listing.held_on, venue_id, denominations, seats)


def door_list_for_game(
    league: League,
    key: str,
    played_on: datetime.date,
    entered_for: datetime.date | None = None,
    venue: int | None = None,
    heat: str = "",
) -> DoorList:
    series = Series(league, key)
    period = series.played_for(played_on, entered_for)
    if period is None:
        raise Refused(f"No period of the final “{key}” ended before {played_on}.")
    if series.has_heats(period):
        event = league.events.filter(venue=venue, date=played_on).first()
        night = Area(venue=venue, weekday=event.night_weekday if event else played_on.weekday())
        area = series.areas.holding(night, series.final(period).per) if venue else None
        key = series.heat_named(period, heat or series.areas.name(area or Area(venue=venue))).key
    return door_list(league, key, period.end, played_on)


def _check_ins(league: League, listing: Qualifiers) -> dict[int, int]:
    """The player of each check-in, by its id."""
    own = heat_lookups(listing.key, "period__")
    rows = DoorCheckIn.objects.filter(period__league=league, period__end=listing.period.end, **own)
    players = dict(rows.values_list("pk", "player_id"))
    now = survivors(players.values())
    return {pk: now[player] for pk, player in players.items()}


def check_in(write: Write, key: str, day: datetime.date, player: Player, arrived: bool = True) -> None:
    """Mark a player as arrived, or take that back. Doing either twice changes nothing."""
    series = Series(write.league, key)
    listing = qualifiers(write.league, key, day)
    own = [pk for pk, who in _check_ins(write.league, listing).items() if who == player.pk]
    if arrived == bool(own):
        return
    row = series.row(listing.period)
    if not arrived:
        DoorCheckIn.objects.filter(pk__in=own).delete()
    elif listing.seat_of(player.pk) is None:
        raise Refused(f"{player} has no seat in this final.")
    elif player.pk in listing.suspended:
        raise Refused(f"{player} is suspended. A manager can withdraw the seat or lift the suspension.")
    elif row.seat_limit is not None and len(set(_check_ins(write.league, listing).values())) >= row.seat_limit:
        raise Refused(f"All {row.seat_limit:,} seats are taken. A manager can raise the seat limit.")
    else:
        row.check_ins.create(player=player)
    write.log("checked in" if arrived else "undid a check-in", row, title=f"{player}, {row}")
