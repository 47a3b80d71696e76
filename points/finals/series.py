"""A final's heats and games in each period, and the periods that are waiting to be closed."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import Any, TypeVar, cast

from django.db.models import Exists, OuterRef, Q, QuerySet

from league.core.errors import Refused
from league.core.names import natural_order
from league.models import League
from league.models.areas import WHOLE_LEAGUE, Area
from league.roster.areas import Areas
from league.rules.engine.rulebook import Rulebook
from points.engine.periods import Period
from points.finals.keys import split_key
from points.finals.periods import FinalPeriods, State, final_names
from points.models import FinalPeriod
from tournaments.models import Event, Game

_T = TypeVar("_T")


class Series(FinalPeriods):
    """One final's periods, or one heat's, as they are stored now. Make a new one after closing or reopening any."""

    def __init__(self, league: League, key: str, book: Rulebook | None = None) -> None:
        """`book` stands in for the stored rules and seasons."""
        super().__init__(league, key, book)
        _, area = split_key(key)
        # What was looked up for one heat, and serves the others.
        self._shared: dict[object, Any] = {}
        self.in_bulk = False
        # No heat outside the first is wanted, and no game outside the second.
        self._within, self._games_within = WHOLE_LEAGUE, area
        if area != WHOLE_LEAGUE and not self.areas.knows(area):
            raise Refused(f"{self.name} has no such heat.")
        self._enter(area, self._periods.values() if area == WHOLE_LEAGUE else self._rows(key))

    def _enter(self, area: Area, rows: Iterable[FinalPeriod]) -> None:
        self.area, self.key, self.is_heat = area, area.key_of(self.final_key), area != WHOLE_LEAGUE
        self.rows = {row.end: row for row in rows} if self.is_heat else self._periods
        self.closed = {row.period: row for row in self.rows.values() if row.state == State.CLOSED}

    def _once(self, name: object, find: Callable[[], _T]) -> _T:
        if name not in self._shared:
            self._shared[name] = find()
        return cast(_T, self._shared[name])

    def together(self) -> "Series":
        """For going through every heat while nothing changes: what they read is then read once for all of them."""
        self.in_bulk = True
        return self

    def shared(self, name: object, find: Callable[[], _T]) -> _T:
        """What is the same for every heat. It is kept only if they are read `together`."""
        return self._once(name, find) if self.in_bulk else find()

    def may_have(self, condition: Q) -> bool:
        """False if the heats are read `together`, and none of this one's records meets the condition."""
        if not self.in_bulk:
            return True
        rows = self.league.final_periods.order_by
        columns = ("heat_region", "heat_venue", "heat_weekday")
        return self.area in self._once(
            condition, lambda: set(rows().filter(condition, final=self.final_key).values_list(*columns).distinct())
        )

    @property
    def areas(self) -> Areas:
        return self._once("areas", lambda: Areas(self.league))

    @property
    def heat_name(self) -> str:
        return self.areas.name(self.area) if self.is_heat else ""

    def has_heats(self, period: Period) -> bool:
        """Whether this is a whole final whose lists are those of its heats."""
        return not self.is_heat and self.final(period).per != "league"

    def heat(self, area: Area) -> "Series":
        heat = copy(self)
        heat._games_within = self._within
        heat._enter(area, self._once("heat rows", self._heat_rows).get(area, ()))
        return heat

    def heats(self, period: Period) -> list["Series"]:
        """By name: one for each region, venue or night that had a game. A league-wide final is its own only heat."""
        return self._once(("heats", period), lambda: sorted(self._heats(period), key=lambda s: s.heat_name.casefold()))

    def _heats(self, period: Period) -> Iterator["Series"]:
        per = self.final(period).per
        if per == "league":
            yield self.heat(WHOLE_LEAGUE)
        elif period in self.closed_periods:
            heats = map(self.heat, self._once("heat rows", self._heat_rows))
            yield from (heat for heat in heats if period in heat.closed)
        else:
            yield from map(self.heat, self._areas_played(period, self._within))

    def is_held(self, period: Period) -> bool:
        """Whether this is one of a period's `heats`."""
        if period in self.closed_periods:
            return period in self.closed
        return self.area in self._areas_played(period, self.area)

    def _areas_played(self, period: Period, within: Area = WHOLE_LEAGUE) -> set[Area]:
        per, venues = self.final(period).per, self.areas.venues(within)
        events = self.league.events.all() if venues is None else Event.objects.filter(venue__in=venues)
        events = events.filter(Exists(Game.objects.scoring().filter(event=OuterRef("pk"))), date__range=period)
        if per == "night":
            played = events.values_list("venue", "date", "weekday")
            return {Area(None, venue, date.weekday() if day is None else day) for venue, date, day in played}
        bars = (Area(venue=venue) for venue in events.values_list("venue", flat=True).distinct())
        return {area for bar in bars if (area := self.areas.holding(bar, per))}

    def late_heats(self, period: Period) -> str:
        """The names of those that a closed period lacks, as their first game was entered after the closing."""
        if period not in self.closed_periods or not self.has_heats(period):
            return ""
        late = self._areas_played(period) - {heat.area for heat in self.heats(period)}
        return "; ".join(sorted(map(self.areas.name, late)))

    def _heat_rows(self) -> dict[Area, list[FinalPeriod]]:
        by_area = defaultdict(list)
        for row in self._records(self._within).exclude(heat_of=None).select_related("venue").defer("rules"):
            by_area[row.area].append(row)
        return by_area

    def _records(self, within: Area) -> QuerySet[FinalPeriod]:
        rows = self.league.final_periods.filter(final=self.final_key)
        if within.region is not None:
            return rows.filter(Q(heat_region=within.region) | Q(heat_venue__region=within.region))
        return rows if within.venue is None else rows.filter(heat_venue=within.venue)

    def heat_named(self, period: Period, name: str) -> "Series":
        if self.final(period).per == "league":
            raise Refused(f"{self.name} has no heats.")
        heats = {heat.area: heat for heat in self.heats(period)}
        with suppress(Refused, KeyError):
            return heats[self.areas.find(self.final(period).per, name)]
        names = "; ".join(heat.heat_name for heat in heats.values()) or "none"
        raise Refused(f"{self.name}, {period.title} has no heat “{name}”. Its heats: {names}.")

    def feeder_heats(self, period: Period, key: str) -> Iterator[tuple["Series", Period]]:
        """Each heat of another final that lies in this one, with its period, which ends inside this period."""
        feeder = self._once(("feeder", key, self._games_within), lambda: self._feeder(key))
        for earlier in takewhile(lambda one: one.end <= period.end, feeder.calendar.onward(period.start)):
            inside = (heat for heat in feeder.heats(earlier) if self.areas.holds(self.area, heat.area))
            yield from ((heat, earlier) for heat in inside)

    def _feeder(self, key: str) -> "Series":
        feeder = Series(self.league, key, None if self._is_stored else self.book)
        feeder._within = feeder._games_within = self._games_within
        feeder.in_bulk, feeder._shared["areas"] = self.in_bulk, self.areas
        return feeder

    def waiting_for(self, period: Period) -> list[str]:
        """The feeder heats that have no result, and are not marked as not played."""
        keys, waiting = dict.fromkeys(route.final for route in self.final(period).routes if route.final), []
        for heat, earlier in (pair for key in keys for pair in self.feeder_heats(period, key)):
            feeds_one = self.areas.holding(heat.area, self.final(period).per) is not None
            if feeds_one and heat.awaits_result(earlier):
                waiting.append(", ".join(filter(None, (heat.name, heat.heat_name, earlier.title))))
        return waiting

    def awaits_result(self, period: Period) -> bool:
        """A league-wide period in which nothing was played has no final to wait for."""
        row = self.rows.get(period.end)
        if (row and row.not_played) or any(game.status == Game.Status.FINISHED for game in self.games(period)):
            return False
        played = Game.objects.scoring().filter(event__league=self.league, event__date__range=period)
        return self.is_heat or played.exists()

    def held_on(self, period: Period) -> datetime.date | None:
        return self.rows[period.end].held_on if period.end in self.rows else None

    def area_of(self, game: Game, period: Period) -> Area | None:
        """The heat that a final's game names, or else the one that holds its venue and weekday."""
        if period in self.closed_periods:
            # From its heats, since loading every closed period's rules would slow a list of champions.
            per = self._once("closed per", self._closed_per).get(period.end, "league")
        else:
            per = self.final(period).per
        if per == "league":
            return WHOLE_LEAGUE
        night = Area(venue=game.event.venue_id, weekday=game.event.night_weekday)
        return self.areas.holding(night if game.area == WHOLE_LEAGUE else game.area, per)

    def _closed_per(self) -> dict[datetime.date, str]:
        heats = self._once("heat rows", self._heat_rows).items()
        return {row.end: area.per for area, rows in heats for row in rows if row.state == State.CLOSED}

    def games(self, period: Period) -> list[Game]:
        """The running and finished games of a period's final, or of this heat, by date and label."""
        if self.has_heats(period):
            return []
        return self._once(("games", period, self._games_within), lambda: self._games(period)).get(
            (period, self.area), []
        )

    def games_by_heat(self) -> dict[tuple[Period, Area | None], list[Game]]:
        """Asked of one heat, it may leave out the others."""
        return self._once(("games", None, self._games_within), self._games)

    def _games(self, period: Period | None = None) -> dict[tuple[Period, Area | None], list[Game]]:
        games = self.league.games.exclude(status=Game.Status.VOID).select_related("event__venue", "period")
        games = games.defer("period__rules")
        records = self._records(self._games_within)
        linked = games.filter(period__in=records.filter(end__range=period) if period else records)
        # Part of the way through a write, or under rules that are only proposed, a game's heat is worked out.
        loose = games.filter(final__gt="", final=self.final_key, **{"period": None} if self._is_stored else {})
        every, found = [*loose, *(linked if self._is_stored else ())], defaultdict(list)
        holding = cache(self.calendar.holding)
        for game in sorted(every, key=lambda game: (game.event.date, natural_order(game.label), game.pk)):
            if self._is_stored and game.period and (own := holding(game.period.end)):
                found[own, game.period.area].append(game)
            elif own := self.played_for(game.event.date, game.final_period):
                found[own, self.area_of(game, own)].append(game)
        return found

    def door_day(self, period: Period) -> datetime.date:
        """The day for which the door looks up suspensions. With no date, a final that could be played is today."""
        today = self.league.today()
        if known := [*filter(None, [self.held_on(period)]), *(game.event.date for game in self.games(period))]:
            return max(known)
        return today if self.calendar.ended_before(today) == period else period.day_after

    def row(self, period: Period) -> FinalPeriod:
        """The period's record, stored if it wasn't yet. Call it in a write."""
        return self.rows_of([self], period)[0]

    def rows_of(self, heats: Sequence["Series"], period: Period) -> list[FinalPeriod]:
        """As `row`, for many heats of this final at once."""
        details = {"final": self.final_key, "name": self.final(period).name, "start": period.start, "end": period.end}
        if period.end not in self._periods:
            season = self.calendar.season_of(period)
            self._periods[period.end] = self.league.final_periods.create(
                season_id=season.id if season else None, **details
            )
        new = [heat for heat in heats if period.end not in heat.rows]
        for heat in new:
            heat.rows[period.end] = FinalPeriod(league=self.league, heat_of=self._periods[period.end], **details)
            heat.rows[period.end].area = heat.area
            self._shared.get("heat rows", defaultdict(list))[heat.area].append(heat.rows[period.end])
        FinalPeriod.objects.bulk_create(heat.rows[period.end] for heat in new)
        return [heat.rows[period.end] for heat in heats]

    def _note_closed(self, row: FinalPeriod) -> None:
        """Lets a run of closings go on with this series, as long as nobody else has written in between."""
        self.closed_periods[row.period] = self.closed[row.period] = row
        self._shared = {name: kept for name, kept in self._shared.items() if name in ("areas", "heat rows")}
        self.in_bulk = False

    def due(self, today: datetime.date) -> list[Period]:
        """What the daily closing takes. It stops at a reopened period, and at one that waits for a feeder."""
        ripe = takewhile(lambda p: self.closes_on(p) <= today and self.state(p) == State.OPEN, self.unclosed(today))
        return list(takewhile(lambda period: not self.waiting_for(period), ripe))


@dataclass(frozen=True)
class Unclosed:
    key: str
    name: str
    period: Period
    # When the daily closing takes it. None if it waits for a manager, as it or an earlier one was reopened.
    closes_on: datetime.date | None
    # The feeder heats whose results it waits for.
    waiting_for: Sequence[str] = ()


def periods_to_close(league: League, today: datetime.date | None = None) -> list[Unclosed]:
    """Every final's periods that have ended and are not closed. Their page is `admin:points_finalperiod_period`."""
    found = []
    for key in final_names(league):
        series, waits = Series(league, key), False
        for period in series.unclosed(today or league.today()):
            waits = waits or series.state(period) == State.REOPENED
            closes_on = None if waits else series.closes_on(period)
            found.append(Unclosed(key, series.name, period, closes_on, series.waiting_for(period)))
    return found
