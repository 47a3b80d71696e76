"""Who came: attendance and new and returning players, for a venue or for many, over time."""

import datetime
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Any

from django.db.models import Count, Max, Min, Q, QuerySet

from league.core.database.bulk import raw_rows
from league.models import Venue
from tournaments.calendar.bar_chart import bars
from tournaments.models import Finish, Game

DAY = datetime.timedelta(days=1)


@dataclass
class Turnout:
    """The figures of one stretch of days."""

    first: datetime.date
    last: datetime.date
    events: int = 0
    games: int = 0
    # One for each person on each event, however many games they played.
    visits: int = 0
    # Different people, guests aside.
    players: int = 0
    # Those of them who had never played at the venues in question.
    new: int = 0

    @property
    def returning(self) -> int:
        return self.players - self.new

    @property
    def average(self) -> Decimal:
        return Decimal(self.visits) / self.events if self.events else Decimal(0)

    def add_event(self, games: int, people: int) -> None:
        self.events, self.games, self.visits = self.events + 1, self.games + games, self.visits + people


def months(through: datetime.date, count: int) -> list[Turnout]:
    """Empty figures for whole months, the last of which holds `through`."""
    last = through.year * 12 + through.month - 1
    starts = [datetime.date(month // 12, month % 12 + 1, 1) for month in range(last - count + 1, last + 2)]
    return [Turnout(start, following - DAY) for start, following in pairwise(starts)]


def weeks(through: datetime.date, count: int) -> list[Turnout]:
    """Empty figures for weeks from Monday to Sunday, the last of which holds `through`."""
    monday = through - through.weekday() * DAY
    return [Turnout(monday - 7 * ago * DAY, monday - (7 * ago - 6) * DAY) for ago in reversed(range(count))]


def over_time(venues: QuerySet[Venue], stretches: list[Turnout]) -> list[Turnout]:
    """Fill in consecutive stretches for these venues taken together. Four queries."""
    first, last = stretches[0].first, stretches[-1].last
    starts = [stretch.first for stretch in stretches]
    for _, date, played, people in _events(venues, first, last):
        stretches[bisect_right(starts, date) - 1].add_event(played, people)
    # A bit for each stretch that a player came in, and the lowest for any earlier day. One pass over the finishes
    # is several times quicker than having the database count each stretch's distinct players.
    games = Game.objects.finished().filter(event__venue__in=venues, event__date__lte=last)
    bit_of = {game: 1 << bisect_right(starts, date) for game, date in games.values_list("pk", "event__date")}
    came: defaultdict[int, int] = defaultdict(int)
    for game, player in raw_rows(Finish.objects.filter(game__in=games, player__guest=False), "game", "player"):
        came[player] |= bit_of.get(game, 0)
    for bits, players in Counter(came.values()).items():
        for index, stretch in enumerate(stretches, 1):
            if bits >> index & 1:
                stretch.players += players
                stretch.new += players * (bits % (1 << index) == 0)
    return stretches


def by_venue(venues: Sequence[Venue], first: datetime.date, last: datetime.date) -> list[tuple[Venue, Turnout]]:
    """Each venue's own figures for one stretch. Three queries."""
    found = {venue.pk: Turnout(first, last) for venue in venues}
    for venue, _, games, people in _events(venues, first, last):
        found[venue].add_event(games, people)
    appearances = _finishes(venues, last).filter(player__guest=False).values_list("game__event__venue", "player")
    seen = appearances.annotate(debut=Min("game__event__date"), latest=Max("game__event__date")).filter(
        latest__gte=first
    )
    for venue, _, debut, _ in seen:
        found[venue].players += 1
        found[venue].new += debut >= first
    return [(venue, found[venue.pk]) for venue in venues]


def charts(stretches: list[Turnout], weekly: bool = False) -> dict[str, Any]:
    """What the templates need to draw them."""
    labels = [f"{stretch.first:%b}" for stretch in stretches]
    if weekly:
        # A week goes by its Monday's day, and the first of each month by the month.
        labels = [label if s.first.day <= 7 else str(s.first.day) for label, s in zip(labels, stretches, strict=True)]
    return {
        "weekly": weekly,
        "stretches": stretches,
        "played": any(stretch.events for stretch in stretches),
        "crowds": bars(labels, [[stretch.average] for stretch in stretches]),
        "faces": bars(labels, [[stretch.returning, stretch.new] for stretch in stretches]),
    }


def _finishes(venues: QuerySet[Venue] | Sequence[Venue], last: datetime.date) -> QuerySet[Finish]:
    played = Q(game__status=Game.Status.FINISHED, game__event__date__lte=last)
    return Finish.objects.filter(played, game__event__venue__in=venues)


def _events(
    venues: QuerySet[Venue] | Sequence[Venue], first: datetime.date, last: datetime.date
) -> Iterator[tuple[int, datetime.date, int, int]]:
    """Each event's venue, date, games and people. A sheet may list only the top places, so the field counts too."""
    listed = _finishes(venues, last).filter(game__event__date__gte=first).values_list("game__event")
    people = dict(listed.annotate(people=Count("player", distinct=True)))
    games = Game.objects.finished().filter(event__venue__in=venues, event__date__range=(first, last))
    events = games.values_list("event", "event__venue", "event__date").annotate(Count("pk"), Max("players"))
    for event, venue, date, count, field in events:
        yield venue, date, count, max(field, people.get(event, 0))
