"""Dated rates: which is in force on a day, and storing one."""

import datetime
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db.models import Q

from league.changes.writing import Write, snapshot
from league.core.errors import Refused
from league.core.phrases import counted
from league.models import Host, League, Venue
from tournaments.models import HostRate, Statement, VenueRate

_Rate = TypeVar("_Rate", VenueRate, HostRate)


def oldest_first(rates: Iterable[_Rate]) -> list[_Rate]:
    return sorted(rates, key=lambda rate: rate.start or datetime.date.min)


def in_force(rates: Iterable[_Rate], day: datetime.date) -> _Rate | None:
    """The latest that has begun. The first also covers the days before it."""
    dated = oldest_first(rates)
    return next((rate for rate in reversed(dated) if (rate.start or day) <= day), dated[0] if dated else None)


def host_rate(own: list[HostRate], usual: list[HostRate], day: datetime.date) -> HostRate | None:
    """Until a host's own first rate begins, the one for every host holds."""
    return in_force(own if not usual or any((rate.start or day) <= day for rate in own) else usual, day)


def save_rate(write: Write, rate: VenueRate | HostRate) -> None:
    rate.league = write.league
    rates = type(rate).objects.filter(league=write.league)
    whose = {"venue": rate.venue_id} if isinstance(rate, VenueRate) else {"host": rate.host_id}
    if other := rates.filter(start=rate.start, **whose).exclude(pk=rate.pk).first():
        raise Refused(f"There is already an entry for {other}. Change that one, or give another first day.")
    old = rates.filter(pk=rate.pk).first()
    with _watching_statements(write, rate, old):
        rate.save()
    write.log("changed" if old else "added", rate, snapshot(old) if old else None, snapshot(rate))


def remove_rate(write: Write, rate: VenueRate | HostRate) -> None:
    write.log("removed", rate, snapshot(rate))
    with _watching_statements(write, rate):
        rate.delete()


def _drop_rates_for_merge(write: Write, kept: Venue | Host, duplicate: Venue | Host) -> None:
    """Mixed in by date, the duplicate's rates would change those of the one that is kept."""
    for rate in duplicate.rates.all() if kept.rates.exists() else ():
        remove_rate(write, rate)


@contextmanager
def _watching_statements(write: Write, *rates: VenueRate | HostRate | None) -> Iterator[None]:
    """Warn if the change alters the price of a night that is on a statement already."""
    concerned = Q(pk=None)
    for rate in filter(None, rates):
        if isinstance(rate, VenueRate):
            concerned |= Q(venue=rate.venue_id)
        else:
            concerned |= Q(host=rate.host_id) if rate.host_id else Q(venue=None)
    statements = list(write.league.statements.filter(concerned).defer("attendance"))
    before = _prices(write.league, statements)
    yield
    if count := sum(was != now for was, now in zip(before, _prices(write.league, statements), strict=True)):
        changed = f"This changes the rate of nights on {counted(count, 'issued statement')}."
        write.warnings.append(f"{changed} The difference goes on the next one as a correction.")


def _prices(league: League, statements: list[Statement]) -> list[list[object]]:
    """For each statement, today's rates for each of its nights."""
    fees = list(league.venuerates.filter(venue__in={one.venue_id for one in statements})) if statements else []
    pay = list(league.hostrates.all()) if statements else []

    def price(statement: Statement, day: datetime.date) -> object:
        if statement.venue_id:
            fee = in_force((rate for rate in fees if rate.venue_id == statement.venue_id), day)
            return fee and (fee.fee_per_night, fee.fee_per_player)
        own, usual = ([rate for rate in pay if rate.host_id == pk] for pk in (statement.host_id, None))
        return (rate := host_rate(own, usual, day)) and rate.pay_per_night

    return [[price(one, datetime.date.fromisoformat(line["date"])) for line in one.lines] for one in statements]
