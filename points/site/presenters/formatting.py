"""Figures and boards in the words that pages use."""

from decimal import Decimal

from league.access.privacy import Privacy
from league.core.fixed_point import grouped, money
from league.core.phrases import listed
from league.rules.engine.numbers import counted
from league.rules.engine.rules import MEASURES, MONEY_MEASURES, Board, Rules

LABELS = {measure: measure.replace("_", " ").capitalize() for measure in MEASURES}
_COUNTED = ("point", "game", "win", "knockout", "card", "chip", "final chip")
_SINGULAR = {"bounties": "bounty"} | {f"{unit}s": unit for unit in _COUNTED}


def number(value: Decimal | int) -> str:
    return grouped(value).replace("-", "−")


def figure(value: Decimal | int, measure: str, currency: str) -> str:
    return money(value, currency) if measure in MONEY_MEASURES else number(value)


def amount(value: Decimal | int, measure: str, currency: str = "") -> str:
    """With its unit, as in "35 points", "1 win" or "$20 profit"."""
    plural = LABELS.get(measure, measure).lower()
    unit = _SINGULAR.get(plural, plural) if abs(value) == 1 else plural
    return f"{figure(value, measure, currency)} {unit}"


def board_in_words(board: Board, rules: Rules, privacy: Privacy) -> list[str]:
    """How a board ranks, a sentence for each of its settings."""
    measure = "average points a game" if board.rank_by == "average" else LABELS[board.rank_by].lower()
    sentences = [f"Ranked by {measure}."]
    if board.formula:
        sentences.append(f"On this board a placed finish is worth {board.formula.text}, and nothing else.")
    if board.best is not None:
        sentences.append(f"Points count from each player's best {counted(board.best, 'game')}.")
    if board.drop is not None:
        sentences.append(f"Of the games held, each player drops their worst {board.drop}; a missed game is one.")
    if board.kinds is not None:
        names = (rules.kinds[key].name.lower() for key in board.kinds if key in rules.kinds)
        sentences.append(f"Only {listed(names)} games count.")
    if board.min_games:
        sentences.append(f"It takes {counted(board.min_games, 'game')} to be ranked.")
    if board.tiebreaks:
        steps = (LABELS[key].lower() if privacy.measures([key]) else "a private figure" for key in board.tiebreaks)
        sentences.append(f"Ties are broken by {', then '.join(steps)}. Players still level share a rank.")
    else:
        sentences.append("There are no tiebreaks: players who are level share a rank.")
    return sentences
