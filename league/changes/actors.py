"""Whoever makes a change: staff, a key, someone on the players' site, or a command."""

from dataclasses import dataclass
from typing import Protocol

from league.models import League, User


class Actor(Protocol):
    @property
    def league(self) -> League: ...

    @property
    def user(self) -> User | None:
        """Without a login, the change log has the actor's `str`."""

    def covers(self, venue_id: int | None) -> bool:
        """Whether they may record results at the venue."""

    def manages(self, venue_id: int | None) -> bool:
        """Whether they are free of the limits on hosts there."""


@dataclass(frozen=True)
class Visitor:
    """A player, or anyone else on the players' site. The log doesn't say who."""

    league: League
    user: None = None

    def __str__(self) -> str:
        return "a visitor"

    def covers(self, venue_id: int | None) -> bool:
        return False

    manages = covers
