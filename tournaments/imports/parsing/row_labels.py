"""The words that mark a row as totals or as a note."""

import re

from tournaments.imports.columns import word_pattern

TOTALS = re.compile(
    rf"((grand|sub|game|night|nightly|weekly)[ -]?)?{word_pattern('total')}"
    r"( (players|points|pot|paid|prizes|entries|rows))?( ?[:=(].*)?\Z",
    re.IGNORECASE,
)
# These could be someone's name, so a row with a place is never taken for one.
LIKE_TOTALS = re.compile(
    r".*\btotals?\b|((prize )?pot|field( size)?|((no\.?|number|#) (of )?|\d+ )?(players|entries|entrants|runners)):?\Z",
    re.IGNORECASE,
)
_NOTE = re.compile(r"(notes?\b ?[:-]|nb\b|n\.b\.|\*|//|# |source:|(printed|exported|generated|updated)\b)|.*: ", re.I)
RULE = re.compile(r"[-=_+|: ]*\Z|```")
_SENTENCE = re.compile(r"\b(is|are|was|were|we|will be|for|to|at|and|our|all|next|this|from|with|per|thanks)\b", re.I)


def looks_like_note(text: str) -> bool:
    words = len(text.split())
    return (
        bool(_NOTE.match(text))
        or words > 6
        or (words > 2 and len(_SENTENCE.findall(text)) + (text[-1] in ".!?") + (words > 3) > 1)
    )
