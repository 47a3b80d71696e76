"""What one night did for a player: each line of points, and the change in rank."""

import datetime
from typing import Any

from league.core.date_ranges import DateRange
from league.core.phrases import counted, ordinal
from league.models import Player
from league.rules.engine.numbers import decimal
from league.rules.engine.rules import Board
from points.models import Score
from points.site.presenters import formatting
from points.site.presenters.score_lines import besides, public_lines
from points.site.requests import periods
from points.site.requests.board_selection import BoardSelection
from points.site.requests.league_request import LeagueRequest
from points.standings.boards import BoardFilter
from points.standings.ledger import LedgerEntry, public_ledger

_DAY = datetime.timedelta(days=1)
# The league's first board may leave some games out.
_EVERY_GAME = Board("points", "Points", rank_by="points")


def latest_night(request: LeagueRequest, player: Player) -> dict[str, Any] | None:
    scores = Score.objects.live(request.league).filter(player=player, date__lte=request.today).exclude(event=None)
    date = scores.order_by("-date").values_list("date", flat=True).first()
    return night_result(request, player, date) if date else None


def night_result(request: LeagueRequest, player: Player, date: datetime.date) -> dict[str, Any]:
    entries = public_ledger(request.privacy, player, BoardFilter(_EVERY_GAME, DateRange(date, date)))
    points = decimal(sum(entry.points for entry in entries))
    others = besides(request, (line for entry in entries for line in entry.lines), ("wins", "cards"))
    return {
        "date": date,
        "entries": [
            {"title": _title(entry), "game_id": entry.game_id, "lines": public_lines(request, entry.lines)}
            for entry in entries
        ],
        "earned": ", ".join(filter(None, [formatting.amount(points, "points") if points else "", others])),
        "rank": _change_in_rank(BoardSelection(request, periods.holding(request, date)), player.pk, date),
    }


def _title(entry: LedgerEntry) -> str:
    if entry.game_id is None:
        return "Season prize" if entry.season_prize else "Outside a game"
    finish = f"{ordinal(entry.place)} of {entry.field}" if entry.place else "Played"
    return f"{finish} at {entry.venue}"


def _change_in_rank(selection: BoardSelection, player: int, date: datetime.date) -> str:
    after = selection.until(date).of(player)
    before = selection.until(date - _DAY).of(player) if date - _DAY in selection.period.dates else None
    if after is None:
        return f"You are not ranked yet on {selection.title}."
    place = f"{ordinal(after.rank)} of {len(selection.until(date)):,} on {selection.title}"
    if before is None:
        return f"You came in at {place}."
    if before.rank == after.rank:
        return f"You stayed {place}."
    moved = f"{'up' if after.rank < before.rank else 'down'} {counted(abs(after.rank - before.rank), 'place')}"
    return f"You moved {moved}, from {ordinal(before.rank)} to {place}."
