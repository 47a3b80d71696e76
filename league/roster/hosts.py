"""Finding and adding the people who host."""

from collections.abc import Collection

from django.db.models import QuerySet

from league.changes.writing import Write, snapshot
from league.models import Host, League, Staff, User


def host_with_login(write: Write, login: User) -> Host:
    """Added if they have never hosted, unless a host without a login has their email address."""
    hosts = write.league.hosts
    if found := hosts.filter(login=login).first():
        return found
    if login.email and (found := hosts.filter(login=None, email=login.email.lower()).first()):
        return _link(write, found, login)
    return _add(write, login=login)


def host_with_email(write: Write, email: str) -> tuple[Host, bool]:
    """With whether they are new."""
    hosts, email = write.league.hosts, email.lower()
    if found := hosts.filter(email=email).first() or hosts.filter(login__email__iexact=email).first():
        return found, False
    login = User.objects.filter(roles__league=write.league, email__iexact=email).first()
    return _add(write, email=email, login=login), True


def host_with_name(write: Write, name: str) -> Host:
    """A new one, who has neither an email address nor a login."""
    return _add(write, name=name)


def hosts_within(league: League, venue_ids: Collection[int] | None) -> QuerySet[Host]:
    """Those who work at none but these venues, so that whoever manages the venues may change them."""
    if venue_ids is None:
        return league.hosts.all()
    others = league.venue_set.exclude(pk__in=venue_ids)
    beyond = league.staff.exclude(role=Staff.Role.HOST) | league.staff.filter(venues__in=others)
    hosts = league.hosts.exclude(login__in=beyond.values("user")).exclude(login__is_superuser=True)
    hosts = hosts.exclude(schedules__venue__in=others).exclude(events__venue__in=others)
    return hosts.exclude(email__in=league.invitations.filter(venues__in=others).exclude(email="").values("email"))


def _add(write: Write, **details: object) -> Host:
    host = Host.objects.create(league=write.league, **details)
    write.log("added", host, after=snapshot(host))
    return host


def _link(write: Write, host: Host, login: User) -> Host:
    host.login = login
    host.save(update_fields=["login"])
    write.log("changed", host, after={"login": login.username})
    return host
