"""One-time links. A link does only what its maker could still do at the moment it is used."""

import datetime
import hashlib
import secrets
from collections.abc import Collection

from django.urls import reverse
from django.utils import timezone

from league.access.roles import checked_region, checked_venues, grantable_roles, may_grant, may_reset_password, set_role
from league.access.scope import Scope, scope_in
from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.mail.links import absolute_link
from league.mail.outbox import drop_emails, queue_email
from league.models import Email, Invitation, League, Region, Staff, User, Venue

LIFETIME = datetime.timedelta(days=7)
_RISING: list[str] = [Staff.Role.MEMBER, Staff.Role.HOST, Staff.Role.REGIONAL, Staff.Role.MANAGER]


def invite(
    scope: Scope, name: str, role: str, venues: Collection[Venue] = (), region: Region | None = None, email: str = ""
) -> str:
    """Returns the link's token, which can't be had again."""
    if role not in grantable_roles(scope):
        raise Refused(f"You can't invite a {role}.")
    venues, region = checked_venues(role, venues), checked_region(role, region)
    if not may_grant(scope, role, venues):
        raise Refused("You can invite a host only to the venues of your own region.")
    with writing(scope.league, scope.user) as write:
        invitation, token = _issue(scope.league, scope.user, name=name, role=role, region=region, email=email)
        invitation.venues.set(venues)
        _email(invitation, token)
        write.log("made", invitation, after={"role": role, "venues": str(region or ", ".join(map(str, venues)))})
    return token


def invite_host(write: Write, name: str, email: str, venues: Collection[Venue]) -> tuple[Invitation, str]:
    """For a manager's sheet of venues, which a command may import with no login. Returns the link's token too."""
    invitation, token = _issue(write.league, write.user, name=name[:150], email=email, role=Staff.Role.HOST)
    invitation.venues.set(venues)
    _email(invitation, token)
    write.log("made", invitation, after={"role": invitation.role, "venues": ", ".join(map(str, venues))})
    return invitation, token


def password_link(scope: Scope, login: User) -> str:
    """Returns the token of a link that sets a new password. Earlier ones stop working."""
    with writing(scope.league, scope.user) as write:
        if not may_reset_password(scope, login):
            raise Refused(f"{login} also has rights beyond yours. Ask the owner of this site to reset the password.")
        for earlier in Invitation.objects.filter(login=login):
            _remove(earlier)
        invitation, token = _issue(scope.league, scope.user, name=login.username, login=login, email=login.email)
        _email(invitation, token)
        write.log("made", invitation)
    return token


def find_invitation(token: str) -> Invitation | None:
    live = Invitation.objects.filter(expires_at__gt=timezone.now()).select_related("league", "made_by", "login")
    invitation = live.filter(digest=_digest(token)).first()
    if invitation is None or invitation.made_by is None:
        return invitation
    if (maker := scope_in(invitation.made_by, invitation.league)) is None:
        return None
    if invitation.login:
        return invitation if invitation.login.is_active and may_reset_password(maker, invitation.login) else None
    return invitation if may_grant(maker, invitation.role, invitation.venues.all()) else None


def accept(invitation: Invitation, token: str, user: User) -> None:
    """Give the role to a login, storing it if it is new. A role that it has is only ever widened."""
    with writing(invitation.league, user if user.pk else None) as write:
        venues = {*invitation.venues.all()}
        _use_up(token)
        if user.pk is None:
            if User.objects.filter(username__iexact=user.username).exists():
                raise Refused(f"The username {user.username} has just been taken. Choose another.")
            user.save()
            write.user = user
        held = Staff.objects.filter(league=invitation.league, user=user).first()
        if held and _spans_regions(held, invitation, venues):
            raise Refused(f"{user} has a role in another part of the league. Ask a manager to change it.")
        if user.is_superuser or (held and _RISING.index(held.role) > _RISING.index(invitation.role)):
            raise Refused(f"As {user} you can already do all of this. The link is unused: send it on.")
        write.log("accepted", invitation)
        set_role(write, user, invitation.role, venues | {*(held.venues.all() if held else ())}, invitation.region)
        if invitation.email:
            write.league.hosts.filter(email=invitation.email.lower(), login=None).update(login=user)


def _spans_regions(held: Staff, invitation: Invitation, venues: Collection[Venue]) -> bool:
    """A regional manager has one region and no venue outside it, so one role can't then stand for both."""
    regions = {held.region_id, invitation.region_id} - {None}
    return bool(regions) and len(regions | {venue.region_id for venue in (*venues, *held.venues.all())}) > 1


def change_password(invitation: Invitation, token: str, login: User) -> None:
    """Store the new password that `login` carries. Its other sessions end."""
    with writing(invitation.league, login) as write:
        _use_up(token)
        login.save(update_fields=["password"])
        write.log("used", invitation)


def withdraw(write: Write, invitation: Invitation) -> None:
    write.log("withdrew", invitation)
    _remove(invitation)


def _remove(invitation: Invitation) -> None:
    unsent = Email.objects.filter(league=invitation.league_id, key=_email_key(invitation))
    drop_emails(unsent, "Its link had been used or withdrawn.")
    invitation.delete()


def _email(invitation: Invitation, token: str) -> None:
    context = {
        **{"link": absolute_link(reverse("accounts:link", args=[token])), "days": LIFETIME.days},
        **{"login": invitation.login, "made_by": invitation.made_by},
        "role": invitation.get_role_display().partition(":")[0].lower(),
        "venues": ", ".join(map(str, invitation.venues.all())),
    }
    league, to, key = invitation.league, invitation.email, _email_key(invitation)
    subject, name = ("Choose a new password", "password") if invitation.login else (f"Join {league}", "join")
    queue_email(league, to, key, subject, f"league/mail/{name}", context, secret=True, expires_in=LIFETIME)


def _email_key(invitation: Invitation) -> str:
    return f"staff invitation {invitation.digest[:32]}"


def _issue(league: League, maker: User | None, **details: object) -> tuple[Invitation, str]:
    token = secrets.token_urlsafe(24)
    expiry = timezone.now() + LIFETIME
    made = Invitation(league=league, made_by=maker, digest=_digest(token), expires_at=expiry, **details)
    made.save()
    return made, token


def _use_up(token: str) -> None:
    """Looked up again under the league's lock, so that of two people with one link only one gets in."""
    invitation = find_invitation(token)
    if invitation is None:
        raise Refused("This link has just been used or withdrawn.")
    _remove(invitation)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
