"""Comparing a league's stored scores with what the engine makes of its facts now. Nothing here writes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from league.core.bulk import batches, raw_rows
from league.core.fixed_point import exact, from_units
from league.models import League, Venue
from league.roster.finding import player_names
from league.rules.engine.facts import Remark
from league.rules.versions import rulebook
from points.models import Score, ScoreBook
from points.scores import compute
from points.scores.rows import COLUMNS, Row
from tournaments.results.scoring import EVENTS_PER_BATCH

_MOST_LISTED = 50
_IN_UNITS = {"points", "spent", "prizes", "bounty_money"}
_PLAYER, _GAME, _VENUE, _DATE = map(COLUMNS.index, ("player_id", "game_id", "venue_id", "date"))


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
        outside[row[_PLAYER]].append(row)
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
    stored, due = Counter(stored_rows), Counter(due_rows)
    verdict.scores += len(due_rows)
    if stored.items() != due.items():
        pairs: dict[Row, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
        for side, rows in enumerate((stored - due, due - stored)):
            for row in rows.elements():
                pairs[row[_PLAYER], row[_GAME], row[_DATE]][side].append(row)
        for was, should in pairs.values():
            verdict.add(_in_words(was, should) if len(verdict.listed) < _MOST_LISTED else "")
    return stored.total()


def _in_words(stored: list[Row], due: list[Row]) -> str:
    row = (due or stored)[0]
    name = player_names([row[_PLAYER]]).get(row[_PLAYER], "an unknown player")
    venue = Venue.objects.filter(pk=row[_VENUE]).first()
    where = f"{name}, {row[_DATE]}" + (f" at {venue}" if venue else "")
    if not stored:
        return f"{where}: the facts give a score that is not stored"
    if not due:
        return f"{where}: a score is stored that the facts don't give"
    parts = [
        f"{column} stored as {_shown(column, was)}, but the facts give {_shown(column, should)}"
        for column, was, should in zip(COLUMNS, stored[0], due[0], strict=True)
        if was != should
    ]
    return f"{where}: {parts[0]}"


def _shown(column: str, value: object) -> str:
    return exact(from_units(value)) if column in _IN_UNITS and isinstance(value, int) else str(value)
