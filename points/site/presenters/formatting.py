"""Figures and boards in the words that pages use."""

from decimal import Decimal
from functools import lru_cache

from league.access.privacy import Privacy
from league.core.fixed_point import grouped, money
from league.core.phrases import counted, listed
from league.rules.engine.formulas.wording import formula_in_words, limit_in_words
from league.rules.engine.rules import MEASURES, MONEY_MEASURES, Board, Rules

LABELS = {measure: measure.replace("_", " ").capitalize() for measure in (*MEASURES, "score")}
_COUNTED = ("point", "game", "win", "knockout", "card", "chip", "final chip")
_SINGULAR = {"bounties": "bounty"} | {f"{unit}s": unit for unit in _COUNTED}


@lru_cache(maxsize=2000)
def number(value: Decimal | int) -> str:
    return grouped(value).replace("-", "−")


def figure(value: Decimal | int, measure: str, currency: str) -> str:
    return money(value, currency) if measure in MONEY_MEASURES else number(value)


def amount(value: Decimal | int, measure: str, currency: str = "") -> str:
    """With its unit, as in "35 points", "1 win" or "$20 profit"."""
    if measure == "score":
        return f"a score of {number(value)}"
    plural = LABELS.get(measure, measure).lower()
    unit = _SINGULAR.get(plural, plural) if abs(value) == 1 else plural
    return f"{figure(value, measure, currency)} {unit}"


def board_in_words(board: Board, rules: Rules, privacy: Privacy, applied: Board | None = None) -> list[str]:
    """How a board ranks, a sentence for each of its settings. `applied` has its limits as they stand in one race."""
    measure = "average points a game" if board.rank_by == "average" else formula_in_words(board.rank_by, rules)
    sentences = [f"Ranked by {measure}."]
    if board.rolls:
        length = counted(board.last_days, "day") if board.last_days else counted(board.last_months or 0, "month")
        sentences.append(f"Only the last {length} count, up to the end of the period or to today.")
    if board.formula:
        sentences.append(f"On this board a placed finish is worth {board.formula.text}, and nothing else.")
    for limit in board.limits:
        subject = (
            "The number of each player's best games that count"
            if limit.key == "best"
            else "The games needed to be ranked"
        )
        sentences.append(f"{subject}: {limit_in_words(limit, rules)}.")
    so_far, board = ", on the games so far" * bool(board.limits), applied or board
    if board.best is not None:
        sentences.append(f"Points count from each player's best {counted(board.best, 'game')}{so_far}.")
    if board.drop is not None:
        sentences.append(f"Of the games held, each player drops their worst {board.drop}; a missed game is one.")
    if board.kinds is not None:
        names = (rules.kinds[key].name.lower() for key in board.kinds if key in rules.kinds)
        sentences.append(f"Only {listed(names)} games count.")
    if board.min_games:
        sentences.append(f"It takes {counted(board.min_games, 'game')} to be ranked{so_far}.")
    if board.tiebreaks:
        steps = (
            formula_in_words(key, rules) if privacy.measures([key]) else "a private figure" for key in board.tiebreaks
        )
        sentences.append(f"Ties are broken by {', then '.join(steps)}. Players still level share a rank.")
    else:
        sentences.append("There are no tiebreaks: players who are level share a rank.")
    return sentences
