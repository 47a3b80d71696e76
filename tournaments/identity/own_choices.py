"""What a signed-in player may decide about their own record."""

from django.db.models import QuerySet
from django.utils import timezone

from league.access.player_logins import BY_THE_PLAYER, logins_of
from league.changes.writing import Write
from league.core.errors import Refused
from league.core.names import fold
from league.models import League, Player, PlayerLogin
from league.roster.finding import players_named
from tournaments.identity.players import current


def set_display_name(write: Write, player: Player, name: str) -> None:
    """A blank one brings back the player's name."""
    player = current(write, player)
    name = "" if name == player.name and not write.league.short_names else name
    if name == player.display_name:
        return
    if name and _is_taken(player, name):
        raise Refused(f"Another player goes by “{name}”. Choose a different name.")
    write.log("changed", player, {"display name": player.display_name}, {"display name": name}, reason=BY_THE_PLAYER)
    player.display_name = name
    player.save(update_fields=["display_name"])
    write.touch_players([player.pk])
    write.standings_changed = True


def _is_taken(player: Player, name: str) -> bool:
    """Only public names count. Otherwise a refusal would confirm a name that the league keeps hidden."""
    others = Player.objects.current().filter(league=player.league, display_name__gt="").exclude(pk=player.pk)
    if fold(name) in map(fold, others.values_list("display_name", flat=True)):
        return True
    namesakes = [] if player.league.short_names or fold(name) == player.key else players_named(player.league, name)
    return any(one.key == fold(name) and not one.display_name for one in namesakes)


def ask_to_be_anonymised(write: Write, player: Player) -> None:
    if not has_asked(player):
        first = logins_of(player).earliest("pk")
        logins_of(player).filter(pk=first.pk).update(asked_to_be_anonymised=timezone.now())
        write.log("was asked to anonymise", player, reason=BY_THE_PLAYER)


def drop_request(write: Write, player: Player) -> None:
    """The player takes it back, or a manager declines it."""
    if has_asked(player):
        logins_of(player).update(asked_to_be_anonymised=None)
        write.log("dropped the request to anonymise", player, reason="" if write.user else BY_THE_PLAYER)


def has_asked(player: Player) -> bool:
    return logins_of(player).exclude(asked_to_be_anonymised=None).exists()


def anonymising_requests(league: League) -> QuerySet[PlayerLogin]:
    """The oldest first."""
    asking = PlayerLogin.objects.filter(player__league=league).exclude(asked_to_be_anonymised=None)
    return asking.select_related("player__merged_into").order_by("asked_to_be_anonymised")
