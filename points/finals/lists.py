"""A period's list: frozen if the period is closed, and otherwise live, never stale and never waiting for a worker.

    listing = qualifiers(league, "main-event")      # the period that holds today
    listing.seats, listing.alternates, listing.cuts
    listing.chances(player.pk)                      # "Am I in?"

Names are whole, and figures may give away money, so public pages go through `PublicList`. `barred` and `withdrawn` are
for staff only. No private reason is ever in it.
"""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from django.db.models import Max

from league.changes.writing import is_writing
from league.core.errors import Refused
from league.core.revision_cache import RevisionCache
from league.models import League, Venue
from league.models.areas import WHOLE_LEAGUE, Area
from league.rules.engine.rules import Final, Rules
from league.rules.versions import rulebook
from points.engine.finals import Race
from points.engine.periods import Calendar, Period
from points.engine.prospects import Cut, Prospect
from points.engine.seats import Change, QualifierEntry, Selection, Wins, with_changes
from points.finals.keys import split_key
from points.finals.live.reading import LEAST_PLAYERS, Moment, live_race
from points.finals.periods import State
from points.finals.qualifying.inputs import changes_to, frozen_selection, merged_players, suspended_on
from points.finals.qualifying.races import run_race
from points.finals.qualifying.seat_lists import COLUMNS as COLUMNS
from points.finals.qualifying.seat_lists import OnDemand, SeatList, chips, players_of, seats_among
from points.finals.qualifying.seat_lists import Seat as Seat
from points.finals.series import Series
from points.models import FinalPeriod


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
    # Whom `admitted` took off the list.
    _turned_away: frozenset[int] = field(default=frozenset(), repr=False)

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
        if not (away := self.suspended.intersection((*players_of(self.seats), *players_of(self.alternates)))):
            return self
        seats, alternates = (seats_among(own, self._admits) for own in (self.seats, self.alternates))
        return replace(self, seats=seats, alternates=alternates, _turned_away=away)

    def _admits(self, player: int) -> bool:
        return player not in self.suspended

    def concerns(self, player: int) -> bool:
        """Whether the player has a seat, is in line for one, or lost one."""
        parts = (self.seats, self.alternates, self.barred)
        return player in self.withdrawn | self._turned_away or any(player in players_of(part) for part in parts)

    def seat_of(self, player: int) -> Seat | None:
        return self.seats.of(player) if isinstance(self.seats, SeatList) else self._seats_by_player.get(player)

    def chances(self, player: int) -> QualificationStatus:
        if self.admitted is not self:
            return self.admitted.chances(player)
        in_line = players_of(self.alternates)
        position = in_line.index(player) + 1 if player in in_line else None
        seat = self.seat_of(player)
        stack, working = None, ""
        if listed := seat or (self.alternates[position - 1] if position else None):
            stack, working = listed.stack, listed.working
        elif self.race:
            place = with_changes(Selection(others=[self.race.place(player)]), self.changes).others[0]
            stack, working = chips(place), place.working
        suspended = self.race.results.suspended if self.race else players_of(self.barred)
        return QualificationStatus(
            seat=seat,
            alternate=position,
            eligible=seat is not None
            or not (player in suspended or player in self.suspended or player in self.withdrawn),
            routes=self._prospects(player, seated=seat is not None),
            wins=self.selection.wins.get(player, Wins()),
            stack=stack,
            working=working,
        )

    def _prospects(self, player: int, seated: bool) -> Sequence[Prospect]:
        # A page asks nothing more of a player who is in.
        if not self.race or player in self.race.results.elsewhere or (seated and isinstance(self.seats, SeatList)):
            return ()
        return self.race.prospects(player)

    @cached_property
    def _seats_by_player(self) -> dict[int, Seat]:
        return {seat.player: seat for seat in self.seats}

    @cached_property
    def _whole(self) -> "Qualifiers":
        """With everything read now."""
        own = self.selection
        selection = replace(own, seats=list(own.seats), alternates=list(own.alternates))
        parts = (selection.seats, True), (selection.alternates, False), (selection.barred, False)
        seats, alternates, barred = (list(SeatList(part, own.wins, None, by_name)) for part, by_name in parts)
        return replace(self, seats=seats, alternates=alternates, barred=barred, selection=selection)


# Both are sized in players.
_lists: RevisionCache[Qualifiers] = RevisionCache(40_000)
_frozen: RevisionCache[Selection] = RevisionCache(20_000)


def qualifiers(league: League, key: str, day: datetime.date | None = None) -> Qualifiers:
    """The list of the period that holds a day (default today). Raises `Refused` if the rules have no such final.

    It is kept in the process until the league's next write, and then costs one query.
    """
    return list_for_page(league, key, day)._whole


def list_for_page(league: League, key: str, day: datetime.date | None = None) -> Qualifiers:
    """As `qualifiers`, but a seat's name and stack are read only when it is looked at, so don't keep it."""
    day = day or league.today()
    if is_writing():
        series = Series(league, key)
        return _outline(series, series.holding(day))
    now = Moment.of(league)
    usual = Calendar(rulebook(league), split_key(key)[0]).holding(day)
    cache_key = (now.rules_stamp, key, usual or day)
    kept = _lists.get(cache_key, now)
    if kept and kept.period.start <= day <= kept.period.end:
        return kept
    series = Series(league, key)
    period = series.holding(day)
    is_live = period not in series.closed_periods and series.final(period).per == series.area.per
    listing = _outline(series, period, live_race(series, period, now) if is_live else None)
    size = listing.race.players if listing.race else len(listing.selection.seats) + len(listing.selection.alternates)
    return _lists.put(cache_key, now, listing, max(LEAST_PLAYERS, size))


def current_lists(league: League, day: datetime.date | None = None) -> list[Qualifiers]:
    """The list of each final that the rules in force on a day (default today) have."""
    return [listing._whole for listing in current_lists_for_page(league, day)]


def current_lists_for_page(league: League, day: datetime.date | None = None) -> list[Qualifiers]:
    day = day or league.today()
    book = rulebook(league)
    keys = book.on(day).finals
    if len(book.versions) > 1 or any(final.weeks or final.seasons for final in keys.values()):
        keys = {key: final for key, final in keys.items() if Series(league, key).calendar.holding(day)}
    return [list_for_page(league, key, day) for key in keys]


def heat_lists(league: League, key: str, day: datetime.date | None = None) -> list[Qualifiers]:
    """The list of each heat of a period, by name. A league-wide final has one."""
    period = list_for_page(league, key, day).period
    return [qualifiers(league, heat.key, period.start) for heat in Series(league, key).heats(period)]


def read_list(series: Series, period: Period, race: Race | None = None) -> Qualifiers:
    """Without the cache. Given a race, it is that race's list, even for a closed period."""
    return _outline(series, period, race)._whole


def _outline(series: Series, period: Period, race: Race | None = None) -> Qualifiers:
    changes, row = changes_to(series, period), series.rows.get(period.end)
    if series.is_heat and (series.final(period).per != series.area.per or _missed_closing(series, period)):
        raise Refused(f"{series.name}, {period.title} has no heat “{series.heat_name}”.")
    if race is None and series.has_heats(period):
        selection = Selection()
    elif race is None and period in series.closed:
        selection = _closed_selection(series.league, series.closed[period])
    else:
        race = race or run_race(series, period, series.rules(period))
        selection = race.outline(changes)
    selection = with_changes(selection, changes)
    rules = race.rules if race else series.rules(period)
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
        seats=SeatList(selection.seats, selection.wins, race, by_name=True),
        alternates=SeatList(selection.alternates, selection.wins, race),
        barred=SeatList(selection.barred, selection.wins, race),
        withdrawn=selection.withdrawn,
        selection=replace(
            selection, seats=_completed(selection.seats, race), alternates=_completed(selection.alternates, race)
        ),
        changes=changes,
        race=race,
        suspended=suspended_on(series.league, series.door_day(period)),
        area=series.area,
        heat=series.heat_name,
        row=row,
    )


def _completed(entries: Sequence[QualifierEntry], race: Race | None) -> Sequence[QualifierEntry]:
    return OnDemand(len(entries), lambda start, stop: race.completed(entries[start:stop])) if race else entries


def _closed_selection(league: League, row: FinalPeriod) -> Selection:
    """A league-wide list can be long, and only a grant or a merge changes it, so it outlasts other writes."""
    if is_writing() or row.heat_of_id:
        return frozen_selection(row)
    key, version = (league.rules_stamp, row.pk), (row.places.aggregate(Max("pk")), merged_players(league.pk))
    if (selection := _frozen.get(key, (row.closed_at, version))) is None:
        selection = frozen_selection(row)
        _frozen.put(key, (row.closed_at, version), selection, LEAST_PLAYERS + len(selection.seats))
    return selection


def _missed_closing(series: Series, period: Period) -> bool:
    return period in series.closed_periods and period not in series.closed
