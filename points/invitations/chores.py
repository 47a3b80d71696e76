"""The invitations that wait for a manager."""

import datetime
from collections.abc import Iterator

from django.db.models import Exists, Max, OuterRef, Q

from league.access.scope import Scope
from league.core.errors import Refused
from points.finals.lists import Qualifiers, qualifiers
from points.finals.series import Series
from points.invitations.records import HeadCount, _why_over, head_count, invitations_of
from points.models import SeatInvitation

_RECENT = datetime.timedelta(days=60)


def _partly_invited(scope: Scope, most: int) -> Iterator[tuple[Qualifiers, HeadCount]]:
    """The coming finals whose invitations have begun, but in which a seat has not been invited."""
    league, today = scope.league, scope.league.today()
    own = SeatInvitation.objects.filter(period=OuterRef("pk"))
    untold = Exists(own.filter(invited_at=None, reply=""))
    coming = Q(held_on__gte=today) | Q(held_on=None, end__gte=today - _RECENT)
    rows = league.final_periods.filter(untold | Exists(own.exclude(invited_at=None)), coming, not_played=False)
    # Each list is read whole, so only a few are: those known to have a link waiting, then the latest changed by hand.
    rows = rows.defer("rules").annotate(changed=Max("overrides__pk", default=0)).order_by(untold.desc(), "-changed")
    for row in [row for row in rows if scope.manages_area(row.area)][:most]:
        try:
            listing = qualifiers(league, row.key, row.end)
        except Refused:
            continue
        count = head_count(listing, invitations_of(league, listing))
        if count.not_invited and not _why_over(Series(league, row.key), listing):
            yield listing, count
