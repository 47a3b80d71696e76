"""Running the race of one period, or of one of its heats."""

import datetime
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import count
from operator import itemgetter
from typing import Any

from django.db.models import Count, QuerySet

from league.core.database.bulk import batches, raw_rows
from league.core.date_ranges import DateRange
from league.models.areas import Area
from league.rules.engine.numbers import UNIT
from league.rules.engine.rules import Final, Route, Rules
from league.rules.versions import rulebook
from points.engine.contests import Contests
from points.engine.feeds import Feed
from points.engine.finals import SCORE_COLUMNS, Race, Results
from points.engine.formula_race import FormulaRace, Setting, as_applied, has_formulas
from points.engine.periods import Period
from points.engine.seats import Selection, with_changes
from points.finals.games.results import heat_result, heat_results
from points.finals.pools.accounts import pool_money
from points.finals.qualifying.inputs import carried_into, changes_to, frozen_selection, suspended_on
from points.finals.series import Series
from points.models import Score
from points.scores.compute import all_rows
from points.scores.rows import board_points
from points.standings.boards import changed_since
from points.standings.records import contests
from tournaments.models import Event, Game

_VENUE = SCORE_COLUMNS.index("venue_id")
_Row = tuple[Any, ...]
# Once so many heats have been read one by one, the rest are read at once.
_FEW_HEATS = 3
# A row of a race is `SCORE_COLUMNS`, then these where they are needed.
_date, _board_points = itemgetter(-2), itemgetter(-1)


def qualifying_inputs(series: Series, period: Period, final: Final) -> Results:
    """All of a period's `Results` but the scores."""
    day = series.held_on(period) or period.day_after
    races = {per: _race_names(series, per, _has_nights(final)) for per in {r.per for r in final.routes} - {"league"}}
    return Results(
        races=races,
        carried=carried_into(series, period),
        suspended=series.shared(("suspended", day), lambda: suspended_on(series.league, day)),
        currency=series.league.currency,
        feeds={row: list(_feeds(series, period, route)) for row, route in enumerate(final.routes) if route.final},
        elsewhere=_in_other_heats(series, period, final) if final.one_heat and series.is_heat else frozenset(),
        unused_stacks=_unused_stacks(series, period),
        pools=_pools(series, period, final),
    )


def run_race(
    series: Series,
    period: Period,
    rules: Rules,
    known: Results | None = None,
    before: tuple[Race, int] | None = None,
    proposed: list[tuple[Any, ...]] | None = None,
) -> Race:
    """Given an earlier race of the period, and the revision it was run at, only those who changed since are read.

    `proposed` stands in for the stored scores: rows of `SCORE_COLUMNS`, each followed by its date and board points.
    """
    final = rules.finals[series.final_key]
    inputs = known or qualifying_inputs(series, period, final)
    if has_formulas(rules, final):
        results = with_scores(series, period, rules, inputs, proposed=proposed)
        if proposed is None:
            read = _contests(series, period, rules)
        else:
            read = contests(series.league, rules, _venues(series), partial(_rescored, series))
        return FormulaRace(
            rules, final, results, Setting(read, period, series.area, lambda key: series.areas.name(Area(*key)))
        )
    if before and not _has_nights(final) and (changed := changed_since(series.league, before[1])) is not None:
        results = with_scores(series, period, rules, inputs, changed, proposed)
        if before[0].leads_to(rules, results):
            return Race(rules, final, results, before[0], changed)
    return Race(rules, final, with_scores(series, period, rules, inputs, proposed=proposed))


def with_scores(
    series: Series,
    period: Period,
    rules: Rules,
    inputs: Results,
    players: Collection[int] | None = None,
    proposed: list[_Row] | None = None,
) -> Results:
    """The inputs with the period's scores: everyone's, or those of some players."""
    final = rules.finals[series.final_key]
    boards = [rules.boards[key] for key in (final.board, *(route.board for route in final.routes))]
    nights, venues = _has_nights(final), _venues(series)
    formulas = {board.formula.text for board in boards if board.formula}
    columns = (*SCORE_COLUMNS, *["date"] * nights, *["board_points"] * bool(formulas or nights))
    if proposed is not None:
        rows = proposed if venues is None else [row for row in proposed if row[_VENUE] in venues]
    elif _reads_only_wins(rules, final):
        parts = (part.exclude(wins=0) for part in _scores(series, period, venues, players))
        rows = [row for part in parts for row in raw_rows(part, *columns)]
    elif players is None and venues is not None and next(series.shared(("reads", period), count)) >= _FEW_HEATS:
        by_venue = series.shared(("scores", period, columns), lambda: _by_venue(series, period, columns))
        rows = [row for venue in venues for row in by_venue.get(venue, ())]
    else:
        rows = [row for part in _scores(series, period, venues, players) for row in raw_rows(part, *columns)]
    if nights:
        rows = list(_by_night(series, period, rows))
    worth = {text: [board_points(_board_points(row), text) for row in rows] for text in formulas}
    held = _games_held(series, period, venues, nights) if any(board.drop is not None for board in boards) else {}
    return replace(inputs, scores=rows, board_points=worth, held=held)


def _reads_only_wins(rules: Rules, final: Final) -> bool:
    """True of a last stage whose seats all come from earlier finals, and whose stack counts nothing else."""
    is_fed = all(route.final for route in final.routes)
    return is_fed and final.per == "league" and {*final.stack.names} <= {"wins"} and not has_formulas(rules, final)


def _venues(series: Series) -> frozenset[int] | None:
    return series.areas.venues(series.area) if series.is_heat else None


def _by_venue(series: Series, period: Period, columns: tuple[str, ...]) -> dict[int, list[_Row]]:
    by_venue = defaultdict(list)
    for row in raw_rows(Score.objects.live(series.league).filter(date__range=period), *columns):
        by_venue[row[_VENUE]].append(row)
    return by_venue


def _contests(series: Series, period: Period, rules: Rules) -> Contests:
    venues = None if series.in_bulk else _venues(series)
    return series.shared(("contests", period, id(rules)), lambda: contests(series.league, rules, venues))


def _rescored(series: Series, dates: DateRange) -> Iterator[_Row]:
    days = Period(dates.start or datetime.date.min, dates.end or datetime.date.max)
    return all_rows(series.league, series.book, {}, days)


def _pools(series: Series, period: Period, final: Final) -> dict[str, Decimal]:
    lookups = {one for route in final.routes for formula in route.formulas for one in formula.lookups}
    # A pool that is only in rules being previewed has no money yet.
    stored = rulebook(series.league).on(period.end).pools
    return {
        one: pool_money(series.league, one.arguments[0], period) if one.arguments[0] in stored else Decimal(0)
        for one in lookups
        if one.function == "pool"
    }


def selection_of(series: Series, period: Period) -> Selection:
    """A list as it stands, closed or live, with the manager's changes."""
    changes = changes_to(series, period)
    if period in series.closed:
        return with_changes(frozen_selection(series.closed[period]), changes)
    race = run_race(series, period, series.rules(period))
    return with_changes(race.selection({change.player for change in changes}), changes)


def _scores(
    series: Series, period: Period, venues: Collection[int] | None, players: Collection[int] | None
) -> list[QuerySet[Score]]:
    scores = Score.objects.live(series.league)
    if players is not None:
        scores = scores if venues is None else scores.filter(venue__in=venues)
        return [scores.filter(player_id__in=batch, date__range=period) for batch in batches(players)]
    if venues is None:
        return [scores.filter(date__range=period)]
    # By event, so that one heat's list doesn't read the whole league's season.
    events = Event.objects.filter(venue__in=venues, date__range=period).values("pk")
    return [scores.filter(event__in=events), scores.filter(event=None, venue__in=venues, date__range=period)]


def _has_nights(final: Final) -> bool:
    return "night" in (final.per, *(route.per for route in final.routes))


def night_id(venue: int, weekday: int) -> int:
    """Where a final tells venue nights apart, its race is given these in place of the venues' ids."""
    return 7 * venue + weekday


def _race_names(series: Series, per: str, nights: bool) -> dict[int, str]:
    areas, names = series.areas, {}
    for venue in areas.venues(series.area) or areas.every_venue:
        for weekday in range(7) if nights else [None]:
            if race := areas.holding(Area(venue=venue, weekday=weekday), per):
                names[venue if weekday is None else night_id(venue, weekday)] = areas.name(race)
    return names


def _by_night(series: Series, period: Period, rows: list[_Row]) -> Iterator[_Row]:
    moved, own = _moved_events(series, period), series.area.weekday
    for row in rows:
        venue, date = row[_VENUE], _date(row)
        if venue is None:
            yield row
        elif own in (None, weekday := moved.get((venue, date), date.weekday())):
            yield (*row[:_VENUE], night_id(venue, weekday), *row[_VENUE + 1 :])


def _moved_events(series: Series, period: Period) -> dict[tuple[int, datetime.date], int]:
    moved = series.league.events.filter(date__range=period, weekday__isnull=False)
    return series.shared(("moved", period), lambda: {(one.venue_id, one.date): one.night_weekday for one in moved})


def _games_held(
    series: Series, period: Period, venues: Collection[int] | None, nights: bool
) -> dict[tuple[int, str], int]:
    games = Game.objects.scoring().filter(event__league=series.league, event__date__range=period)
    games = games if venues is None else games.filter(event__venue__in=venues)
    if not nights:
        counts = games.values_list("event__venue_id", "kind").annotate(held=Count("pk"))
        return {(venue, kind): held for venue, kind, held in counts}
    played = ((game.event, game.kind) for game in games.select_related("event"))
    own = (pair for pair in played if series.area.weekday in (None, pair[0].night_weekday))
    return Counter((night_id(event.venue_id, event.night_weekday), kind) for event, kind in own)


def _feeds(series: Series, period: Period, route: Route) -> Iterator[Feed]:
    heats, unlimited = list(series.feeder_heats(period, route.final)), route.top is None and route.top_percent is None
    for (heat, earlier), result in zip(heats, heat_results(heats), strict=True):
        seated = [seat.player for seat in selection_of(heat, earlier).seats] if unlimited else []
        applied = None
        if route.limits or not route.only_if:
            rules = heat.rules(earlier)
            race = _contests(heat, earlier, rules).of(rules.boards[heat.final(earlier).board], earlier, heat.area)
            applied = as_applied(route, race, _pools(series, period, series.final(period)))
        yield Feed(heat.name, heat.heat_name, result and result.places, result.field if result else 0, seated, applied)


def _in_other_heats(series: Series, period: Period, final: Final) -> frozenset[int]:
    """Of the players who could be seated here, those who played more in another heat."""
    parts = _scores(series, period, series.areas.venues(series.area), None)
    players = {player for part in parts for (player,) in raw_rows(part, "player_id")}
    for route in final.routes:
        for feed in _feeds(series, period, route) if route.final else ():
            players.update(feed.seated, (placing.player for placing in feed.places or ()))
    homes = series.shared(("homes", period), lambda: _homes(series, period, final, None if series.in_bulk else players))
    return frozenset(player for player in players if homes.get(player, series.area) != series.area)


def _homes(series: Series, period: Period, final: Final, players: Collection[int] | None) -> dict[int, Area]:
    """The heat in which each player played most."""
    names, moved = {heat.area: heat.heat_name for heat in series.heats(period)}, _moved_events(series, period)
    played: dict[int, dict[Area, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for part in _scores(series, period, None, players):
        own = part.filter(venue__isnull=False)
        for player, venue, date, games, points in raw_rows(own, "player_id", "venue_id", "date", "games", "points"):
            night = Area(venue=venue, weekday=moved.get((venue, date), date.weekday()))
            if (area := series.areas.holding(night, final.per)) in names and area:
                played[player][area].update(games=games, points=points)

    def home(heats: Mapping[Area, Counter[str]]) -> Area:
        return min(heats, key=lambda area: (-heats[area]["games"], -heats[area]["points"], names[area].casefold()))

    return {player: home(heats) for player, heats in played.items()}


def _unused_stacks(series: Series, period: Period) -> dict[int, int]:
    """In units, for those who had a seat in the last final and stayed away."""
    earlier = series.calendar.ended_before(period.start)
    share = series.final(earlier).absent_carries if earlier else None
    if not (earlier and share and (result := heat_result(series, earlier))):
        return {}
    absent = (seat for seat in selection_of(series, earlier).seats if seat.player not in result.present)
    return {seat.player: math.floor(share * (seat.stack or 0) / UNIT) * UNIT for seat in absent}
