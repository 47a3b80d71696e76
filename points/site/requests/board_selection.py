"""Which board, period and venues a query string asks for."""

import datetime
from dataclasses import dataclass, field, replace
from functools import cached_property

from league.core.date_ranges import DateRange
from league.core.errors import Refused
from league.rules.engine.rules import STANDARD_BOARDS, Board, Rules
from points.engine.boards import Ranking, Standing
from points.site.presenters import formatting
from points.site.requests import periods
from points.site.requests.league_request import LeagueRequest, query_string
from points.site.requests.periods import Period
from points.standings.boards import BoardFilter, rules_for, standings_as_loaded
from points.standings.catching_up import packed_of
from points.standings.earlier_days import WEEK as WEEK
from points.standings.earlier_days import week_before
from points.standings.filters import RangeQuery, VenueFilter


@dataclass(frozen=True)
class BoardSelection:
    request: LeagueRequest
    period: Period
    venue_filter: VenueFilter = field(default_factory=VenueFilter)
    board_key: str = ""
    # Whether the period was asked for. If not, links leave it out, and so follow the calendar when bookmarked.
    pinned: bool = False
    # Why the page shows something other than what was asked for.
    notices: list[str] = field(default_factory=list)
    # Whether something that was asked for doesn't exist.
    mistaken: bool = False

    @cached_property
    def rules(self) -> Rules:
        return rules_for(self.request.league, self.period.dates)

    @cached_property
    def boards(self) -> dict[str, Board]:
        return self.request.privacy.boards(self.rules)

    @cached_property
    def board(self) -> Board:
        return self.boards.get(self.board_key) or next(iter(self.boards.values()))

    @cached_property
    def board_filter(self) -> BoardFilter:
        where = self.venue_filter
        return BoardFilter(self.board, self.period.dates, where.venues, where.area).rolled(self.request.league)

    @cached_property
    def ranking(self) -> Ranking:
        return standings_as_loaded(self.request.league, self.board_filter)

    @cached_property
    def parameters(self) -> dict[str, str]:
        """What a link needs to keep to this selection."""
        board = "" if self.board.key == next(iter(self.boards)) else self.board.key
        return {"board": board, "period": self.period.key if self.pinned else "", "venue": self.venue_filter.key}

    @cached_property
    def query(self) -> str:
        return query_string(self.parameters)

    @property
    def title(self) -> str:
        return " · ".join(filter(None, (self.board.name, self.period.name, self.venue_filter.name)))

    @property
    def explanation(self) -> list[str]:
        return formatting.board_in_words(self.board, self.rules, self.request.privacy, self.ranking.board)

    @cached_property
    def in_use(self) -> set[str]:
        """The public measures in which someone has a figure."""
        return set(self.request.privacy.measures(packed_of(self.ranking).in_use))

    @property
    def tabs(self) -> list[tuple[Board, str]]:
        """The boards worth offering, with their queries. Every league has a profit board, but few play for money."""
        first = next(iter(self.boards))
        return [
            (board, query_string(self.parameters, board="" if key == first else key))
            for key, board in self.boards.items()
            if key in (first, self.board.key) or key not in STANDARD_BOARDS or board.measure in {*self.in_use, "score"}
        ]

    def until(self, day: datetime.date) -> Ranking:
        """The board as it stood on an earlier day of the period."""
        return standings_as_loaded(
            self.request.league, replace(self.board_filter, dates=DateRange(self.period.dates.start, day))
        )

    @cached_property
    def week_before(self) -> Ranking | None:
        """None while the period is in its first week. A finished period looks back from its last day."""
        day = week_before(self.period.dates, self.request.today)
        return (self.until(day) or None) if day else None

    def movement(self, row: Standing) -> int | str | None:
        if self.week_before is None:
            return None
        before = self.week_before.of(row.player)
        return before.rank - row.rank if before else "new"

    def figure(self, row: Standing) -> str:
        score = row.totals.score(self.board)
        return "–" if score is None else formatting.figure(score, self.board.measure, self.request.league.currency)

    def or_latest(self, who: str = "", **whose: int) -> "BoardSelection":
        """For a selection with no results: the period of the latest, so that nobody is greeted by an empty page."""
        ever = replace(
            self.board_filter, board=replace(self.board, last_days=None, last_months=None), dates=DateRange()
        )
        scores = ever.scores(self.request.league).filter(**whose)
        days = scores.order_by("-date").values_list("date", flat=True)
        # A game with a mistyped year must not become the league's front page.
        day = days.filter(date__lte=self.request.today).first() or days.last()
        if day is None or day in self.period.dates:
            return self
        period = periods.holding(self.request, day)
        notice = f"{who or 'There are'} no results in {self.period.name} yet, so this is {period.name}."
        return replace(self, period=period, notices=[*self.notices, notice])


def current(request: LeagueRequest, venue_filter: VenueFilter | None = None, board: str = "") -> BoardSelection:
    selection = BoardSelection(request, periods.holding(request, request.today), venue_filter or VenueFilter(), board)
    return selection if selection.ranking.contenders else selection.or_latest()


def chosen(request: LeagueRequest) -> BoardSelection:
    """What can't be found is named in a notice, and the default is shown in its place."""
    notices: list[str] = []
    period, venues, board = None, VenueFilter(), request.query.get("board", "")
    try:
        period = periods.asked_for(request)
    except Refused as refusal:
        notices.append(str(refusal))
    try:
        asked = {k: v for k, v in request.query.items() if k in ("venue", "weekday")}
        asked = asked if "venue" in asked else request.query
        venues = RangeQuery.model_validate(asked).venue_filter(request.league)
    except Refused as refusal:
        notices.append(str(refusal))
    selection = (
        BoardSelection(request, period, venues, board, pinned=True) if period else current(request, venues, board)
    )
    if board and board not in selection.boards:
        notices.append(f"There is no board “{board}”.")
    return replace(selection, notices=notices + selection.notices, mistaken=True) if notices else selection
