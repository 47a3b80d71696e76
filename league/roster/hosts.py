"""Finding and adding the people who host."""

from league.changes.writing import Write, snapshot
from league.models import Host, User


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


def _add(write: Write, **details: object) -> Host:
    host = Host.objects.create(league=write.league, **details)
    write.log("added", host, after=snapshot(host))
    return host


def _link(write: Write, host: Host, login: User) -> Host:
    host.login = login
    host.save(update_fields=["login"])
    write.log("changed", host, after={"login": login.username})
    return host
