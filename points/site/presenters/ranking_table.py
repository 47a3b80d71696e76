"""A ranking as a django-tables2 table. Only the page that is shown is ever read from the ranking."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

import django_tables2 as tables
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django_tables2.data import TableData
from django_tables2.rows import BoundRow

from league.core.fixed_point import plain
from league.core.phrases import counted
from points.engine.boards import Ranking, ScoredTotals, Standing
from points.site.presenters import formatting
from points.site.presenters.badges import avatar, movement, rank_badge
from points.site.requests.board_selection import BoardSelection
from points.standings.catching_up import packed_of

# After the board's own measure and its tiebreaks, in this order.
_FURTHER = ("games", "wins", "points", "average", "knockouts", "bounties", "cards", "prizes", "spent", "profit")
# The rank of a player who is short of the board's `min_games`.
UNRANKED = 0


class Chosen(Sequence[Standing]):
    """Some of a ranking's contenders, in any order. A row is made only when it is asked for."""

    def __init__(self, ranking: Ranking, players: Sequence[int]) -> None:
        self.ranking, self.players = ranking, players

    def __len__(self) -> int:
        return len(self.players)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(Chosen(self.ranking, self.players[index]))
        player = self.players[index]
        return self.ranking.of(player) or Standing(UNRANKED, player, *self.ranking.contenders[player])


class Rows(TableData):
    """django-tables2 would copy a plain sequence into a list, which for 50,000 players costs more than the page."""

    data: Sequence[Standing]
    table: "RankingTable"

    def __len__(self) -> int:
        return len(self.data)

    def order_by(self, aliases: Sequence[str]) -> None:
        column, descending = aliases[0].removeprefix("-"), aliases[0].startswith("-")
        if column == "rank" and not descending:
            return
        selection, rows = self.table.selection, self.data
        players = rows.players if isinstance(rows, Ranking | Chosen) else [row.player for row in rows]
        packed, name = packed_of(selection.ranking), selection.request.privacy.name
        if column == "rank":
            players = players[::-1]
        elif column == "player":
            players = sorted(players, key=lambda pk: name(packed.name(pk), pk).casefold(), reverse=descending)
        else:
            figures = packed.compared(selection.board.rank_by if column == "score" else column)
            players = sorted(players, key=figures.__getitem__, reverse=descending)
        self.data = Chosen(selection.ranking, players)


class _Row(BoundRow):
    """The library's own row inspects each column's `render` again for every cell, which triples the time."""

    def styled_cells(self) -> list[tuple[str, str]]:
        return [(classes, render(self.record)) for classes, render in self.table.renderers]


class MeasureColumn(tables.Column):
    def __init__(self, measure: str, currency: str, classes: str = "figure") -> None:
        label, attrs = formatting.LABELS[measure], {"cell": {"class": classes}}
        super().__init__(label, accessor="totals", attrs=attrs, initial_sort_descending=True)
        self.measure, self.currency = measure, currency

    def render(self, record: Standing) -> str:
        value = record.totals.value(self.measure)
        if isinstance(record.totals, ScoredTotals) and record.totals.figures.get(self.measure, 0) is None:
            return "–"
        if self.measure == "average":
            # With all its decimals, so that the column lines up.
            return f"{Decimal(plain(value)):,.2f}".replace("-", "−")
        return formatting.figure(value, self.measure, self.currency)


class RankingTable(tables.Table):
    rank = tables.Column("Rank", attrs={"cell": {"class": "place"}})
    player = tables.Column("Player", attrs={"cell": {"class": "player"}})

    class Meta:
        attrs = {"class": "ranking"}
        template_name = "points/site/tables/ranking.html"
        per_page = 50

    def __init__(self, selection: BoardSelection, rows: Sequence[Standing], sort: str = "") -> None:
        self.selection = selection
        request, board, sorted_by = selection.request, selection.board, sort.removeprefix("-")
        self._players = request.url("search")
        further = [*_FURTHER, *["all_points"] * (selection.ranking.counted is not None), "bounty_money"]
        further += ["season_prizes", sorted_by]
        tiebreaks = (measure for measure in board.tiebreaks if measure not in board.formulas)
        wanted = [board.measure, *tiebreaks, *(measure for measure in further if measure in selection.in_use)]
        lead, *others = self.measures = request.privacy.measures(dict.fromkeys(wanted))
        # A phone has room for the board's measure and one more: the one sorted by, or else the next.
        on_a_phone = sorted_by if sorted_by in others else next(iter(others), "")
        classes = {lead: "figure lead", on_a_phone: "figure"}
        columns = [(m, MeasureColumn(m, request.league.currency, classes.get(m, "figure wide"))) for m in self.measures]
        self.sort = sort if sorted_by in ("rank", "player", *self.measures) else ""
        super().__init__(Rows(rows), extra_columns=columns, order_by=self.sort or "rank")

    @cached_property
    def renderers(self) -> list[tuple[str, Callable[[Standing], str]]]:
        """For each column, its cells' classes and what fills them."""
        return [(mark_safe(bound.column.attrs["cell"]["class"]), bound.render) for bound in self.columns]

    @property
    def paginated_rows(self) -> list[_Row]:
        return [_Row(row.record, self) for row in super().paginated_rows]

    def render_rank(self, record: Standing) -> str:
        if record.rank == UNRANKED:
            return rank_badge(None)
        return rank_badge(record.rank) + movement(self.selection.movement(record))

    def render_player(self, record: Standing) -> str:
        name, note = self.selection.request.privacy.name(record.name, record.player), ""
        if record.rank == UNRANKED:
            missing = counted(self.selection.ranking.board.min_games - record.totals.games, "more game")
            note = format_html("<small>{} to count</small>", missing)
        address = f"{self._players}{record.player}/{self.selection.query}"
        return format_html('<a class="who" href="{}">{}<span>{}{}</span></a>', address, avatar(name), name, note)
