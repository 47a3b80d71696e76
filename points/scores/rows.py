"""Scores as database rows."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from league.core.bulk import insert_rows
from league.rules.engine import facts
from points.models import Score

COLUMNS = (
    "player_id",
    "event_id",
    "game_id",
    "venue_id",
    "date",
    "kind",
    "place",
    "games",
    "knockouts",
    "bounties",
    *facts.SUMMED,
    "board_points",
    "lines",
)
Row = tuple[Any, ...]


def as_row(score: facts.Score, event_id: int | None) -> Row:
    """In the order of `COLUMNS`."""
    sums, lines = _sums_and_json(tuple(score.lines))
    return (
        score.player,
        event_id,
        score.game,
        score.venue,
        score.date,
        score.kind,
        score.place,
        score.games,
        score.knockouts,
        score.bounties,
        *sums,
        json.dumps(score.board_points, sort_keys=True) if score.board_points else "",
        lines,
    )


def store_rows(book_id: int, rows: Iterable[Row]) -> None:
    insert_rows(Score, ("book_id", *COLUMNS), ((book_id, *row) for row in rows))


@lru_cache(maxsize=20_000)
def _sums_and_json(lines: tuple[facts.Line, ...]) -> tuple[tuple[int, ...], str]:
    return facts.sums(lines), f"[{','.join(map(_line_json, lines))}]"


@lru_cache(maxsize=20_000)
def _line_json(line: facts.Line) -> str:
    """A list of the line's fields, without the zeros at its end."""
    values = list(line)
    while values[-1] == 0:
        values.pop()
    return json.dumps(values, separators=(",", ":"))


def read_lines(text: str) -> list[facts.Line]:
    return [facts.Line(*values) for values in json.loads(text)]


def board_points(text: str, formula: str) -> int:
    """What a stored finish is worth by a board's formula. One without a place is worth nothing."""
    return int(json.loads(text).get(formula, 0)) if text else 0
