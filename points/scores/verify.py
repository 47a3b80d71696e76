"""Comparing a league's stored scores with what the engine makes of its facts now. Nothing here writes."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from league.core.database.bulk import batches, raw_rows
from league.core.fixed_point import exact, from_units
from league.models import League, Venue
from league.roster.finding import player_names
from league.rules.engine.facts import Remark
from league.rules.versions import rulebook
from points.models import Score, ScoreBook
from points.scores import compute
from points.scores.rows import COLUMNS, Row, ScoreRow, read_lines
from tournaments.results.scoring import EVENTS_PER_BATCH

_MOST_LISTED = 50
_IN_UNITS = {"points", "spent", "prizes", "bounty_money"}


@dataclass
class Verdict:
    scores: int = 0
    differences: int = 0
    # The first few, in words.
    listed: list[str] = field(default_factory=list)

    def add(self, text: str) -> None:
        self.differences += 1
        if len(self.listed) < _MOST_LISTED:
            self.listed.append(text)


def verify_scores(league: League) -> Verdict:
    """Call it inside `one_moment`, or a result saved meanwhile would show as a difference."""
    verdict = Verdict()
    book = ScoreBook.objects.filter(league=league, live=True).first()
    if book is None:
        verdict.add("there is no live set of scores")
        return verdict
    rules, scores = rulebook(league), Score.objects.filter(book=book)
    problems: dict[int, list[Remark]] = {}
    seen = 0
    for batch in batches(compute.event_ids(league), EVENTS_PER_BATCH):
        computed = compute.score_events(rules, batch)
        problems |= computed.problems
        seen += _compare(verdict, raw_rows(scores.filter(event_id__in=batch), *COLUMNS), computed.rows)
    players = compute.player_ids(league)
    outside = defaultdict(list)
    for row in raw_rows(scores.filter(event=None), *COLUMNS):
        outside[ScoreRow(*row).player_id].append(row)
    for batch in batches(players):
        stored = [row for player in batch for row in outside.pop(player, ())]
        seen += _compare(verdict, stored, compute.score_players(rules, batch))
    for text in compute.in_words(problems):
        verdict.add(f"can't be scored: {text}")
    if strays := scores.count() - seen:
        verdict.add(f"stored scores that belong to none of the league's events or players: {strays:,}")
    return verdict


def _compare(verdict: Verdict, stored_rows: Iterable[Row], due_rows: list[Row]) -> int:
    """Returns how many rows are stored."""
    stored: Counter[Any] = Counter(stored_rows)
    due: Counter[Any] = Counter(due_rows)
    verdict.scores += len(due_rows)
    if stored.items() != due.items():
        stored, due = (Counter(map(_with_lines_read, rows.elements())) for rows in (stored, due))
        pairs: dict[Row, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
        for side, rows in enumerate((stored - due, due - stored)):
            for row in rows.elements():
                pairs[row.player_id, row.game_id, row.date][side].append(row)
        for was, should in pairs.values():
            verdict.add(_in_words(was, should) if len(verdict.listed) < _MOST_LISTED else "")
    return stored.total()


def _with_lines_read(row: Row) -> Any:
    """So that a reason which the first release stored as words equals the code that gives those words."""
    named = ScoreRow(*row)
    with suppress(ValueError, TypeError, LookupError):
        return named._replace(lines=tuple(read_lines(named.lines)))
    return named


def _in_words(stored: list[Row], due: list[Row]) -> str:
    row = ScoreRow(*(due or stored)[0])
    name = player_names([row.player_id]).get(row.player_id, "an unknown player")
    venue = Venue.objects.filter(pk=row.venue_id).first()
    where = f"{name}, {row.date}" + (f" at {venue}" if venue else "")
    if not stored:
        return f"{where}: the facts give a score that is not stored"
    if not due:
        return f"{where}: a score is stored that the facts don't give"
    parts = [
        f"{column} stored as {_as_text(column, was)}, but the facts give {_as_text(column, should)}"
        for column, was, should in zip(COLUMNS, stored[0], due[0], strict=True)
        if was != should
    ]
    return f"{where}: {parts[0]}"


def _as_text(column: str, value: object) -> str:
    if isinstance(value, tuple):
        return json.dumps(value, ensure_ascii=False)
    return exact(from_units(value)) if column in _IN_UNITS and isinstance(value, int) else str(value)
