"""A ranking as a django-tables2 table. Only the page that is shown is ever read from the ranking."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from html import escape
from typing import Any

import django_tables2 as tables
from django.utils.safestring import mark_safe
from django_tables2.data import TableData

from league.core.fixed_point import plain
from points.engine.boards import Standing
from points.site.presenters import formatting
from points.site.presenters.badges import avatar, movement, rank_badge
from points.site.requests.board_selection import BoardSelection
from points.site.requests.league_request import query_string

# After the board's own measure and its tiebreaks, in this order.
_FURTHER = ("games", "wins", "points", "average", "knockouts", "bounties", "cards", "prizes", "spent", "profit")
_ON_A_PHONE = 2
# The rank of a player who is short of the board's `min_games`.
UNRANKED = 0


class Rows(TableData):
    """django-tables2 would copy a plain sequence into a list, which for 50,000 players costs more than the page."""

    data: Sequence[Standing]
    table: "RankingTable"

    def __len__(self) -> int:
        return len(self.data)

    def order_by(self, aliases: Sequence[str]) -> None:
        if not aliases or aliases[0] == "rank":
            return
        column, shown = aliases[0].lstrip("-"), self.table.selection.request.privacy.name
        if column == "rank":
            self.data = list(self.data)[::-1]
        elif column == "player":
            self.data = sorted(self.data, key=lambda row: shown(row.name).casefold(), reverse=aliases[0] != column)
        else:
            self.data = sorted(self.data, key=lambda row: row.totals.compared(column), reverse=aliases[0] != column)


class MeasureColumn(tables.Column):
    def __init__(self, measure: str, currency: str) -> None:
        super().__init__(formatting.LABELS[measure], accessor="totals", empty_values=(), initial_sort_descending=True)
        self.measure, self.currency = measure, currency

    def render(self, record: Standing) -> str:
        value = record.totals.value(self.measure)
        if self.measure == "average":
            # With all its decimals, so that the column lines up.
            return f"{Decimal(plain(value)):,.2f}".replace("-", "−")
        return formatting.figure(value, self.measure, self.currency)


class RankingTable(tables.Table):
    rank = tables.Column("Rank", empty_values=())
    player = tables.Column("Player", empty_values=())

    class Meta:
        order_by_field = "sort"
        per_page = 50

    def __init__(self, selection: BoardSelection, rows: Sequence[Standing], sort: str = "") -> None:
        self.selection = selection
        request, board = selection.request, selection.board
        self._players = f"{request.url('home')}players/"
        further = [measure for measure in _FURTHER if measure in selection.in_use]
        if "all_points" in selection.in_use and selection.ranking.counted is not None:
            further.append("all_points")
        further += [measure for measure in ("bounty_money", sort.lstrip("-")) if measure in selection.in_use]
        self.measures = request.privacy.measures(dict.fromkeys([board.rank_by, *board.tiebreaks, *further]))
        columns = [(measure, MeasureColumn(measure, request.league.currency)) for measure in self.measures]
        super().__init__(Rows(rows), extra_columns=columns, order_by=[sort] if sort else None)

    def render_rank(self, record: Standing) -> str:
        if record.rank == UNRANKED:
            return rank_badge(None)
        return rank_badge(record.rank) + movement(self.selection.movement(record))

    def render_player(self, record: Standing) -> str:
        name = self.selection.request.privacy.name(record.name)
        note = ""
        if record.rank == UNRANKED:
            missing = self.selection.board.min_games - record.totals.games
            note = f"<small>{missing} more game{'s' * (missing != 1)} to count</small>"
        address = escape(f"{self._players}{record.player}/{self.selection.query}")
        return mark_safe(f'<a class="who" href="{address}">{avatar(name)}<span>{escape(name)}{note}</span></a>')

    @property
    def sort(self) -> str:
        return str(self.order_by[0]) if self.order_by else ""

    def _classes(self) -> list[str]:
        """A phone has room for the board's measure and one more: the one sorted by, or else the next."""
        sorted_by = [measure for measure in self.measures if measure == self.sort.lstrip("-")]
        narrow = list(dict.fromkeys([self.measures[0], *sorted_by, *self.measures]))[:_ON_A_PHONE]
        others = ("figure" if measure in narrow else "figure wide" for measure in self.measures[1:])
        return ["place", "player", "figure lead", *others]

    def headings(self) -> Iterator[dict[str, Any]]:
        parameters, sort = (
            {**self.selection.parameters, "q": self.selection.request.query.get("q")},
            self.sort or "rank",
        )
        for column, classes in zip(self.columns, self._classes(), strict=True):
            descending = column.name in self.measures
            order = {column.name: "ascending", f"-{column.name}": "descending"}.get(sort, "")
            following = "-" * (order == "ascending" if order else descending) + column.name
            address = query_string(parameters, sort=following)
            yield {"label": column.header, "classes": classes, "order": order, "address": address}

    def body(self) -> str:
        """The page's rows. Columns render records directly: looking up each cell took most of the page's time."""
        cells = list(zip((column.render for column in self.columns), self._classes(), strict=True))
        rows = (
            "".join(f'<td class="{classes}">{_html(render(row.record))}</td>' for render, classes in cells)
            for row in self.page.object_list
        )
        return mark_safe("".join(f"<tr>{row}</tr>\n" for row in rows))


def _html(cell: str) -> str:
    return cell if hasattr(cell, "__html__") else escape(cell)
