"""A month's statements: what they would say, issuing them, and marking them paid."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from django.db.models import Exists, Max, OuterRef, QuerySet

from league.changes.writing import Write
from league.core.date_ranges import DateRange, month_of
from league.core.errors import Refused
from league.core.fixed_point import exact
from league.core.phrases import counted, listed
from league.core.tabular import Cell
from league.models import Host, League, Venue
from tournaments.calendar.attendance import Turnout, months, over_time
from tournaments.calendar.schedules import awaited
from tournaments.models import Event, Game, Statement, VenueRate
from tournaments.statements.lines import Line, Lines, host_lines, partly_named, played, total, venue_lines

_MONTHS_CHARTED = 12
_MOST_NAMED = 5


@dataclass
class Bill:
    """What a statement says, or would say: the month's own nights, and corrections to earlier months."""

    month: datetime.date
    lines: list[Line]

    @classmethod
    def of(cls, statement: Statement) -> "Bill":
        return cls(statement.month, [Line.unpack(line) for line in statement.lines])

    @property
    def nights(self) -> list[Line]:
        return [line for line in self.lines if line.date >= self.month]

    @property
    def corrections(self) -> list[Line]:
        return [line for line in self.lines if line.date < self.month]

    @property
    def own(self) -> Line:
        return total(self.nights)

    @property
    def corrected(self) -> Decimal:
        return total(self.corrections).amount

    @property
    def amount(self) -> Decimal:
        return total(self.lines).amount


@dataclass
class Account:
    """One venue or host in one month."""

    whose: Venue | Host
    # The month's nights added up, as the results stand now.
    now: Line
    # What has not been put on any statement yet.
    pending: Bill
    has_rate: bool
    # Two venues that were merged may have had one each.
    issued: list[Statement] = field(default_factory=list)

    @property
    def billed_later(self) -> bool:
        """Whether all of the month's nights went on a later statement, as corrections."""
        return bool(self.now.nights) and not self.issued and not self.pending.lines

    @property
    def unissued(self) -> Bill:
        """What to show while the month has no statement."""
        month = self.pending.month
        return Bill(month, [replace(self.now, date=month)]) if self.billed_later else self.pending

    @property
    def is_due(self) -> bool:
        return not self.issued and bool(self.pending.corrections or (self.has_rate and self.pending.lines))


class MonthEnd:
    """A month's list of venues or, with `hosts`, of hosts. `venue_ids` limits it to the nights at those venues."""

    def __init__(
        self, league: League, month: datetime.date, hosts: bool = False, venue_ids: Collection[int] | None = None
    ) -> None:
        self.league, self.hosts, self.venue_ids = league, hosts, venue_ids
        self.month, self._days = month.replace(day=1), month_of(month)
        self._statements = league.statements.filter(host__isnull=not hosts)
        # A host's statement covers the whole league, so a part of the league can only be listed.
        self.can_issue = venue_ids is None or not hosts

    @cached_property
    def accounts(self) -> list[Account]:
        """Everyone with a night, a statement or a correction, by name."""
        statements = self._statements if self.can_issue else self._statements.none()
        # Once a month has been issued, whatever else turns up for it is a correction.
        covered = {self.month, *statements.filter(month__lt=self.month).values_list("month", flat=True).distinct()}
        events = self._events(DateRange(min(covered), self._days.end))
        due = (host_lines if self.hosts else venue_lines)(self.league, events)
        billed: Lines = defaultdict(dict)
        issued: dict[int, list[Statement]] = defaultdict(list)
        for statement in statements.defer("attendance"):
            pk = statement.host_id or statement.venue_id or 0
            issued[pk] += [statement] * (statement.month == self.month)
            for line in Bill.of(statement).lines:
                billed[pk][line.date] = line.plus(billed[pk].get(line.date, Line(line.date)))
        rated, accounts = self._rated(), []
        for whose in self._parties():
            own = [line for date, line in due[whose.pk].items() if date in self._days]
            pending = Bill(self.month, list(self._unbilled(due[whose.pk], billed[whose.pk], covered)))
            if own or pending.lines or issued[whose.pk]:
                has_rate = not rated.isdisjoint((whose.pk, None))
                accounts.append(Account(whose, total(own), pending, has_rate, issued[whose.pk]))
        return accounts

    def table(self) -> tuple[list[str], list[list[Cell]]]:
        """The month's own nights as the results stand now, whatever has been issued."""
        header = ["host", "nights", "amount"] if self.hosts else ["venue", "nights", "players", "amount"]
        return header, [self.row(str(one.whose), one.now) for one in self.accounts if one.now.nights]

    def row(self, name: str, line: Line) -> list[Cell]:
        return [name, line.nights, line.amount] if self.hosts else [name, line.nights, line.players, line.amount]

    def warnings(self) -> Iterator[str]:
        events = self._events(self._days)
        if nights := _named(awaited(events.filter(date__lt=self.league.today()))):
            yield f"There is no finished result yet for {nights}. A night counts once it has one."
        if nights := _named(events.filter(games__status=Game.Status.WAITING).distinct()):
            yield f"A result waits for approval on {nights}. It counts once it is approved."
        if self.hosts and (nights := _named(played(events).filter(host=None))):
            yield f"No host is recorded for {nights}. Fill them in on the rota."
        if not self.hosts and (count := partly_named(events)):
            yield f"On {counted(count, 'night')} a result names only some of the players. Only those are counted."
        for account in self.accounts:
            if account.issued and total(account.pending.nights).amount:
                changed = (
                    f"The month has changed since {account.issued[0].title.lower()} was issued to {account.whose}."
                )
                yield f"{changed} The difference goes on their next one."

    def _unbilled(
        self, due: dict[datetime.date, Line], billed: dict[datetime.date, Line], covered: set[datetime.date]
    ) -> Iterator[Line]:
        for date in sorted({*due, *billed}):
            left = due.get(date, Line(date)).plus(billed.get(date, Line(date)), -1)
            if date.replace(day=1) in covered and (left.amount or (left.nights and date in self._days)):
                yield left

    def _events(self, days: DateRange) -> QuerySet[Event]:
        events = days.limit(self.league.events.all())
        return events if self.venue_ids is None else events.filter(venue__in=self.venue_ids)

    def _parties(self) -> list[Venue] | list[Host]:
        if self.hosts:
            return sorted(self.league.hosts.select_related("login"), key=lambda host: str(host).casefold())
        venues = self.league.venue_set.all()
        return list(venues if self.venue_ids is None else venues.filter(pk__in=self.venue_ids))

    def _rated(self) -> set[int | None]:
        if self.hosts:
            return set(self.league.hostrates.values_list("host", flat=True))
        return set(self.league.venuerates.values_list("venue", flat=True))


def _named(events: QuerySet[Event]) -> str:
    """How many nights these are, and the first few. Blank if there is none."""
    nights = list(events.order_by("date", "venue__name").values_list("venue__name", "date"))
    names = [f"{venue} on {date.day} {date:%B}" for venue, date in nights[:_MOST_NAMED]]
    more = [f"{len(nights) - len(names)} more"] * (len(nights) > len(names))
    return f"{counted(len(nights), 'night')}: {listed(names + more)}" if nights else ""


def issue_statements(
    write: Write, month: datetime.date, hosts: bool = False, venue_ids: Collection[int] | None = None
) -> list[Statement]:
    """Number and freeze the month's statements. Whoever has one for the month already is passed over."""
    league = write.league
    month_end = MonthEnd(league, month, hosts, venue_ids)
    if not month_end.can_issue:
        raise Refused("Only a manager of the league can issue the hosts' statements.")
    if month_end.month > league.today():
        raise Refused(f"{month:%B %Y} has not begun, so its statements can't be issued.")
    last = league.statements.filter(host__isnull=not hosts).aggregate(last=Max("number"))["last"] or 0
    issued = []
    for number, account in enumerate((account for account in month_end.accounts if account.is_due), last + 1):
        whose, bill = account.whose, account.pending
        statement = Statement(league=league, number=number, month=bill.month, issued_on=league.today(), name=str(whose))
        statement.lines = [line.packed() for line in bill.lines]
        statement.amount, statement.currency = bill.amount, league.currency
        if isinstance(whose, Host):
            statement.host = whose
        else:
            statement.venue, statement.addressed_to = whose, "\n".join(filter(None, (whose.contact, whose.address)))
            stretches = over_time(Venue.objects.filter(pk=whose.pk), months(bill.month, _MONTHS_CHARTED))
            statement.attendance = [vars(one) | {"first": str(one.first), "last": str(one.last)} for one in stretches]
        statement.save()
        write.log("issued", statement, after={"amount": exact(statement.amount)})
        issued.append(statement)
    return issued


def awaiting_statements(venues: QuerySet[Venue], month: datetime.date) -> QuerySet[Venue]:
    """Those with fees that played in the month, and have had no statement for it or since."""
    nights = played(month_of(month).limit(Event.objects.filter(venue__in=venues)))
    issued = Statement.objects.filter(venue=OuterRef("pk"), month__gte=month.replace(day=1))
    return venues.filter(Exists(VenueRate.objects.filter(venue=OuterRef("pk"))), ~Exists(issued)).filter(
        pk__in=nights.values("venue")
    )


def frozen_attendance(statement: Statement) -> list[Turnout]:
    return [
        Turnout(**one | {end: datetime.date.fromisoformat(one[end]) for end in ("first", "last")})
        for one in statement.attendance
    ]


def set_paid(write: Write, statement: Statement, day: datetime.date | None) -> None:
    """None marks it unpaid again. One that is paid already keeps its day."""
    statement.refresh_from_db()
    if bool(statement.paid_on) != bool(day):
        before, statement.paid_on = statement.paid_on, day
        statement.save(update_fields=["paid_on"])
        write.log(
            "settled" if day else "reopened",
            statement,
            {"paid on": str(before or "unpaid")},
            {"paid on": str(day or "unpaid")},
        )


def unpaid(statements: QuerySet[Statement]) -> QuerySet[Statement]:
    """A credit is among them until it has been settled."""
    return statements.filter(paid_on=None).exclude(amount=0)
