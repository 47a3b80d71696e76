"""Signing players in, by a link that is emailed to them or that staff show as a QR code.

django-sesame makes and checks the links. A session holds one player for each league, beside any staff login and
apart from it: `request.user` never changes.
"""

import datetime
import uuid
from dataclasses import dataclass
from typing import NamedTuple

import humanize
from django.contrib.auth.hashers import make_password
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.middleware.csrf import rotate_token
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from sesame.backends import SesameBackendMixin
from sesame.utils import get_token

from league.access.scope import Scope
from league.access.throttling import throttle
from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.core.names import _as_id
from league.mail.links import absolute_link
from league.mail.outbox import queue_email, sends_email
from league.models import League, Player, PlayerLogin

# The reason that the change log gives, as no staff login made the change.
BY_THE_PLAYER = "Done by the player"
_SESSION_KEY = "players"
_HOUR = datetime.timedelta(hours=1)
# Where a link came from. A host's is scanned on the spot, and a manager's may be sent on by text.
_EMAIL, _NEW_EMAIL, _HOST, _MANAGER = "email", "new email", "host", "manager"
_LIFETIMES = {_EMAIL: _HOUR, _NEW_EMAIL: _HOUR, _HOST: _HOUR / 4, _MANAGER: datetime.timedelta(days=7)}
# A family may share an address, and then each gets a link.
_MOST_AT_ONE_ADDRESS = 5


class SignIn(NamedTuple):
    login: PlayerLogin
    source: str

    @property
    def player(self) -> Player:
        return self.login.current_player

    @property
    def sees_contact_details(self) -> bool:
        """Hosts may not see them, and a host could scan the code themselves."""
        return self.source != _HOST


@dataclass
class _Links(SesameBackendMixin):
    login: PlayerLogin

    def get_user(self, pk: int) -> PlayerLogin | None:
        return self.login if pk == self.login.pk else None


def logins_of(player: Player) -> QuerySet[PlayerLogin]:
    """With those of the duplicates that were merged into the player."""
    return PlayerLogin.objects.filter(Q(player=player) | Q(player__merged_into=player))


def signed_in(request: HttpRequest, league: League) -> SignIn | None:
    pk, source, stamp = request.session.get(_SESSION_KEY, {}).get(str(league.pk), (0, "", ""))
    login = _find_login(league, pk) if pk else None
    if login is None or not constant_time_compare(stamp, _stamp(login, source)):
        return None
    # As for staff, it ends 14 days after it was last used, and is saved only once a day.
    if request.session.get("renewed") != (today := str(timezone.localdate())):
        request.session["renewed"] = today
    return SignIn(login, source)


def signed_in_player(request: HttpRequest, league: League) -> Player | None:
    """Never for a page that goes into the shared cache."""
    found = signed_in(request, league)
    return found.player if found else None


def signed_in_leagues(request: HttpRequest) -> list[League]:
    leagues = League.objects.filter(pk__in=list(request.session.get(_SESSION_KEY, ())))
    return [league for league in leagues if signed_in(request, league)]


def email_links(league: League, address: str) -> None:
    """Send a link for each player who has this address. It looks the same to the caller if there is none."""
    throttle_emails(league, address)
    players = Player.objects.current().filter(league=league, email__iexact=address, anonymised=False)
    for player in players.order_by("pk")[:_MOST_AT_ONE_ADDRESS]:
        email_link(player)


def email_link(player: Player) -> None:
    _send(_login_for(player), _EMAIL, player, f"Sign in to {player.league} as {player}", "league/mail/sign_in")


def email_welcome(player: Player) -> None:
    """With their number and a sign-in link."""
    _send(_login_for(player), _EMAIL, player, f"Welcome to {player.league}", "league/mail/welcome")


def may_add_email(who: SignIn) -> bool:
    """A host must not come to read a player's other details by giving an address of their own."""
    player = who.player
    return sends_email() and not player.email and (who.sees_contact_details or not (player.phone or player.birthday))


def add_email(who: SignIn, address: str) -> None:
    """A player with no address gives one. It becomes theirs when they use the link that is sent to it."""
    login, player = who.login, who.player
    if not may_add_email(who):
        raise Refused("The league has contact details for you already. A manager can change them.")
    throttle_emails(player.league, address)
    throttle("new email", login.pk, limit=5, per=_HOUR)
    login.new_email = address
    login.save(update_fields=["new_email"])
    _send(login, _NEW_EMAIL, address, f"Confirm your address for {player.league}", "league/mail/sign_in")


def code_from_staff(scope: Scope, player: Player) -> tuple[str, str]:
    """The path of a link for a player who is there in person, and how long it lasts, in words."""
    if player.anonymised:
        raise Refused(f"{player} was anonymised, and so can't sign in.")
    throttle("sign-in code", scope.user.pk, limit=200, per=_HOUR)
    source = _MANAGER if scope.is_manager else _HOST
    with writing(scope.league, scope.user) as write:
        write.log("made a sign-in code for", player)
        return _path(_login_for(player), source), humanize.naturaldelta(_LIFETIMES[source])


def find_link(league: League, token: str) -> SignIn | None:
    """Whom a link would sign in. Looking uses nothing up, since mail scanners open links."""
    pk, _, signed = token.partition("-")
    login = _find_login(league, _as_id(pk))
    for source, lifetime in _LIFETIMES.items():
        if login and _Links(login).authenticate(None, signed, _scope(login, source), lifetime):
            return SignIn(login, source)
    return None


def sign_in(request: HttpRequest, link: SignIn) -> bool:
    """Use up the link, and with it every earlier one. False if someone else has just done so."""
    login, league = link.login, link.player.league
    unused = PlayerLogin.objects.filter(pk=login.pk, last_login=login.last_login)
    if not unused.update(last_login=timezone.now(), first_signed_in=login.first_signed_in or league.today()):
        return False
    source = link.source
    if source == _NEW_EMAIL:
        _confirm_email(login)
        source = _EMAIL
    request.session.cycle_key()
    rotate_token(request)
    _keep(request, league, [login.pk, source, _stamp(login, source)])
    return True


def sign_out(request: HttpRequest, league: League) -> None:
    _keep(request, league, None)


def sign_out_everywhere(write: Write, player: Player) -> None:
    """Links that have not been used stop working too."""
    logins_of(player).update(password=make_password(None), new_email="")
    write.log("signed out", player)


def _keep(request: HttpRequest, league: League, entry: list[object] | None) -> None:
    entries = {**request.session.get(_SESSION_KEY, {}), str(league.pk): entry}
    request.session[_SESSION_KEY] = {key: one for key, one in entries.items() if one}


def _confirm_email(login: PlayerLogin) -> None:
    player = login.current_player
    with writing(player.league) as write:
        if Player.objects.filter(pk=player.pk, email="", anonymised=False).update(email=login.new_email):
            write.log("changed", player, after={"email": login.new_email}, reason=BY_THE_PLAYER)
            login.player.refresh_from_db()
        PlayerLogin.objects.filter(pk=login.pk).update(new_email="")


def _scope(login: PlayerLogin, source: str) -> str:
    """What came through an address stops working when a manager corrects that address."""
    address = {_EMAIL: login.player.email, _NEW_EMAIL: login.new_email}.get(source, "")
    return f"{source} {address.lower()}" if address else source


def _stamp(login: PlayerLogin, source: str) -> str:
    return salted_hmac("player session", f"{login.password} {_scope(login, source)}", algorithm="sha256").hexdigest()


def _path(login: PlayerLogin, source: str) -> str:
    """The login's id leads, since the scope that the rest is checked against depends on the login."""
    token = f"{login.pk}-{get_token(login, _scope(login, source))}"
    return reverse("site:sign-in-link", args=[login.player.league.slug, token])


def _find_login(league: League, pk: int) -> PlayerLogin | None:
    logins = PlayerLogin.objects.filter(player__league=league, player__anonymised=False)
    return logins.select_related("player__merged_into").filter(pk=pk).first()


def _login_for(player: Player) -> PlayerLogin:
    return PlayerLogin.objects.get_or_create(player=player, defaults={"password": make_password(None)})[0]


def throttle_emails(league: League, address: str) -> None:
    """Count a request that may send a link to this address, whether or not the league knows it."""
    throttle("sign-in email", league.pk, address.lower(), limit=5, per=_HOUR)


def _send(login: PlayerLogin, source: str, to: Player | str, subject: str, template: str) -> None:
    lifetime = _LIFETIMES[source]
    context = {"link": absolute_link(_path(login, source)), "lasts": humanize.naturaldelta(lifetime)}
    key = f"sign in {uuid.uuid4()}"
    queue_email(login.player.league, to, key, subject, template, context, secret=True, expires_in=lifetime)
