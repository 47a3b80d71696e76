"""Scores as database rows."""

import json
from collections import namedtuple
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, cast

from league.core.database.bulk import insert_rows
from league.rules.engine import facts
from league.rules.engine.reasons import Reason, line_reason
from points.models import Score

# The fields of `Score`, as the database holds them.
COLUMNS = (
    *("player_id", "event_id", "game_id", "venue_id", "date", "kind", "place", "games", "knockouts", "bounties"),
    *(*facts.SUMMED, "board_points", "lines"),
)
Row = tuple[Any, ...]
ScoreRow = cast(Any, namedtuple("ScoreRow", COLUMNS))


def as_row(score: facts.Score, event_id: int | None) -> Row:
    """In the order of `COLUMNS`. A plain tuple, as a rescore makes a million; `ScoreRow` names its parts."""
    sums, lines = _sums_and_json(tuple(score.lines))
    where = (score.player, event_id, score.game, score.venue, score.date, score.kind, score.place)
    on_boards = json.dumps(score.board_points, sort_keys=True) if score.board_points else ""
    return (*where, score.games, score.knockouts, score.bounties, *sums, on_boards, lines)


def store_rows(book_id: int, rows: Iterable[Row]) -> None:
    insert_rows(Score, ("book_id", *COLUMNS), ((book_id, *row) for row in rows))


@lru_cache(maxsize=20_000)
def _sums_and_json(lines: tuple[facts.Line, ...]) -> tuple[tuple[int, ...], str]:
    return facts.sums(lines), f"[{','.join(map(_line_json, lines))}]"


@lru_cache(maxsize=20_000)
def _line_json(line: facts.Line) -> str:
    """A list of the line's fields, without the zeros at its end. The reason is a list of its code and values."""
    reason, *figures = line
    while figures and figures[-1] == 0:
        figures.pop()
    return json.dumps([reason.data if isinstance(reason, Reason) else reason, *figures], separators=(",", ":"))


def read_lines(text: str) -> list[facts.Line]:
    """The first release stored each reason as its words, which stay until the score is next worked out."""
    return list(_read_lines(text))


@lru_cache(maxsize=2000)
def _read_lines(text: str) -> tuple[facts.Line, ...]:
    rows = json.loads(text)
    return tuple(facts.Line(why if isinstance(why, str) else line_reason(*why), *rest) for why, *rest in rows)


def board_points(text: str, formula: str) -> int:
    """What a stored finish is worth by a board's formula. One without a place is worth nothing."""
    return int(json.loads(text).get(formula, 0)) if text else 0
