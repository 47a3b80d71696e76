"""A season in stages, measured inside a process of the product's: a final at each bar, in each region, and for all."""

import datetime
import statistics

from benchmarks import baselines
from benchmarks.leagues import LAST_DAY
from benchmarks.measure import timed
from league.changes.writing import writing
from league.models import Region
from league.rules.files import from_toml, merged
from league.rules.versions import document_on, store_version, version_start
from points.finals.closing import close_through, reopen
from points.finals.lists import qualifiers
from points.finals.live.storing import store_lists
from points.finals.seasons import seasons_changed
from points.finals.series import Series
from tournaments.results.drafts import FinishDraft, GameDraft
from tournaments.results.games import GameSave
from tournaments.results.submitting import save_games

_REGIONS = 20
_REPEATS = 3
_SEASON = datetime.timedelta(weeks=13)
_DAY = datetime.timedelta(days=1)
_LAST_SEASON_END = LAST_DAY - _SEASON
_STAGES = from_toml("""
[finals.bar]
seasons = "*"
per = "venue"
routes = [{ name = "Top 8 here", board = "points", top = 8 }]

[finals.regional]
seasons = "*"
per = "region"
routes = [{ name = "Bar top 2", final = "bar", top = 2 }, { name = "Region top 10", board = "points", top = 10 }]

[finals.national]
seasons = "*"
routes = [{ name = "Regional top 5", final = "regional", top = 5 }]
""")


def add_stages(league):
    """Two seasons, of which the first is closed and has had its bar and regional finals. Returns one heat's key."""
    if not league.seasons.exists():
        _add_rules(league)
        for key in _STAGES["finals"]:
            list(close_through(league, key, _LAST_SEASON_END))
            if key != "national":
                _play(league, key)
    return f"bar/v{league.venue_set.first().pk}"


def _add_rules(league):
    """Finals change no score, so the league is spared the rescore that `load_rules` would make."""
    with writing(league) as write:
        venues = list(league.venue_set.order_by("pk").values_list("pk", flat=True))
        for number in range(min(_REGIONS, len(venues))):
            region = Region.objects.create(league=league, name=f"Region {number + 1}")
            league.venue_set.filter(pk__in=venues[number::_REGIONS]).update(region=region)
        for name, end in {"Last season": _LAST_SEASON_END, "This season": LAST_DAY}.items():
            league.seasons.create(name=name, start=end - _SEASON + _DAY, end=end)
        store_version(league, version_start(league), merged(document_on(league), _STAGES))
        seasons_changed(write)


def _play(league, key):
    series, games = Series(league, key), []
    for heat in series.heats(series.holding(_LAST_SEASON_END)):
        seats = qualifiers(league, heat.key, _LAST_SEASON_END).seats
        finishes = tuple(FinishDraft(seat.player, place) for place, seat in enumerate(seats, 1))
        games.append(GameDraft(_LAST_SEASON_END + _DAY, min(heat.areas.venues(heat.area)), finishes, key, final=key))
    with writing(league) as write:
        save_games(write, map(GameSave, games))


def store_stages(league):
    """As the server's background task would have. Timed pages must not compete with it."""
    heat = add_stages(league)
    store_lists(league)
    return heat


def close_season(league):
    """The median seconds of closing every stage of last season, and of ranking that season live, taken in turn."""
    add_stages(league)
    closing, ranking, closed = [], [], []
    season = Series(league, "bar").holding(_LAST_SEASON_END)

    def close():
        closed[:] = [row for key in _STAGES["finals"] for row in close_through(league, key, season.end)]

    for _ in range(_REPEATS):
        with writing(league) as write:
            for key in _STAGES["finals"]:
                reopen(write, key, season.end)
        closing.append(timed(close))
        ranking.append(timed(len, baselines.live_ranking(league, *season)))
    assert len(closed) == len(_STAGES["finals"])
    heats = league.final_periods.filter(heat_of__in=closed).count()
    return {"close": statistics.median(closing), "rank": statistics.median(ranking), "heats": heats}
