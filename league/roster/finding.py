"""Finding leagues, players and venues by name or number."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from league.core.database.bulk import batches
from league.core.database.prepared import _prepared_records
from league.core.errors import Refused
from league.core.names import fold, fold_number
from league.models import League, Player, PlayerAlias, Venue, VenueAlias


@_prepared_records
def _leagues_at(slug: str) -> QuerySet[League]:
    return League.objects.filter(slug=slug).order_by()


@_prepared_records
def _players_with_key(league: int, key: str) -> QuerySet[Player]:
    # A union, as "this or that" would make the database go through all the league's players.
    own = Player.objects.filter(league=league, key=key).order_by().values("pk")
    aliased = PlayerAlias.objects.filter(league=league, key=key).order_by().values("player_id")
    return Player.objects.current().filter(pk__in=own.union(aliased)).order_by("pk")


@_prepared_records
def _venues_with_key(league: int, key: str) -> QuerySet[Venue]:
    aliased = VenueAlias.objects.filter(league=league, key=key).values("venue_id")
    return Venue.objects.filter(Q(key=key) | Q(pk__in=aliased), league=league)


def find_league(slug: str) -> League:
    league = next(iter(_leagues_at(slug)), None)
    if league is None:
        known = ", ".join(League.objects.values_list("slug", flat=True)) or "none yet; load_rules makes one"
        raise Refused(f"There is no league “{slug}”. Leagues: {known}.")
    return league


def players_named(league: League, name: str) -> list[Player]:
    """Everyone who goes by this name or alias."""
    key = fold(name)
    return _players_with_key(league.pk, key) if key else []


def player_numbered(league: League, number: str) -> Player | None:
    number = fold_number(number)
    if not number:
        return None
    player = Player.objects.current().filter(league=league, number=number).first()
    alias = None if player else PlayerAlias.objects.filter(league=league, number=number).first()
    return alias.player if alias else player


def find_player(league: League, text: str) -> Player:
    """The player with this number, name or alias."""
    numbered = player_numbered(league, text)
    found = [numbered] if numbered else players_named(league, text)
    if not found:
        raise Refused(f"There is no player “{text}” in {league}.")
    if len(found) > 1:
        numbers = " or ".join(player.number for player in found)
        raise Refused(f"{len(found)} players are called “{text}”. Give the number instead: {numbers}.")
    return found[0]


def player_names(ids: Iterable[int]) -> dict[int, str]:
    return {
        pk: name
        for batch in batches(set(ids))
        for pk, name in Player.objects.filter(pk__in=batch).values_list("pk", "name")
    }


def venue_named(league: League, name: str) -> Venue | None:
    return next(iter(_venues_with_key(league.pk, fold(name))), None)


def find_venue(league: League, name: str) -> Venue:
    venue = venue_named(league, name)
    if venue is None:
        raise Refused(f"There is no venue “{name}” in {league}.")
    return venue
