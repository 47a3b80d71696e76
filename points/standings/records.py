"""From the database to `Contests`, for the boards and routes that have formulas."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from operator import itemgetter

from django.db.models import QuerySet

from league.core.database.bulk import raw_rows
from league.core.date_ranges import DateRange
from league.models import League, Region, Venue, VenueAlias
from league.rules.engine.rules import Rules
from points.engine.boards import TALLIED
from points.engine.contests import Contests, Days, GameRecord, Geography, Records, ScoreRecord
from points.models import Score
from points.scores.rows import COLUMNS, Row
from points.standings.season_prizes import season_prizes
from tournaments.models import Event, Finish, Game

_READ = (*TALLIED, "venue_id", "kind", "date", "place", "board_points")
_of_full_row = itemgetter(*map(COLUMNS.index, _READ))
# Stands in for the stored scores of a range, with whole rows of `COLUMNS`.
Proposed = Callable[[DateRange], Iterable[Row]]


def contests(
    league: League,
    rules: Rules,
    venues: Collection[int] | None = None,
    proposed: Proposed | None = None,
    players: Collection[int] | None = None,
) -> Contests:
    """With `venues`, nothing outside them is read. With `players`, every game is, but only their scores."""

    def read(days: Days) -> Records:
        return _records(league, DateRange(*days), venues, proposed, players)

    return Contests(rules.boards, read, geography(league, venues), league.today())


def geography(league: League, venues: Collection[int] | None = None) -> Geography:
    found = Venue.objects.filter(league=league, **({} if venues is None else {"pk__in": venues}))
    rows = list(found.values_list("pk", "name", "region"))
    names: dict[int | None, list[str]] = defaultdict(list, {pk: [name] for pk, name, _ in rows})
    # So that a limit still finds a venue that was renamed or merged.
    for pk, alias in VenueAlias.objects.filter(venue__in=found).values_list("venue", "name"):
        names[pk].append(alias)
    regions = Region.objects.filter(league=league).values_list("pk", "name")
    return Geography({pk: region for pk, _, region in rows}, names, dict(regions))


def scores_at(league: League, dates: DateRange, venues: Collection[int] | None) -> list[QuerySet[Score]]:
    """Those of some venues are found by their events, so that a small board doesn't read the whole league's."""
    scores = Score.objects.live(league)
    if venues is None:
        return [dates.limit(scores)]
    events = dates.limit(Event.objects.filter(venue__in=venues)).values("pk")
    return [scores.filter(event__in=events), dates.limit(scores.filter(event=None, venue__in=venues))]


def _records(
    league: League,
    dates: DateRange,
    venues: Collection[int] | None,
    proposed: Proposed | None,
    players: Collection[int] | None,
) -> Records:
    games = dates.limit(Game.objects.scoring().filter(event__league=league), "event__date")
    games = games if venues is None else games.filter(event__venue_id__in=venues)
    parts, prized = scores_at(league, dates, venues), Finish.objects.filter(prize__gt=0, disqualified=False)
    if players is not None:
        parts, prized = [part.filter(player__in=players) for part in parts], prized.filter(player__in=players)
    columns = ("pk", "event__venue_id", "event__weekday", "kind", "event__date", "players")
    held = {
        pk: GameRecord(venue, date.weekday() if moved is None else moved, kind, date, field)
        for pk, venue, moved, kind, date, field in raw_rows(games, *columns)
    }
    # A score's `prizes` also hold awards of money, which are no finish with a prize.
    paid = set(raw_rows(prized.filter(game__in=games), "player_id", "game_id"))
    rows = map(_of_full_row, proposed(dates)) if proposed else (row for part in parts for row in raw_rows(part, *_READ))
    records, width = [], len(TALLIED)
    for row in rows:
        tallied, (venue, kind, date, place, on_boards) = row[:width], row[width:]
        if not proposed or (date in dates and (venues is None or venue in venues)):
            weekday = game.weekday if (game := held.get(row[1])) else date.weekday()
            worth = json.loads(on_boards) if on_boards else {}
            records.append(ScoreRecord(venue, weekday, kind, date, tallied, place, row[:2] in paid, worth))
    prizes = [(prize.area, prize.player, prize.amount) for prize in season_prizes(league, dates)]
    return Records(records, list(held.values()), prizes)
