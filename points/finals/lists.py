"""A period's list: frozen if the period is closed, and otherwise live, never stale and never waiting for a worker.

    listing = qualifiers(league, "main-event")      # the period that holds today
    listing.seats, listing.alternates, listing.cuts
    listing.chances(player.pk)                      # "Am I in?"

Names are whole, and figures may give away money, so public pages go through `PublicList`. `barred` and `withdrawn` are
for staff only. No private reason is ever in it.
"""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from league.changes.writing import is_writing
from league.core.bulk import batches, raw_rows
from league.core.errors import Refused
from league.core.fixed_point import from_units
from league.core.revision_cache import RevisionCache
from league.models import League, Player, Venue
from league.models.areas import WHOLE_LEAGUE, Area
from league.rules.engine.rules import Final, Rules
from league.rules.versions import rulebook
from points.engine.finals import Race, Results
from points.engine.periods import Calendar, Period
from points.engine.prospects import Cut, Prospect
from points.engine.seats import Change, QualifierEntry, Selection, Wins, with_changes
from points.finals.inputs import changes_to, frozen_selection, suspended_on
from points.finals.keys import split_key
from points.finals.races import qualifying_inputs, run_race
from points.finals.series import Series, State
from points.models import FinalPeriod

COLUMNS = ("player", "number", "route", "wins", "carried_in", "carried_out", "stack", "reason")


class Seat(NamedTuple):
    """A seat, or an alternate's place in line."""

    player: int
    name: str
    number: str
    route: str
    # The venue or region, for a route that has a race at each.
    where: str
    # Such as "3rd with 360 points".
    reason: str
    # Those that go into the final: carried in and earned, up to the cap.
    wins: int
    carried_in: int
    carried_out: int
    # None if the stack formula can't be worked out for this player. `working` then says why.
    stack: Decimal | None
    # The stack formula, with the player's figures written into it.
    working: str
    # For an alternate who is in line in further races: the route of each, and their standing in it.
    other_routes: tuple[tuple[str, str], ...] = ()

    def cells(self) -> tuple[Any, ...]:
        """In the order of `COLUMNS`."""
        reason = self.reason + "".join(f"; also {route}: {standing}" for route, standing in self.other_routes)
        cells = self._asdict() | {"player": self.name, "reason": reason}
        return tuple(cells[column] for column in COLUMNS)


@dataclass(frozen=True)
class QualificationStatus:
    """One player and one final."""

    seat: Seat | None
    # Their place among the alternates, from 1.
    alternate: int | None
    # False if they are suspended on the day or their seat was withdrawn. It doesn't say which.
    eligible: bool
    # Their standing, or what is missing, on each route. Empty once the period is closed.
    routes: Sequence[Prospect]
    # `carried_in`, `earned`, `taken` and `carried_out`.
    wins: Wins
    # As it stands, seated or not. None in a closed period for a player who is not on its list.
    stack: Decimal | None
    working: str


@dataclass(frozen=True)
class Qualifiers:
    final: Final
    rules: Rules = field(repr=False)
    period: Period
    # "open", "closed" or "reopened".
    state: str
    closed_at: datetime.datetime | None
    # The final's date and venue, once they are set.
    held_on: datetime.date | None
    venue: Venue | None
    # The neighbouring periods, where the rules have them.
    previous: Period | None
    next: Period | None
    seats: Sequence[Seat]
    alternates: Sequence[Seat]
    # For staff only: who would have a seat but for a suspension, and who had one withdrawn.
    barred: Sequence[Seat]
    withdrawn: frozenset[int]
    selection: Selection = field(repr=False)
    changes: Sequence[Change] = field(repr=False)
    race: Race | None = field(repr=False)
    # For staff only: whom the door would turn away. A closed list can hold a seat for one of them.
    suspended: frozenset[int] = field(default=frozenset(), repr=False)
    # For the list of one heat: its area and its name.
    area: Area = WHOLE_LEAGUE
    heat: str = ""
    # The stored record, which has the start time and the seat limit. None until something is decided.
    row: FinalPeriod | None = field(default=None, repr=False)

    @property
    def key(self) -> str:
        """The final's key, or its heat's."""
        return self.area.key_of(self.final.key)

    @property
    def has_heats(self) -> bool:
        """If so, this list is empty, and each heat has its own."""
        return self.final.per != self.area.per

    @property
    def title(self) -> str:
        return ", ".join(filter(None, (self.final.name, self.heat, self.period.title)))

    @property
    def closed(self) -> bool:
        return self.state == State.CLOSED

    @property
    def day(self) -> datetime.date:
        """The day on which a suspension costs a seat."""
        return self.held_on or self.period.day_after

    @property
    def cuts(self) -> Sequence[Cut]:
        """Each route's cut line, at each of its venues or regions. Empty once the period is closed."""
        return self.race.cuts if self.race else ()

    @property
    def problems(self) -> list[str]:
        """The stacks that can't be worked out. The period can't be closed while there are any."""
        return [f"{self.title}, the stack of {seat.name}: {seat.working}" for seat in self.seats if seat.stack is None]

    @cached_property
    def admitted(self) -> "Qualifiers":
        """The list as players see it: without anyone whom the door would turn away."""
        if self.suspended.isdisjoint(seat.player for seat in (*self.seats, *self.alternates)):
            return self
        seats = [seat for seat in self.seats if seat.player not in self.suspended]
        alternates = [seat for seat in self.alternates if seat.player not in self.suspended]
        return replace(self, seats=seats, alternates=alternates)

    def concerns(self, player: int) -> bool:
        """Whether the player has a seat, is in line for one, or lost one."""
        places = (*self.selection.seats, *self.selection.alternates, *self.selection.barred)
        return player in self.withdrawn or any(place.player == player for place in places)

    def seat_of(self, player: int) -> Seat | None:
        return self._seats_by_player.get(player)

    def chances(self, player: int) -> QualificationStatus:
        """It makes no query."""
        if self.admitted is not self:
            return self.admitted.chances(player)
        position = next((n for n, one in enumerate(self.alternates, 1) if one.player == player), None)
        seat = self.seat_of(player)
        stack, working = None, ""
        if listed := seat or (self.alternates[position - 1] if position else None):
            stack, working = listed.stack, listed.working
        elif self.race:
            place = with_changes(Selection(others=[self.race.place(player)]), self.changes).others[0]
            stack, working = _chips(place), place.working
        suspended = self.race.results.suspended if self.race else {one.player for one in self.barred}
        return QualificationStatus(
            seat=seat,
            alternate=position,
            eligible=seat is not None
            or not (player in suspended or player in self.suspended or player in self.withdrawn),
            routes=self.race.prospects(player) if self.race and player not in self.race.results.elsewhere else (),
            wins=self.selection.wins.get(player, Wins()),
            stack=stack,
            working=working,
        )

    @cached_property
    def _seats_by_player(self) -> dict[int, Seat]:
        return {seat.player: seat for seat in self.seats}


class _Kept(NamedTuple):
    revision: int
    standings_revision: int
    inputs: Results | None
    listing: Qualifiers


# Sized in players. Even an empty list takes some room.
_lists: RevisionCache[_Kept] = RevisionCache(200_000)
_LEAST_PLAYERS = 500


def qualifiers(league: League, key: str, day: datetime.date | None = None) -> Qualifiers:
    """The list of the period that holds a day (default today). Raises `Refused` if the rules have no such final.

    It is kept in the process until the league's next write, and then costs one query.
    """
    day = day or league.today()
    if is_writing():
        series = Series(league, key)
        return read_list(series, series.holding(day))
    # Read before the rest: a write that lands in between is then picked up again next time.
    current = League.objects.values_list("rules_stamp", "revision", "standings_revision").get(pk=league.pk)
    league.rules_stamp, revision, standings_revision = current
    usual = Calendar(rulebook(league), split_key(key)[0]).holding(day)
    cache_key = (league.rules_stamp, key, usual or day, league.today())
    kept = _lists.get(cache_key)
    if kept and kept.revision == revision and kept.listing.period.start <= day <= kept.listing.period.end:
        return kept.listing
    series = Series(league, key)
    period = series.holding(day)
    known = race = before = None
    if period not in series.closed_periods and series.final(period).per == series.area.per:
        known = qualifying_inputs(series, period, series.final(period))
        # Most writes, such as a rebuy on game night, change no score.
        if kept and kept.listing.race and kept.listing.period == period:
            before = kept.listing.race, kept.revision
            if (kept.standings_revision, kept.inputs) == (standings_revision, known):
                race = kept.listing.race
        race = race or run_race(series, period, series.rules(period), known, before)
    listing = read_list(series, period, race)
    size = max(_LEAST_PLAYERS, race.players if race else len(listing.seats))
    _lists.put(cache_key, None, _Kept(revision, standings_revision, known, listing), size)
    return listing


def current_lists(league: League, day: datetime.date | None = None) -> list[Qualifiers]:
    """The list of each final that the rules in force on a day (default today) have."""
    day = day or league.today()
    book = rulebook(league)
    keys = book.on(day).finals
    if len(book.versions) > 1 or any(final.weeks or final.seasons for final in keys.values()):
        keys = {key: final for key, final in keys.items() if Series(league, key).calendar.holding(day)}
    return [qualifiers(league, key, day) for key in keys]


def heat_lists(league: League, key: str, day: datetime.date | None = None) -> list[Qualifiers]:
    """The list of each heat of a period, by name. A league-wide final has one."""
    period = qualifiers(league, key, day).period
    return [qualifiers(league, heat.key, period.start) for heat in Series(league, key).heats(period)]


def read_list(series: Series, period: Period, race: Race | None = None) -> Qualifiers:
    """Without the cache. Given a race, it is that race's list, even for a closed period."""
    changes, row = changes_to(series, period), series.rows.get(period.end)
    if series.is_heat and (series.final(period).per != series.area.per or _missed_closing(series, period)):
        raise Refused(f"{series.name}, {period.title} has no heat “{series.heat_name}”.")
    if race is None and series.has_heats(period):
        selection = Selection()
    elif race is None and period in series.closed:
        selection = frozen_selection(series.closed[period])
    else:
        race = race or run_race(series, period, series.rules(period))
        selection = race.selection({change.player for change in changes})
    selection = with_changes(selection, changes)
    rules = race.rules if race else series.rules(period)
    lines: dict[int, list[QualifierEntry]] = {}
    for place in selection.alternates:
        lines.setdefault(place.player, []).append(place)
    names = _names([*lines, *(place.player for place in (*selection.seats, *selection.barred))])
    alternates = [
        seat._replace(other_routes=tuple((place.route, place.reason) for place in lines[seat.player][1:]))
        for seat in _named((first for first, *_ in lines.values()), selection.wins, names)
    ]
    return Qualifiers(
        final=rules.finals[series.final_key],
        rules=rules,
        period=period,
        state=series.state(period),
        closed_at=row.closed_at if row else None,
        held_on=series.held_on(period),
        venue=row.venue if row else None,
        previous=series.calendar.ended_before(period.start),
        next=series.calendar.after(period),
        seats=_level_by_name(_named(selection.seats, selection.wins, names)),
        alternates=alternates,
        barred=_named(selection.barred, selection.wins, names),
        withdrawn=selection.withdrawn,
        selection=selection,
        changes=changes,
        race=race,
        suspended=suspended_on(series.league, series.door_day(period)),
        area=series.area,
        heat=series.heat_name,
        row=row,
    )


def _missed_closing(series: Series, period: Period) -> bool:
    return period in series.closed_periods and period not in series.closed


def _names(players: Iterable[int]) -> dict[int, list[str]]:
    found = (raw_rows(Player.objects.filter(pk__in=ids), "pk", "name", "number") for ids in batches(players, 10_000))
    return {pk: details for rows in found for pk, *details in rows}


def _named(places: Iterable[QualifierEntry], wins: Mapping[int, Wins], names: Mapping[int, list[str]]) -> list[Seat]:
    seats = []
    for place in places:
        (name, number), own = names.get(place.player, ("", "")), wins.get(place.player, Wins())
        figures = (own.taken, own.carried_in, own.carried_out, _chips(place), place.working)
        seats.append(Seat(place.player, name, number, place.route, place.where, place.reason, *figures))
    return seats


def _level_by_name(seats: list[Seat]) -> list[Seat]:
    """Players with the same reason are level. A list from the first release has only the text to stand for it."""
    runs = groupby(seats, key=lambda seat: (seat.route, getattr(seat.reason, "data", seat.reason)))
    return [seat for _, level in runs for seat in sorted(level, key=lambda seat: seat.name.casefold())]


def _chips(place: QualifierEntry) -> Decimal | None:
    return None if place.stack is None else from_units(place.stack)
