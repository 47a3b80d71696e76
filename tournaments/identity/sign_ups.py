"""Newcomers who sign up from a poster. A sign-up never changes a player who exists; only a manager can join the two."""

from league.access.player_logins import BY_THE_PLAYER, email_link, email_welcome
from league.changes.writing import Write
from league.core.errors import Refused
from league.core.names import fold
from league.models import League, Player, Venue
from league.roster.finding import player_numbered, players_named
from league.roster.saving import add_players
from league.rules.night import night_rules
from league.rules.versions import rulebook
from tournaments.identity.players import current, numbered
from tournaments.identity.search import lookalikes
from tournaments.models import Poster, SignUp


def minimum_age(league: League, venue: Venue) -> int:
    return max(night_rules(rulebook(league).on(league.today())).minimum_age, venue.minimum_age or 0)


def sign_up(write: Write, poster: Poster, name: str, email: str, referrer: str) -> None:
    """Add the player, or leave that to a manager. It returns nothing, so that the page can't reveal who is a member."""
    league, age = write.league, minimum_age(write.league, poster.venue)
    row = SignUp(league=league, venue=poster.venue, name=name, email=email, referrer=referrer, minimum_age=age)
    if known := [one for one in players_named(league, name) if one.email.lower() == email.lower()]:
        email_link(known[0])
        return
    earlier = league.sign_ups.filter(email__iexact=email, player=None).values_list("name", flat=True)
    if fold(name) in map(fold, earlier):
        return
    # A shared address doesn't hold a newcomer back, or the public list of players would show which ones are known.
    waits = league.private or bool(_named_alike(row))
    row.on_desk = waits or bool(possible_duplicates(row)) or bool(referrer and not find_referrer(row))
    row.save()
    write.log("received", row, reason=BY_THE_PLAYER)
    if not waits:
        _add_player(write, row)


def possible_duplicates(row: SignUp) -> list[Player]:
    """The players whose name is the same or close, or who have the same address."""
    same_address = Player.objects.current().filter(league=row.league, email__iexact=row.email).order_by("pk")[:5]
    return [one for one in dict.fromkeys([*_named_alike(row), *same_address]) if one.pk != row.player_id]


def find_referrer(row: SignUp) -> Player | None:
    """By number, name or display name, if that means only one player."""
    if not row.referrer:
        return None
    chosen = Player.objects.current().filter(league=row.league, display_name__gt="", display_name__iexact=row.referrer)
    by_number = player_numbered(row.league, row.referrer)
    found = [by_number] if by_number else players_named(row.league, row.referrer) or list(chosen)
    return found[0] if len(found) == 1 else None


def add_as_new(write: Write, pk: int) -> Player:
    row = _take_off_desk(write, pk)
    return row.player or _add_player(write, row)


def join_to_player(write: Write, pk: int, player: Player) -> Player:
    """The manager says that the newcomer is this player, who then has the address that was typed."""
    row, player = _take_off_desk(write, pk), current(write, player)
    if row.player or player.anonymised:
        raise Refused(f"This sign-up can't be joined to {numbered(player)}.")
    if player.email and player.email.lower() != row.email.lower():
        raise Refused(f"{numbered(player)} has another email address. If the new one is right, change it there first.")
    if not player.email:
        player.email = row.email
        player.save(update_fields=["email"])
        write.log("changed", player, after={"email": row.email}, reason="From a sign-up")
    row.player = player
    row.save(update_fields=["player"])
    email_welcome(player)
    return player


def dismiss(write: Write, pk: int) -> None:
    """A sign-up that made no player is deleted, with all that was typed."""
    row = _take_off_desk(write, pk)
    if row.player is None:
        row.delete()


def _take_off_desk(write: Write, pk: int) -> SignUp:
    row = write.league.sign_ups.filter(pk=pk, on_desk=True).first()
    if row is None:
        raise Refused("This sign-up has been dealt with already.")
    row.on_desk = False
    row.save(update_fields=["on_desk"])
    write.log("dealt with", row)
    return row


def _named_alike(row: SignUp) -> list[Player]:
    newcomer = Player(league=row.league, name=row.name)
    newcomer.set_keys()
    return [*players_named(row.league, row.name), *lookalikes(newcomer)]


def _add_player(write: Write, row: SignUp) -> Player:
    player = Player(name=row.name, email=row.email, referred_by=find_referrer(row), home_venue=row.venue)
    add_players(write, [player])
    row.player = player
    row.save(update_fields=["player"])
    email_welcome(player)
    return player
