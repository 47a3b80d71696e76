"""The slow part of a review: who would move on each board and list. It is plain values, so that a job can store it."""

import datetime
import json
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from league.core.errors import Refused
from league.models import League
from league.rules.files import RulesFile
from points.rule_changes.applying import LaterVersions
from points.rule_changes.impact import Impact, boards_to_compare, impact, seat_changes

_MOVES_LISTED = 200


class _Line(NamedTuple):
    name: str
    text: str


def _preview(
    league: League,
    file: RulesFile,
    day: datetime.date | None,
    later: LaterVersions,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Any]:
    """Either `boards` and `finals`, or `problems`."""
    boards = []
    try:
        keys = boards_to_compare(league, file, day, later)
        for done, key in enumerate(keys):
            progress(done, len(keys) + 1)
            change = impact(league, file, day, key, later)
            boards.append(
                ({"name": change.board.name, "moved": len(change.moves), "unmoved": change.unmoved}, _moves(change))
            )
        progress(len(keys), len(keys) + 1)
        seats = seat_changes(league, file, day, later)
    except Refused as refusal:
        return {"problems": refusal.problems}
    finals = [
        (title, [_Line(line.name, line.text) for line in lines[:_MOVES_LISTED]], len(lines))
        for title, lines in seats.items()
    ]
    return {"boards": boards, "finals": finals}


def _moves(change: Impact) -> list[tuple[Any, ...]]:
    moves = []
    for move in change.moves[:_MOVES_LISTED]:
        rows = zip((move.before, move.after), move.scores(change.board), strict=True)
        moves.append((move.name, *(row and (row.rank, score) for row, score in rows)))
    return moves


def _packed(preview: dict[str, Any]) -> bytes:
    return json.dumps(preview, default=lambda figure: {"decimal": str(figure)}).encode()


def _unpacked(packed: bytes) -> dict[str, Any]:
    preview: dict[str, Any] = json.loads(packed, object_hook=lambda o: Decimal(o["decimal"]) if "decimal" in o else o)
    return preview
