"""Formulas over the standings, and limits, in words."""

import re

from league.core.phrases import ordinal
from league.rules.engine.formulas.limits import DEFAULT, Limit
from league.rules.engine.rules import Rules

_NAMES = {"nights": "nights played", "weeks": "weeks played", "ranked": "players ranked", "seats": "seats won"}
_NAMES["average_ranked"] = "average players a week"
_SIGNS = {"**": "^", "*": "×", " - ": " − ", ">=": "≥", "<=": "≤", "==": "=", "!=": "≠"}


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

    return with_printed_signs(re.sub(r"\b(finishes|score|on|led|pool)\(([^()]*)\)|[a-z_]+", name, text))


def with_printed_signs(text: str) -> str:
    for sign, printed in _SIGNS.items():
        text = text.replace(sign, printed)
    return text


def limit_in_words(limit: Limit, rules: Rules) -> str:
    """Such as "games held / 2", or "20 for North, otherwise 15"."""
    texts = {name: formula_in_words(formula.text, rules) for name, formula in limit.by_name}
    usual, named = texts.pop(DEFAULT, ""), [f"{text} for {name}" for name, text in texts.items()]
    return f"{', '.join(named)}, otherwise {usual or 'no limit'}" if named else usual or "no limit"
