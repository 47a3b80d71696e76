"""A player's figures and rank over a period."""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from itertools import count

from league.core.phrases import ordinal
from league.rules.engine.numbers import decimal
from points.site.charts.geometry import Chart, line_chart
from points.site.presenters import formatting
from points.site.requests.board_selection import BoardSelection
from points.standings.ledger import LedgerEntry

_MOST_SAMPLES = 7
# The earlier boards that one chart reads hold about this many rows at most, so that they all stay cached.
_MOST_ROWS = 100_000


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
    first = max(dates.start or catalogue.first_day, catalogue.first_day)
    last = min(dates.end or catalogue.last_day, catalogue.last_day)
    most = min(_MOST_SAMPLES, max(2, _MOST_ROWS // len(selection.ranking.contenders)))
    boards = [*((day, selection.until(day)) for day in sample_days(first, last, most)), (last, selection.ranking)]
    series = [(day, Decimal(row.rank)) for day, board in boards if (row := board.of(player))]
    return line_chart("Rank", series, lambda rank: ordinal(int(rank)), ranks=True)


def sample_days(first: datetime.date, last: datetime.date, most: int) -> list[datetime.date]:
    """Before `last`. They count from `first`, so every player's chart reads the same boards, week after week."""
    length = (last - first).days
    steps = (3 if doubling < 0 else 7 * 2**doubling for doubling in count(-1))
    step = next(step for step in steps if length // step <= most)
    return [first + datetime.timedelta(days) for days in range(step - 1, length, step)]
