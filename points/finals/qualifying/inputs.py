"""From the database to the engine: what a period's list is made from, live or closed."""

import datetime
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from django.db.models import Q, QuerySet, Sum

from league.core.database.bulk import batches, raw_rows
from league.core.fixed_point import to_units
from league.models import League, Player, Suspension
from points.engine import seats
from points.engine.periods import Period
from points.engine.seats import Change, QualifierEntry, Selection, Wins, carried_out, count_wins, seat_reason
from points.finals.keys import heat_lookups
from points.finals.series import Series
from points.models import Credit, FinalPeriod, FrozenPlace, FrozenWins, Score, SeatOverride

_CREDITS, _OVERRIDES = Q(credits__isnull=False), Q(overrides__isnull=False)
_ROLLOVERS = Q(wins__carried_out__gt=0) | Q(wins__carried_out__lt=0)


def survivors(players: Iterable[int]) -> dict[int, int]:
    """For each of these players, who they are now: themselves, unless they were merged away."""
    now = {player: player for player in players}
    asking = set(now)
    while asking:
        merged = Player.objects.filter(merged_into__isnull=False)
        moved = dict(row for ids in batches(asking) for row in raw_rows(merged.filter(pk__in=ids), "pk", "merged_into"))
        now = {player: moved.get(current, current) for player, current in now.items()}
        asking = set(moved.values())
    return now


def merged_players(league: int) -> dict[int, int]:
    """For each player who was merged away, who they are now."""
    # Asked for by the link alone, so that the database doesn't go through the league's players.
    merged = raw_rows(Player.objects.filter(merged_into__gt=0).order_by(), "pk", "league_id")
    return survivors(player for player, owner in merged if owner == league)


def suspended_on(league: League, day: datetime.date) -> frozenset[int]:
    suspensions = Suspension.objects.covering(day).in_league(league)
    return frozenset(survivors(suspensions.values_list("player_id", flat=True)).values())


def carried_into(series: Series, period: Period) -> dict[int, int]:
    """The rollover from the period before, through any open or idle ones back to a closed one, and any credits."""
    if series.is_heat and not (series.may_have(_CREDITS) or series.may_have(_ROLLOVERS)):
        return {}
    credits = Credit.objects.filter(
        source__league=series.league, **heat_lookups(series.key, "source__"), day__lte=period.end
    )
    last_closed = max((closed for closed in series.closed if closed.end < period.start), default=None)
    brought: list[tuple[datetime.date, int, int]] = []
    if last_closed:
        credits = credits.filter(day__gt=last_closed.end)
        frozen = series.closed[last_closed].wins.exclude(carried_out=0).filter(player__guest=False)
        brought += [(last_closed.day_after, *row) for row in frozen.values_list("player_id", "carried_out")]
    credited = credits.exclude(wins=0).filter(player__guest=False).values_list("day", "player_id", "wins")
    brought += [(day, player, wins) for day, player, wins in credited if day]
    now = survivors(player for _, player, _ in brought)
    due = sorted(((day, now[player], wins) for day, player, wins in brought), reverse=True)

    scores = Score.objects.live(series.league).filter(date__lt=period.start).exclude(wins=0)
    if last_closed:
        scores = scores.filter(date__gt=last_closed.end)
    finals = (rules.finals.get(series.final_key) for _, rules in series.book.versions)
    capped = any(final and final.win_cap is not None for final in finals)
    by_day = scores.values_list("date", "player_id").annotate(won=Sum("wins")).order_by("-date")
    if series.is_heat:
        by_day = by_day.filter(venue__in=series.areas.venues(series.area) or ())
    won = list(by_day) if (capped and not series.is_heat) or any(wins < 0 for *_, wins in due) else []

    carried: Counter[int] = Counter()
    first = min((rows[-1][0] for rows in (due, won) if rows), default=period.start)
    for earlier in series.calendar.onward(first):
        if earlier.end >= period.start or not (carried or due or won):
            break
        carried.update(_take(due, datetime.date.min, earlier.end))
        earned = _take(won, earlier.start, earlier.end)
        carried = Counter(carried_out(count_wins(series.final(earlier).win_cap, carried, earned)))
    carried.update(_take(due, datetime.date.min, period.end))
    return {player: wins for player, wins in carried.items() if wins}


def _take(newest_first: list[tuple[datetime.date, int, int]], start: datetime.date, end: datetime.date) -> Counter[int]:
    """Use up the rows to the end of a period, and add up those inside it."""
    sums: Counter[int] = Counter()
    while newest_first and newest_first[-1][0] <= end:
        day, player, wins = newest_first.pop()
        if day >= start:
            sums[player] += wins
    return sums


def overrides_of(league: League, key: str, period: Period) -> QuerySet[SeatOverride]:
    """With those of any shorter periods that a change of rules has made part of this one."""
    return SeatOverride.objects.filter(
        period__league=league, period__end__range=period, **heat_lookups(key, "period__")
    )


def changes_to(series: Series, period: Period) -> list[Change]:
    """Seats and chips that are owed from earlier periods, then the manager's overrides."""
    if not (series.may_have(_CREDITS) or series.may_have(_OVERRIDES)):
        return []
    credits = Credit.objects.filter(
        source__league=series.league, **heat_lookups(series.key, "source__"), day__range=period
    )
    owed = list(credits.filter(~Q(seats=0) | ~Q(chips=0)).select_related("source").defer("source__rules"))
    overrides = list(overrides_of(series.league, series.key, period))
    named = (player for one in overrides for player in (one.player_id, *one.passed_over))
    now = survivors([*(credit.player_id for credit in owed), *named])

    def decided(one: SeatOverride) -> Change:
        passed_over = frozenset(now[player] for player in one.passed_over)
        return Change(now[one.player_id], one.action, to_units(one.stack), one.move_up, passed_over=passed_over)

    owed_seats: Counter[tuple[int, str]] = Counter()
    chips: Counter[tuple[int, str]] = Counter()
    for credit in owed:
        owed_seats[now[credit.player_id], credit.source.period.title] += credit.seats
        chips[now[credit.player_id], credit.source.period.title] += to_units(credit.chips)
    return [
        *(Change(player, seats.GRANT, note=f"Owed from {title}") for (player, title), n in owed_seats.items() if n > 0),
        *(Change(player, seats.ADD_CHIPS, n, note=f"from {title}") for (player, title), n in chips.items() if n),
        *map(decided, overrides),
    ]


def frozen_selection(row: FinalPeriod) -> Selection:
    """A closed list. Two players who were merged since have one seat, the first, and the wins of both.

    So have the heats of two venues that were merged.
    """
    rows = FinalPeriod.objects.filter(heat_of=row.heat_of_id, **heat_lookups(row.key)) if row.heat_of_id else [row]
    columns = ("player_id", "part", "route", "where", "reason_data", "reason", "stack", "working", "wins")
    lines = list(raw_rows(FrozenPlace.objects.filter(period__in=rows).order_by("pk"), *columns))
    counts = list(raw_rows(FrozenWins.objects.filter(period__in=rows), "player_id", *Wins._fields))
    now = {line[0]: line[0] for line in (*lines, *counts)} | merged_players(row.league_id)
    parts: Mapping[str, dict[object, QualifierEntry]] = defaultdict(dict)
    in_words, in_line = cache(lambda data: seat_reason(*json.loads(data))), FrozenPlace.Part.ALTERNATES.value
    for player, part, route, where, data, words, stack, working, _ in lines:
        entry = QualifierEntry(now[player], route, where, in_words(data) if data else words, stack, working)
        parts[part].setdefault(entry[:3] if part == in_line else entry.player, entry)
    wins: dict[int, Wins] = {}
    for player, *count in counts:
        other = wins.get(now[player])
        wins[now[player]] = Wins._make(map(sum, zip(other, count, strict=True)) if other else count)
    seated, alternates, barred, others = (list(parts[part].values()) for part in FrozenPlace.Part.values)
    listed = {place.player for place in (*seated, *alternates)}
    granted = {now[line[0]]: line[-1] for line in lines if line[-1] is not None}
    granted = {player: taken for player, taken in granted.items() if player not in listed}
    return Selection(seated, alternates, barred, others, wins, granted_wins=granted)
