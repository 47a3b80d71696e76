"""Storing the schedules, fees and hosts of a venues sheet, and taking them back."""

from collections.abc import Collection
from typing import Any

from django.apps import apps
from django.db.models import QuerySet
from django.utils import timezone

from league.access.invitations import invite_host, withdraw
from league.access.roles import may_grant, set_role
from league.access.scope import scope_in
from league.changes.writing import Write
from league.core.errors import Refused
from league.core.fixed_point import exact
from league.models import Host, Invitation, League, Player, Staff, User, Venue
from tournaments.calendar.schedules import forget_expected, remove_schedule, save_schedule
from tournaments.imports.plans.journal import Journal
from tournaments.imports.plans.venue_setup.terms import Change
from tournaments.models import Schedule, VenueRate
from tournaments.statements.rates import remove_rate, save_rate

_State = dict[str, Any] | None


def invitations_to(league: League, address: str) -> QuerySet[Invitation]:
    return league.invitations.filter(email__iexact=address, login=None, role=Staff.Role.HOST)


def has_way_in(league: League, host: Host | None, address: str, venue_id: int) -> bool:
    """Whether they can enter the venue's results, or hold an invitation to."""
    scope = scope_in(host.login, league) if host and host.login else None
    invited = invitations_to(league, address).filter(venues=venue_id, expires_at__gt=timezone.now())
    return bool(scope and scope.covers(venue_id)) or invited.exists()


def let_in(write: Write, host: Host, venue_ids: Collection[int], journal: Journal) -> str:
    """Add the venues to their role or to their invitation, or else invite them. Returns a new invitation's token."""
    scope = scope_in(host.login, write.league) if host.login else None
    venues = [venue for venue in Venue.objects.filter(pk__in=venue_ids) if not (scope and scope.covers(venue.pk))]
    if not venues:
        return ""
    staff = write.league.staff.filter(user=host.login_id or 0, role=Staff.Role.HOST)
    invitations = invitations_to(write.league, host.email_address)
    holders: list[Staff | Invitation] = [*staff, *invitations.filter(expires_at__gt=timezone.now())]
    for held in holders:
        own = list(held.venues.all())
        # An invitation works only while its maker has a say over all of its venues.
        if all(_may_grant(write, user, [*own, *venues]) for user in (write.user, getattr(held, "made_by", None))):
            journal.venues_given.append([held._meta.label_lower, held.pk, [v.pk for v in venues if v not in own]])
            _set_venues(write, held, list({*own, *venues}))
            return ""
    for lapsed in invitations.filter(venues__in=venues, expires_at__lte=timezone.now()).distinct():
        if _may_grant(write, write.user, list(lapsed.venues.all())):
            withdraw(write, lapsed)
    invitation, token = invite_host(write, str(host), host.email_address, venues)
    journal.add(Invitation, [invitation.pk])
    return token


def _may_grant(write: Write, user: User | None, venues: list[Venue]) -> bool:
    """None stands for a command."""
    scope = user and scope_in(user, write.league)
    return user is None or bool(scope and may_grant(scope, Staff.Role.HOST, venues))


def store_change(write: Write, model: Any, venue_id: int, change: Change, journal: Journal) -> None:
    record = model.objects.get(pk=change.stored.pk) if change.stored else model(venue_id=venue_id)
    pk, before = record.pk, _state(record) if record.pk else None
    if change.fields is None:
        remove_schedule(write, record)
    else:
        for name, value in change.fields.items():
            setattr(record, name, value)
        if model is Schedule and record.end and record.end < record.start:
            raise Refused(f"The schedule for {record} would end before its first day, {record.start}.")
        (save_schedule if model is Schedule else save_rate)(write, record)
    after = None if change.fields is None else _state(record)
    journal.venue_terms.append([model._meta.label_lower, pk or record.pk, before, after])


def undo_venue_records(write: Write, journal: Journal) -> None:
    """Whatever has been changed since is left as it is, with a warning."""
    for label, pk, before, after in reversed(journal.venue_terms):
        model: Any = apps.get_model(label)
        record = model.objects.filter(pk=pk).first()
        if (record and _state(record)) != after or not _can_return(before):
            write.warnings += [f"{record} has been changed since, and is left as it is."] * bool(record)
        elif before:
            _put_back(write, model, pk, before)
        elif model is VenueRate:
            remove_rate(write, record)
        else:
            forget_expected(record)
            remove_schedule(write, record)
    for label, pk, venue_ids in journal.venues_given:
        held: Any = apps.get_model(label).objects.filter(pk=pk).first()
        if held and (rest := list(held.venues.exclude(pk__in=venue_ids))):
            _set_venues(write, held, rest)
    for invitation in Invitation.objects.filter(pk__in=journal.ids(Invitation)):
        withdraw(write, invitation)


def _set_venues(write: Write, held: Staff | Invitation, venues: list[Venue]) -> None:
    if isinstance(held, Staff):
        set_role(write, held.user, held.role, venues, held.region)
    else:
        before = ", ".join(map(str, held.venues.all()))
        held.venues.set(venues)
        write.log("changed", held, {"venues": before}, {"venues": ", ".join(map(str, held.venues.all()))})


def _state(record: Schedule | VenueRate) -> dict[str, Any]:
    """As plain JSON."""
    fields = (field for field in record._meta.fields if field.editable and field.name not in ("id", "league"))
    values = {field.attname: getattr(record, field.attname) for field in fields}
    state: dict[str, Any] = {
        name: exact(value) if name.startswith("fee") else None if value is None else str(value)
        for name, value in values.items()
    }
    if isinstance(record, Schedule):
        state["dealers"] = sorted(record.dealers.values_list("pk", flat=True))
    return state


def _can_return(before: _State) -> bool:
    targets = (("venue_id", Venue), ("host_id", Host))
    return before is None or all(
        not before.get(name) or model.objects.filter(pk=before[name]) for name, model in targets
    )


def _put_back(write: Write, model: Any, pk: int, state: dict[str, Any]) -> None:
    values = {name: model._meta.get_field(name).to_python(text) for name, text in state.items() if name != "dealers"}
    record = model(pk=pk, **values)
    if model is VenueRate:
        save_rate(write, record)
    else:
        save_schedule(write, record, list(Player.objects.current().filter(pk__in=state["dealers"])))
