"""Who may give, change or take away a role. Only the install's owner makes or unmakes a manager."""

from collections.abc import Collection

from league.access.scope import Scope
from league.changes.writing import Write
from league.core.errors import Refused
from league.models import Region, Staff, User, Venue


def grantable_roles(scope: Scope) -> list[Staff.Role]:
    if not scope.is_manager:
        return [Staff.Role.HOST] if scope.is_regional else []
    lesser = [Staff.Role.HOST, Staff.Role.MEMBER, Staff.Role.REGIONAL]
    return [*lesser, Staff.Role.MANAGER] if scope.user.is_superuser else lesser


def may_grant(scope: Scope, role: str, venues: Collection[Venue]) -> bool:
    """A regional manager's say is over hosts whose venues are all in the region."""
    within = scope.is_manager or (bool(venues) and all(scope.covers(venue.pk) for venue in venues))
    return within and role in grantable_roles(scope)


def may_manage(scope: Scope, staff: Staff) -> bool:
    """Whether this person may change or remove a role. A manager's own is a manager's, and so out of reach."""
    if staff.league_id != scope.league.pk:
        return False
    return scope.user.is_superuser or (may_grant(scope, staff.role, staff.venues.all()) and not staff.user.is_superuser)


def may_reset_password(scope: Scope, login: User) -> bool:
    """Whoever holds a password link can become that login, so it must open nothing beyond its maker's league."""
    if scope.user.is_superuser:
        return True
    roles = list(login.roles.all())
    return bool(roles) and all(may_manage(scope, staff) for staff in roles)


def checked_venues(role: str, venues: Collection[Venue]) -> list[Venue]:
    if role == Staff.Role.HOST and not venues:
        raise Refused("Choose at least one venue for a host.")
    return list(venues) if role == Staff.Role.HOST else []


def checked_region(role: str, region: Region | None) -> Region | None:
    if role == Staff.Role.REGIONAL and region is None:
        raise Refused("Choose a region for a regional manager.")
    return region if role == Staff.Role.REGIONAL else None


def set_role(write: Write, user: User, role: str, venues: Collection[Venue], region: Region | None = None) -> Staff:
    old = Staff.objects.filter(league=write.league, user=user).first()
    before = describe(old) if old else None
    given = {"role": role, "region": checked_region(role, region)}
    staff = Staff.objects.update_or_create(league=write.league, user=user, defaults=given)[0]
    staff.venues.set(checked_venues(role, venues))
    write.log("changed" if old else "added", staff, before, describe(staff))
    return staff


def describe(staff: Staff) -> dict[str, str]:
    facts = {"login": staff.user.username, "role": staff.role, "venues": ", ".join(map(str, staff.venues.all()))}
    return facts | ({"region": staff.region.name} if staff.region else {})
