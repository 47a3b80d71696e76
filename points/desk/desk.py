"""What the desk shows. Each part reads only a few rows, however large the league."""

import datetime
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.utils import timezone

from league.access.scope import Scope
from league.backups.automatic import Backup, Failure, last_failure, last_good_backup
from league.mail.outbox import emails_for, in_trouble
from league.models import AuditEntry, Email, Job, Player, PlayerLogin, Suspension
from points.finals.chores import DueHeat, due_heats, finals_without_a_next_season
from points.finals.keys import split_key
from points.finals.lists import Qualifiers
from points.finals.pools.payments import UnpaidPeriod, unpaid_periods
from points.finals.review import drifted
from points.finals.series import Unclosed, periods_to_close
from points.invitations.chores import _partly_invited
from points.invitations.records import HeadCount
from points.models import FinalPeriod
from tournaments.calendar.schedules import awaited, overdue_events
from tournaments.corrections.approvals import waiting_games
from tournaments.identity.duplicates import MOST_LISTED, likely_duplicates
from tournaments.identity.own_choices import anonymising_requests
from tournaments.models import ChangeRequest, Dispute, Event, Finish, Game, SignUp, Statement
from tournaments.statements.issuing import awaiting_statements, unpaid

T = TypeVar("T")
SHOWN = 5
# With more players, comparing their names could hold the desk up, so the page asks for that card separately.
COMPARED_AT_ONCE = 2000
WEEK = datetime.timedelta(days=7)


@dataclass(frozen=True)
class Few(Generic[T]):
    """The first rows of a list, and its length."""

    rows: list[T]
    count: int
    at_least: bool = False

    def __bool__(self) -> bool:
        return self.count > 0

    @property
    def has_more(self) -> bool:
        return self.count > len(self.rows)


def _few(rows: "QuerySet[Any] | list[Any]", shown: int = SHOWN) -> Few[Any]:
    return Few(list(rows[:shown]), len(rows) if isinstance(rows, list) else rows.count())


class Desk:
    """A host's desk holds their own venues' nights. The league's chores are for a manager."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.league, self.today = scope, scope.league, scope.league.today()

    @cached_property
    def overdue(self) -> Few[Event]:
        return _few(self._own(overdue_events(self.league)).order_by("-date", "venue__key"))

    @cached_property
    def week(self) -> Few[Event]:
        """The nights whose result is still to come: those just played, then those of the next seven days."""
        near = self.league.events.filter(date__range=(self.today - WEEK, self.today + WEEK))
        late = overdue_events(self.league).filter(date__gte=self.today - WEEK)
        return _few(self._own(awaited(near)).exclude(pk__in=late).order_by("date", "time", "venue__key"), 7)

    @cached_property
    def disputes(self) -> Few[Dispute]:
        return _few(self._unanswered(Dispute.objects.all()) if self.scope.manages_venues else [])

    @cached_property
    def change_requests(self) -> Few[ChangeRequest]:
        return _few(self._unanswered(ChangeRequest.objects.defer("change")))

    @cached_property
    def waiting_games(self) -> Few[Game]:
        return _few(waiting_games(self.scope))

    @cached_property
    def periods(self) -> Few[Unclosed]:
        return _few(periods_to_close(self.league) if self.scope.is_manager else [])

    @cached_property
    def corrected(self) -> Few[FinalPeriod]:
        """Closed lists that no longer match the results."""
        return _few(drifted(self.league) if self.scope.is_manager else [])

    @cached_property
    def seasons_needed(self) -> list[str]:
        return finals_without_a_next_season(self.league, self.today) if self.scope.is_manager else []

    @cached_property
    def heats(self) -> Few[DueHeat]:
        due = due_heats(self.league, self.today) if self.scope.manages_venues else ()
        return _few([heat for heat in due if self.scope.manages_area(split_key(heat.key)[1])])

    @cached_property
    def payouts(self) -> Few[UnpaidPeriod]:
        return _few(list(unpaid_periods(self.league)) if self.scope.is_manager else [])

    @cached_property
    def suspensions_to_review(self) -> Few[Suspension]:
        waiting = self.scope.limit(Suspension.objects.filter(awaits_review=True), "player__league", "venue")
        return _few(waiting.select_related("player", "venue", "given_by") if self.scope.manages_venues else [])

    @cached_property
    def duplicates_come_later(self) -> bool:
        return self.scope.is_manager and self.scope.players()[COMPARED_AT_ONCE:].exists()

    @cached_property
    def duplicates(self) -> Few[tuple[Player, Player]]:
        pairs = likely_duplicates(self.league) if self.scope.is_manager else []
        players = Player.objects.in_bulk({pk for pair in pairs[:SHOWN] for pk in pair})
        shown = [(players[one], players[other]) for one, other in pairs[:SHOWN] if players.keys() >= {one, other}]
        return Few(shown, len(pairs), at_least=len(pairs) == MOST_LISTED)

    @cached_property
    def failed_jobs(self) -> Few[Job]:
        """Of the last week, unless the same work has been done since. A host sees those that they started."""
        jobs = self.league.jobs.defer("arguments")
        redone = jobs.filter(state=Job.State.DONE, title=OuterRef("title"), pk__gt=OuterRef("pk"))
        failed = jobs.filter(~Exists(redone), state=Job.State.FAILED, created_at__gte=timezone.now() - WEEK)
        return _few(failed if self.scope.is_manager else failed.filter(user=self.scope.user))

    @cached_property
    def unsent_emails(self) -> Few[Email]:
        emails = in_trouble(emails_for(self.league, self.scope.user)).only("address", "subject", "error")
        return _few(emails if self.scope.is_manager else [])

    @cached_property
    def to_invite(self) -> list[tuple[Qualifiers, HeadCount]]:
        return list(_partly_invited(self.scope, SHOWN)) if self.scope.manages_venues else []

    @cached_property
    def gaps(self) -> Few[Event]:
        """The nights of the next seven days that have no host, once the league keeps a rota."""
        if not (self.scope.manages_venues and self.league.schedules.filter(host__isnull=False).exists()):
            return _few([])
        coming = self.league.events.filter(host=None, date__range=(self.today, self.today + WEEK))
        return _few(self._own(awaited(coming)).order_by("date", "time", "venue__key"))

    @cached_property
    def last_month(self) -> datetime.date:
        return self.today - datetime.timedelta(days=self.today.day)

    @cached_property
    def unbilled(self) -> int:
        """How many venues await last month's statement."""
        keeps_books = self.scope.manages_venues and self.league.venuerates.exists()
        return awaiting_statements(self.scope.venues(), self.last_month).count() if keeps_books else 0

    @cached_property
    def unpaid(self) -> Few[Statement]:
        statements = self.scope.limit(Statement.objects.defer("lines", "attendance"), venue="venue")
        return _few(unpaid(statements).order_by("month", "pk") if self.scope.manages_venues else [])

    @cached_property
    def sign_ups(self) -> Few[SignUp]:
        waiting = self.league.sign_ups.filter(on_desk=True).select_related("venue").order_by("pk")
        return _few(waiting if self.scope.is_manager else [])

    @cached_property
    def anonymising_requests(self) -> Few[PlayerLogin]:
        return _few(anonymising_requests(self.league) if self.scope.is_manager else [])

    @property
    def is_clear(self) -> bool:
        chores = (
            *(self.overdue, self.disputes, self.change_requests, self.waiting_games, self.suspensions_to_review),
            *(self.periods, self.corrected, self.seasons_needed, self.heats, self.to_invite, self.payouts),
            *(self.gaps, self.unbilled, self.unpaid, self.sign_ups, self.anonymising_requests),
            *(self.unsent_emails, self.failed_jobs, self.backup_failure),
        )
        return not (any(chores) or self.duplicates_come_later or self.duplicates)

    @cached_property
    def latest_games(self) -> list[Game]:
        winners = Finish.objects.filter(game=OuterRef("pk"), place=1).values("player__name")[:1]
        games = self.scope.limit(Game.objects.finished(), venue="event__venue").select_related("event__venue")
        return list(games.annotate(winner=Subquery(winners)).order_by("-pk")[:SHOWN])

    @cached_property
    def changes(self) -> list[AuditEntry]:
        return (
            list(self.scope.limit(AuditEntry.objects.defer("before", "after"))[:SHOWN]) if self.scope.is_manager else []
        )

    @cached_property
    def suspended(self) -> Few[Suspension]:
        today = self.scope.limit(Suspension.objects.covering(self.today), "player__league")
        return _few(today.select_related("player"))

    @cached_property
    def last_backup(self) -> Backup | None:
        return last_good_backup()

    @cached_property
    def backup_failure(self) -> Failure | None:
        return last_failure() if self.scope.is_manager else None

    @cached_property
    def has_schedule(self) -> bool:
        return self.league.schedules.exists()

    def _unanswered(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return self._own(rows.filter(state="open").order_by("pk"))

    def _own(self, events: QuerySet[Event]) -> QuerySet[Event]:
        return self.scope.limit(events, venue="venue").select_related("venue")
