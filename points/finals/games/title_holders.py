"""Who leads a board and who is champion, for the bounties that place themselves. See `TITLE_HOLDERS`."""

import datetime
from collections import defaultdict
from collections.abc import Collection
from functools import cache, cached_property
from itertools import takewhile

from league.changes.writing import Write
from league.core.date_ranges import DateRange
from league.models import League
from league.models.areas import Area
from league.roster.areas import Areas
from league.rules.engine.rules import Board, Bounty
from league.rules.versions import rulebook
from points.finals.series import Series
from points.scores.rescoring import rescore_so_far
from points.standings.boards import BoardFilter, standings
from tournaments.models import Event, Finish
from tournaments.results.bounties.wearers import Position, position
from tournaments.results.drafts import GameDraft


class TitleHolders:
    """Each answer is worked out once. Given the open write, a leader is by the games that it has stored too."""

    def __init__(self, league: League, write: Write | None = None) -> None:
        self._league, self._write = league, write
        self._series = cache(lambda final: Series(league, final))
        self._winners = cache(self._read_winners)
        self._leaders: dict[tuple[str, datetime.date, Area], list[int]] = {}

    @cached_property
    def _areas(self) -> Areas:
        return Areas(self._league)

    def period_start(self, final: str, day: datetime.date) -> datetime.date | None:
        period = self._series(final).calendar.holding(day)
        return period.start if period else None

    def leaders(self, bounty: Bounty, day: datetime.date, area: Area) -> Collection[int]:
        if (bounty.key, day, area) not in self._leaders:
            self._leaders[bounty.key, day, area] = self._read_leaders(bounty, day, area)
        return self._leaders[bounty.key, day, area]

    def champions(self, final: str, game: GameDraft, before: Position) -> Collection[int]:
        by_heat, night = self._winners(final), Area(venue=game.venue, weekday=game.date.weekday())
        if any(area and area.per == "night" for area in by_heat):
            event = Event.objects.filter(venue=game.venue, date=game.date).first()
            night = night._replace(weekday=event.night_weekday) if event else night
        results = (result for area, own in by_heat.items() if area and self._areas.holds(area, night) for result in own)
        return max((result for result in results if result[0] < before), default=(before, []))[1]

    def _read_leaders(self, bounty: Bounty, day: datetime.date, area: Area) -> list[int]:
        start = self.period_start(bounty.final, day)
        if start is None or start == day:
            return []
        if self._write:
            rescore_so_far(self._write)
        dates, venues = DateRange(start, day - datetime.timedelta(1)), self._areas.venues(area)
        # A rolling board has a leader even before the period's first result.
        if not BoardFilter(Board("", ""), dates, venues).scores(self._league).exists():
            return []
        board = rulebook(self._league).on(day).boards[bounty.board]
        ranking = standings(self._league, BoardFilter(board, dates, venues, area))
        return [row.player for row in takewhile(lambda row: row.rank == 1, ranking)]

    def _read_winners(self, final: str) -> dict[Area | None, list[tuple[Position, list[int]]]]:
        """By heat, those of each of its games that has any."""
        winners, found = defaultdict(list), defaultdict(list)
        firsts = Finish.objects.filter(game__in=self._league.games.finished().filter(final=final), place=1)
        for pk, player in firsts.values_list("game", "player"):
            winners[pk].append(player)
        for (_, area), games in self._series(final).games_by_heat().items():
            for game in games:
                if game.pk in winners:
                    found[area].append((position(game.event.date, game.event.venue.name, game.label), winners[game.pk]))
        return found
