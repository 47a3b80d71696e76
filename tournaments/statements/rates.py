"""Dated rates: which is in force on a day, and storing one."""

import datetime
from collections.abc import Iterable
from typing import TypeVar

from league.changes.writing import Write, snapshot
from league.core.errors import Refused
from tournaments.models import HostRate, VenueRate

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
    rate.save()
    write.log("changed" if old else "added", rate, snapshot(old) if old else None, snapshot(rate))


def remove_rate(write: Write, rate: VenueRate | HostRate) -> None:
    write.log("removed", rate, snapshot(rate))
    rate.delete()
