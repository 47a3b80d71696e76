"""What each night comes to, as the results and the rates stand now."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from django.db.models import Count, F, QuerySet

from league.core.fixed_point import exact
from league.core.phrases import counted
from league.models import League
from tournaments.models import Event, Finish, Game, HostRate, VenueRate
from tournaments.statements.rates import host_rate, in_force

_MONEY = ("amount", "per_night", "per_player")


@dataclass(frozen=True)
class Line:
    """One date on a statement. In a correction the counts and the amount are differences, and may be below zero."""

    date: datetime.date
    nights: int = 0
    players: int = 0
    amount: Decimal = Decimal(0)
    per_night: Decimal = Decimal(0)
    per_player: Decimal = Decimal(0)
    # For a host, where they hosted.
    venues: str = ""

    @property
    def correction(self) -> str:
        """In words."""
        counts = [(self.nights, "night"), (self.players, "player")]
        changes = [
            f"{counted(abs(count), noun)} {'added' if count > 0 else 'removed'}" for count, noun in counts if count
        ]
        return (", ".join(changes) or "the rate was changed") + (f" ({self.venues})" if self.venues else "")

    def plus(self, other: "Line", sign: int = 1) -> "Line":
        figures = {name: getattr(self, name) + sign * getattr(other, name) for name in ("nights", "players", "amount")}
        return replace(self, **figures, venues=self.venues or other.venues)

    def packed(self) -> dict[str, Any]:
        return vars(self) | {"date": self.date.isoformat()} | {name: exact(getattr(self, name)) for name in _MONEY}

    @classmethod
    def unpack(cls, packed: dict[str, Any]) -> "Line":
        read: dict[str, Any] = {name: Decimal(packed[name]) for name in _MONEY}
        read["date"] = datetime.date.fromisoformat(packed["date"])
        return cls(**packed | read)


# By the id of a venue or a host, and then by date.
Lines = dict[int, dict[datetime.date, Line]]


def total(lines: Iterable[Line]) -> Line:
    result = Line(datetime.date.min)
    for line in lines:
        result = result.plus(line)
    return result


def played(events: QuerySet[Event]) -> QuerySet[Event]:
    """A night counts if it had a finished game."""
    return events.filter(pk__in=Game.objects.finished().filter(event__in=events).values("event"))


def venue_lines(league: League, events: QuerySet[Event]) -> Lines:
    rates: dict[int, list[VenueRate]] = defaultdict(list)
    for stored in VenueRate.objects.filter(league=league):
        rates[stored.venue_id].append(stored)
    finishes = Finish.objects.filter(game__in=Game.objects.finished().filter(event__in=events))
    members = finishes.filter(guest=False, player__guest=False).values_list("game__event")
    people = dict(members.annotate(people=Count("player", distinct=True)))
    found: Lines = defaultdict(dict)
    for event, venue, date in played(events).values_list("pk", "venue", "date"):
        rate, players = in_force(rates[venue], date), people.get(event, 0)
        night, each = (rate.fee_per_night, rate.fee_per_player) if rate else (Decimal(0), Decimal(0))
        found[venue][date] = Line(date, 1, players, night + players * each, night, each)
    return found


def host_lines(league: League, events: QuerySet[Event]) -> Lines:
    rates: dict[int | None, list[HostRate]] = defaultdict(list)
    for stored in HostRate.objects.filter(league=league):
        rates[stored.host_id].append(stored)
    found: Lines = defaultdict(dict)
    hosted = played(events).filter(host__isnull=False).order_by("venue__key")
    for host, date, venue in hosted.values_list("host", "date", "venue__name"):
        rate = host_rate(rates[host], rates[None], date)
        pay = rate.pay_per_night if rate else Decimal(0)
        line = Line(date, 1, 0, pay, pay, venues=venue)
        if earlier := found[host].get(date):
            line = replace(line.plus(earlier), venues=f"{earlier.venues}, {venue}")
        found[host][date] = line
    return found


def partly_named(events: QuerySet[Event]) -> int:
    """How many of these nights have a result that names fewer people than played."""
    games = Game.objects.finished().filter(event__in=events).annotate(named=Count("finishes"))
    return len(set(games.filter(players__gt=F("named")).values_list("event", flat=True)))
