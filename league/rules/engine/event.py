"""Scoring an event: its games, then its awards, whose limits and best hand span the games."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from league.rules.engine.facts import Claim, Line, Played, Remark, Score, ScoringError, award_line
from league.rules.engine.game import score_game
from league.rules.engine.hands import is_hand, strength
from league.rules.engine.numbers import LARGEST, UNIT
from league.rules.engine.reasons import Reason, line_reason
from league.rules.engine.rulebook import Rulebook
from league.rules.engine.rules import Award, Rules, Worth


@dataclass(frozen=True)
class PlayedEvent:
    date: datetime.date
    venue: int
    # The scoring games, in the order played.
    games: Sequence[Played]
    # In the order recorded, without those of guests or of games that don't score.
    claims: Sequence[Claim] = ()


@dataclass
class Scored:
    scores: list[Score] = field(default_factory=list)
    warnings: list[Remark] = field(default_factory=list)


def score_event(book: Rulebook, event: PlayedEvent) -> Scored:
    """Raises `ScoringError` with every problem."""
    scored = Scored()
    problems: list[Remark] = []
    for game in event.games:
        try:
            scored.scores += score_game(book, game)
        except ScoringError as error:
            problems += error.remarks
    rules = book.on(event.date)
    for claim in event.claims:
        if claim.award not in rules.awards:
            problems.append(Remark(f"the rules have no award “{claim.award}”", claim.game, claim.player))
    if problems:
        raise ScoringError(*problems)
    if event.claims:
        _give_awards(rules, event, scored)
    return scored


def objection(rules: Rules, event: PlayedEvent, claim: Claim) -> str:
    """Why one more claim would earn nothing, or blank. Whose hand is best can't be known until the night ends."""
    award = rules.awards[claim.award]
    if award.best_hand_from:
        return _too_weak(award, claim) or ""
    judge = _Judge(rules, event)
    for earlier in event.claims:
        if earlier.player == claim.player and earlier.award in rules.awards:
            judge.grant(earlier)
    return judge.grant(claim).refusal or ""


def _too_weak(award: Award, claim: Claim) -> Reason | None:
    if award.best_hand_from and not (is_hand(claim.hand) and strength(claim.hand) >= strength(award.best_hand_from)):
        return line_reason("weak_hand", award.best_hand_from)
    return None


def _give_awards(rules: Rules, event: PlayedEvent, scored: Scored) -> None:
    scores = {(score.game, score.player): score for score in scored.scores}
    order = {game.id: position for position, game in enumerate(event.games)}
    judge = _Judge(rules, event)
    claims = []
    for claim in sorted(event.claims, key=lambda claim: order.get(claim.game or 0, len(order))):
        if claim.game is None or (claim.game, claim.player) in scores:
            claims.append(claim)
        else:
            scored.warnings.append(_remark(claim, "earns nothing, as they are a guest or no longer in the game"))
    judge.find_best_hands(claims)

    for claim in claims:
        award = rules.awards[claim.award]
        if (claim.game, claim.player) not in scores:
            scores[None, claim.player] = Score(claim.player, event.date, event.venue, [])
            scored.scores.append(scores[None, claim.player])
        lines = scores[claim.game, claim.player].lines
        granted, why = judge.grant(claim)
        if granted:
            worth = _costs(award.worth) if judge.disqualified(claim) else award.worth
            lines.append(award_line(line_reason("award", award.name, claim.hand, granted), worth, granted))
            if max(abs(lines[-1].points), abs(lines[-1].money)) > LARGEST * UNIT:
                raise ScoringError(_remark(claim, f"comes to more than {LARGEST:,}"))
        if why:
            lines.append(Line(line_reason("award_refused", award.name, claim.hand, *why.data)))
            scored.warnings.append(_remark(claim, f"earns nothing{' more' * bool(granted)}: {why}"))


def _remark(claim: Claim, text: str) -> Remark:
    return Remark(f"{claim.award} {text}", claim.game, claim.player, claim.award)


def _of(claim: Claim) -> tuple[int | None, int]:
    return claim.game, claim.player


def _costs(worth: Worth) -> Worth:
    """A disqualified player earns nothing, but what they spent stays spent."""
    return replace(worth, **{name: min(value, type(value)(0)) for name, value in vars(worth).items()})


class _Ruling(NamedTuple):
    granted: int
    # Why the rest of the claim doesn't count.
    refusal: Reason | None = None


class _Judge:
    """Decides how much of each claim stands, given those before it."""

    def __init__(self, rules: Rules, event: PlayedEvent) -> None:
        self.rules = rules
        self.fields = [{entry.player for entry in game.entries} for game in event.games]
        self.out = {(game.id, entry.player) for game in event.games for entry in game.entries if entry.disqualified}
        self.in_event: Counter[tuple[int, str]] = Counter()
        self.in_game: dict[tuple[int | None, int], Counter[str]] = defaultdict(Counter)
        self.best: dict[str, Claim] = {}

    def disqualified(self, claim: Claim) -> bool:
        return _of(claim) in self.out

    def find_best_hands(self, claims: Sequence[Claim]) -> None:
        for claim in claims:
            award = self.rules.awards[claim.award]
            if award.best_hand_from and not self._unfit(award, claim) and not self.disqualified(claim):
                best = self.best.setdefault(award.key, claim)
                if strength(claim.hand) > strength(best.hand):
                    self.best[award.key] = claim

    def grant(self, claim: Claim) -> _Ruling:
        award = self.rules.awards[claim.award]
        held = self.in_game[_of(claim)]
        if why := self._unfit(award, claim):
            return _Ruling(0, why)
        if award.best_hand_from and self.best.get(award.key) is not claim:
            return _Ruling(0, line_reason("not_best_hand"))
        rival = next((key for key in sorted(award.excludes) if held[key]), None)
        if rival and claim.game is not None:
            return _Ruling(0, line_reason("excluded", self.rules.awards[rival].name))
        limits = [_Ruling(claim.count)]
        if award.best_hand_from:
            limits.append(_Ruling(1, line_reason("best_hand_once")))
        if award.max_per_game is not None and claim.game is not None:
            left = award.max_per_game - held[award.key]
            limits.append(_Ruling(left, line_reason("limit", award.max_per_game, "game")))
        if award.max_per_night is not None:
            left = award.max_per_night - self.in_event[claim.player, award.key]
            limits.append(_Ruling(left, line_reason("limit", award.max_per_night, "night")))
        ruling = min(limits, key=lambda limit: (limit.granted, str(limit.refusal.data) if limit.refusal else ""))
        held[award.key] += ruling.granted
        self.in_event[claim.player, award.key] += ruling.granted
        return ruling

    def _unfit(self, award: Award, claim: Claim) -> Reason | None:
        needed = self.fields[: award.needs_games or 0]
        if not all(claim.player in field for field in needed):
            return line_reason("missed_games", len(needed))
        return _too_weak(award, claim)
