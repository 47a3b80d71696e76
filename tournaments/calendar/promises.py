"""Who has said that they will come to a night, and which venues a player calls their own."""

import datetime
from collections import defaultdict
from collections.abc import Collection

from league.access.player_logins import BY_THE_PLAYER
from league.changes.writing import Write
from league.core.database.bulk import batches
from league.core.errors import Refused
from league.models import Player, Venue
from tournaments.calendar.schedules import next_games
from tournaments.models import Event, Finish, Promise

_PLAYED_WITHIN = datetime.timedelta(weeks=8)


def set_promise(write: Write, player: Player, venue: Venue, date: datetime.date, coming: bool) -> None:
    promise = Promise.objects.filter(player=player, venue=venue, date=date)
    if promise.exists() == coming:
        return
    if not coming:
        promise.delete()
    elif date < write.league.today() or not next_games(write.league, venue, days=1, first=date):
        raise Refused(f"No game is coming at {venue} on that day.")
    elif player.suspensions.covering(date).exists():
        raise Refused("You can't play on that day. The league can tell you more.")
    else:
        promise.create(player=player, venue=venue, date=date)
    facts = {f"at {venue} on {date}": "coming" if coming else "not coming"}
    write.log("noted plans of", player, after=facts, reason=BY_THE_PLAYER)


def promised_players(event: Event) -> list[Player]:
    return list(Player.objects.filter(promises__venue=event.venue_id, promises__date=event.date).order_by("key", "pk"))


def own_venues(players: Collection[Player], today: datetime.date) -> dict[int, set[int]]:
    """By player: their home venue, and those where they have played in the last eight weeks."""
    found = defaultdict(set, {one.pk: {one.home_venue_id} for one in players if one.home_venue_id})
    for batch in batches(one.pk for one in players):
        recent = Finish.objects.filter(player__in=batch, game__event__date__gte=today - _PLAYED_WITHIN)
        for player, venue in recent.values_list("player", "game__event__venue").distinct():
            found[player].add(venue)
    return found
