"""A player's figures and rank over a period."""

from collections.abc import Sequence
from decimal import Decimal

from league.core.phrases import ordinal
from league.rules.engine.numbers import decimal
from points.site.charts.geometry import Chart, line_chart
from points.site.presenters import formatting
from points.site.requests.board_selection import BoardSelection
from points.standings.earlier_days import chart_days
from points.standings.earlier_days import sample_days as sample_days
from points.standings.ledger import LedgerEntry


def total_chart(selection: BoardSelection, entries: Sequence[LedgerEntry]) -> Chart | None:
    """The running total of what counts now, so the line ends at the player's figure on the board."""
    measure = selection.board.rank_by
    if measure not in ("wins", "profit"):
        measure = "points" if any(entry.points for entry in entries) else "wins"
    total, days = Decimal(0), {}
    for entry in entries:
        if measure == "wins":
            total += sum(line.wins for line in entry.lines)
        elif measure == "profit":
            total += decimal(sum(line.prizes - line.spent for line in entry.lines))
        elif not entry.dropped:
            total += decimal(entry.points)
        days[entry.date] = total
    if not any(days.values()):
        return None
    currency = selection.request.league.currency
    some_dropped = measure == "points" and any(entry.dropped for entry in entries)
    title = "Points that count now" if some_dropped else formatting.LABELS[measure]
    return line_chart(title, list(days.items()), lambda value: formatting.figure(value, measure, currency))


def rank_chart(selection: BoardSelection, player: int) -> Chart | None:
    catalogue, dates = selection.request.catalogue, selection.period.dates
    if catalogue.first_day is None or catalogue.last_day is None or not selection.ranking.contenders:
        return None
    *earlier, last = chart_days(dates, catalogue.first_day, catalogue.last_day, len(selection.ranking.contenders))
    boards = [*((day, selection.until(day)) for day in earlier), (last, selection.ranking)]
    series = [(day, Decimal(row.rank)) for day, board in boards if (row := board.of(player))]
    return line_chart("Rank", series, lambda rank: ordinal(int(rank)), ranks=True)
