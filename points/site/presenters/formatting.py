"""Figures and boards in the words that pages use."""

import re
from decimal import Decimal

from league.access.privacy import Privacy
from league.core.fixed_point import grouped, money
from league.core.phrases import listed
from league.rules.engine.limits import DEFAULT, Limit
from league.rules.engine.numbers import counted, ordinal
from league.rules.engine.rules import MEASURES, MONEY_MEASURES, Board, Rules

LABELS = {measure: measure.replace("_", " ").capitalize() for measure in (*MEASURES, "score")}
_NAMES = {"nights": "nights played", "weeks": "weeks played", "ranked": "players ranked", "seats": "seats won"}
_NAMES["average_ranked"] = "average players a week"
_SIGNS = {"**": "^", "*": "×", " - ": " − ", ">=": "≥", "<=": "≤", "==": "=", "!=": "≠"}
_COUNTED = ("point", "game", "win", "knockout", "card", "chip", "final chip")
_SINGULAR = {"bounties": "bounty"} | {f"{unit}s": unit for unit in _COUNTED}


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


def formula_in_words(text: str, rules: Rules) -> str:
    """A formula over the standings, with each name as a player would say it."""

    def name(found: re.Match[str]) -> str:
        first, second = (part.strip(" '\"") for part in (found[2] or "").partition(",")[::2])
        board = rules.boards[first].name if first in rules.boards else first
        match found[1]:
            case "finishes":
                return f"top-{first} finishes"
            case "score":
                return (
                    "best game" if first == "1" else f"{ordinal(int(first)) if first.isdecimal() else first}-best game"
                )
            case "on":
                return f"score on {board}"
            case "led":
                return f"{second}s led on {board}"
            case "pool":
                return f"the {first} pool"
        return _NAMES.get(found[0], found[0].replace("_", " "))

    text = re.sub(r"\b(finishes|score|on|led|pool)\(([^()]*)\)|[a-z_]+", name, text)
    for sign, printed in _SIGNS.items():
        text = text.replace(sign, printed)
    return text


def limit_in_words(limit: Limit, rules: Rules) -> str:
    """Such as "games held / 2", or "20 for North, otherwise 15"."""
    texts = {name: formula_in_words(formula.text, rules) for name, formula in limit.by_name}
    usual, named = texts.pop(DEFAULT, ""), [f"{text} for {name}" for name, text in texts.items()]
    return f"{', '.join(named)}, otherwise {usual or 'no limit'}" if named else usual or "no limit"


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
