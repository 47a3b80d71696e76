"""Who may see and change what. Every admin list, form choice, type-ahead and import goes through a `Scope`."""

from dataclasses import dataclass
from typing import Any, TypeVar

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from league.core.areas import Area
from league.models import League, Player, Staff, User, Venue

Rows = TypeVar("Rows", bound=QuerySet[Any])
SESSION_KEY = "league"
# Forms carry their league, so that switching league in another tab can't send them to the wrong one.
FORM_FIELD = "_league"
_WORKING_ROLES = (Staff.Role.MANAGER, Staff.Role.REGIONAL, Staff.Role.HOST)


@dataclass(frozen=True)
class Scope:
    """One person's reach in one league."""

    user: User
    league: League
    # None for a manager of the league, who has them all.
    venue_ids: frozenset[int] | None
    # For a regional manager, whose `venue_ids` are this region's.
    region_id: int | None = None

    @property
    def is_manager(self) -> bool:
        """Of the whole league."""
        return self.venue_ids is None

    @property
    def is_regional(self) -> bool:
        return self.region_id is not None

    @property
    def manages_venues(self) -> bool:
        """Whether they have a manager's rights at the venues that they cover."""
        return self.is_manager or self.is_regional

    def manages(self, venue_id: int | None) -> bool:
        """What belongs to no venue is for a manager of the league."""
        return self.manages_venues and self.covers(venue_id)

    def manages_area(self, area: Area) -> bool:
        """For a heat, which belongs to its area wherever it is played."""
        return self.manages(area.venue) or (self.is_regional and area.region == self.region_id)

    def covers(self, venue_id: int | None) -> bool:
        return self.venue_ids is None or venue_id in self.venue_ids

    def limit(self, rows: Rows, league: str = "league", venue: str | None = None) -> Rows:
        """Keep the league's rows and, given the path to their venue, only those of this person's venues."""
        rows = rows.filter(**{league: self.league.pk})
        if venue is not None and self.venue_ids is not None:
            rows = rows.filter(**{f"{venue}__in": self.venue_ids})
        return rows

    def venues(self) -> QuerySet[Venue]:
        return self.limit(Venue.objects.all(), venue="pk")

    def players(self) -> QuerySet[Player]:
        return self.limit(Player.objects.current())

    def require_manager(self) -> None:
        if not self.is_manager:
            raise PermissionDenied("Only a manager of the league can do this.")


def working_leagues(user: User | AnonymousUser) -> QuerySet[League]:
    """The leagues in whose admin this person works."""
    if not isinstance(user, User) or not user.is_active:
        return League.objects.none()
    if user.is_superuser:
        return League.objects.all()
    return League.objects.filter(staff__user=user, staff__role__in=_WORKING_ROLES)


def works_in_admin(user: User | AnonymousUser) -> bool:
    return user.is_active and (user.is_superuser or working_leagues(user).exists())


def scope_in(user: User | AnonymousUser, league: League) -> Scope | None:
    if not isinstance(user, User) or not user.is_active:
        return None
    if user.is_superuser:
        return Scope(user, league, None)
    staff = Staff.objects.filter(user=user, league=league, role__in=_WORKING_ROLES).first()
    if staff is None:
        return None
    if staff.role == Staff.Role.MANAGER:
        return Scope(user, league, None)
    if staff.role == Staff.Role.REGIONAL and staff.region:
        return Scope(user, league, frozenset(staff.region.venues.values_list("pk", flat=True)), staff.region_id)
    return Scope(user, league, frozenset(staff.venues.values_list("pk", flat=True)))


def managers_of(league: League, venue_id: int | None = None) -> list[User]:
    """Whom to tell about a venue: its region's managers and the league's. With neither, the install's owners."""
    regional = Q(role=Staff.Role.REGIONAL, region__venues=venue_id or 0)
    roles = league.staff.filter(Q(role=Staff.Role.MANAGER) | regional)
    logins = User.objects.filter(is_active=True).order_by("pk")
    return list(logins.filter(pk__in=roles.values("user")) or logins.filter(is_superuser=True))


def may_view(user: User | AnonymousUser, league: League) -> bool:
    """Whether this person may open the league's public pages."""
    if not league.private:
        return True
    return isinstance(user, User) and user.is_active and (user.is_superuser or league.staff.filter(user=user).exists())


def current_scope(request: HttpRequest) -> Scope | None:
    """The league that the admin is showing: the posted form's, else the last chosen, else the first made."""
    if "_scope" not in vars(request):
        leagues = working_leagues(request.user).order_by("pk")
        if posted := request.POST.get(FORM_FIELD):
            league = leagues.filter(slug=posted.replace("\0", "")).first()
        else:
            league = leagues.filter(pk=request.session.get(SESSION_KEY, 0)).first() or leagues.first()
        vars(request)["_scope"] = scope_in(request.user, league) if league else None
    scope: Scope | None = vars(request)["_scope"]
    return scope


def require_scope(request: HttpRequest) -> Scope:
    scope = current_scope(request)
    if scope is None:
        raise PermissionDenied("You don't work in this league.")
    return scope


def choose_league(request: HttpRequest, league: League) -> None:
    request.session[SESSION_KEY] = league.pk
    vars(request).pop("_scope", None)
