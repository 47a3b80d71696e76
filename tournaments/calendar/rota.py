"""Who hosts and deals on each night, the gaps, and reminding a host of a late result."""

import datetime
from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from league.access.scope import Scope
from league.changes.writing import Write
from league.mail.links import absolute_link
from league.mail.outbox import queue_email
from league.models import Host, League, Player, Staff, Topic, User
from tournaments.calendar.schedules import overdue_events
from tournaments.models import Event, Game, Schedule

# So that setting up email, or backdating a schedule, doesn't send a year of reminders.
_REMINDED_WITHIN = datetime.timedelta(days=14)


def on_the_rota(events: QuerySet[Event]) -> QuerySet[Event]:
    """The nights that are expected, or were played."""
    games = Game.objects.filter(event=OuterRef("pk")).exclude(status=Game.Status.VOID)
    return events.filter(Q(time__isnull=False) | Exists(games), cancelled=False)


def staff_who_host(scope: Scope) -> QuerySet[Staff]:
    """Those whom this person may put on the rota."""
    staff = scope.league.staff.exclude(role=Staff.Role.MEMBER).filter(user__is_active=True)
    return staff if scope.is_manager else staff.filter(Q(user=scope.user) | Q(venues__in=scope.venues())).distinct()


def hosts_of(scope: Scope) -> QuerySet[Host]:
    """For anyone but a manager of the league, those who have to do with their venues."""
    hosts = scope.league.hosts.select_related("login")
    if scope.is_manager:
        return hosts
    known = Q(login__in=staff_who_host(scope).values("user"))
    known |= Q(email__in=scope.league.invitations.filter(venues__in=scope.venues()).exclude(email="").values("email"))
    for model in (Schedule, Event):
        known |= Q(pk__in=scope.limit(model._default_manager.all(), venue="venue").values("host"))
    return hosts.filter(known)


def may_set_rota(scope: Scope, day: datetime.date) -> bool:
    """Pay follows the rota, so a host can change a past night's only for as long as they could its result."""
    days = scope.league.host_edit_days
    return scope.manages_venues or days is None or (scope.league.today() - day).days <= days


def set_rota(write: Write, event: Event, host: Host | None, dealers: Collection[Player] | None = None) -> None:
    """From then on, neither the schedule nor whoever runs the night changes them. None leaves the dealers."""
    stored = Event.objects.get(pk=event.pk)
    before = _facts(stored)
    if host == stored.host and (dealers is None or {*dealers} == {*stored.dealers.all()}):
        return
    stored.host, stored.rota_by_hand = host, True
    stored.save(update_fields=["host", "rota_by_hand"])
    if dealers is not None:
        stored.dealers.set(dealers)
    write.log("changed", stored, before, _facts(stored))


def remind_hosts(league: League, now: datetime.datetime | None = None) -> None:
    """Email each overdue night's host, once. A night with no host is put to the venue's hosts."""
    late = overdue_events(league, now).filter(date__gte=(now.date() if now else league.today()) - _REMINDED_WITHIN)
    events = {f"overdue {event.pk}": event for event in late.select_related("venue", "host__login")}
    told = set(league.emails.filter(key__in=events).values_list("key", flat=True))
    for key, event in events.items():
        if key not in told:
            link = absolute_link(f"{reverse('admin:tournaments_game_add')}?venue={event.venue_id}&date={event.date}")
            subject = f"The result of {event.date.day} {event.date:%B} at {event.venue} is overdue"
            with transaction.atomic():
                for address in _addresses(event):
                    context = {"event": event, "link": link}
                    queue_email(
                        league, address, key, subject, "tournaments/mail/overdue", context, topic=Topic.REMINDERS
                    )


def _addresses(event: Event) -> list[str]:
    if event.host and event.host.email_address:
        return [event.host.email_address]
    logins = User.objects.filter(is_active=True, roles__role=Staff.Role.HOST, roles__venues=event.venue_id)
    return list(logins.exclude(email="").values_list("email", flat=True))


def _facts(event: Event) -> dict[str, str]:
    return {"host": str(event.host or ""), "dealers": ", ".join(sorted(map(str, event.dealers.all())))}
