"""Who holds a seat in a final. The `DOOR_LIST` setting names the function that works it out."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.conf import settings
from django.utils.module_loading import import_string

from league.models import League


@dataclass(frozen=True)
class DoorSeat:
    player: int
    name: str
    number: str
    route: str
    stack: Decimal | int
    # How many of each chip make the stack, and what is left that no chip can make.
    chips: Mapping[int, int]
    odd: Decimal
    checked_in: bool
    # On the day of the final, as the records stand now. For staff only.
    suspended: bool


@dataclass(frozen=True)
class DoorList:
    """Who may play one final, by name."""

    title: str
    # Until its period is closed, the list can still change.
    closed: bool
    held_on: datetime.date | None
    venue_id: int | None
    denominations: Sequence[int]
    seats: Sequence[DoorSeat]


def door_list_for(
    league: League,
    final: str,
    played_on: datetime.date,
    entered_for: datetime.date | None = None,
    venue: int | None = None,
    heat: str = "",
) -> DoorList:
    """The list of the period that holds `entered_for`, or else of the last before `played_on`. Raises `Refused`.

    Of a final with heats, it is the list of the heat that is named, or else of the one that holds the venue.
    """
    return import_string(settings.DOOR_LIST)(league, final, played_on, entered_for, venue, heat)
