"""What the words of a title say, apart from its date."""

import re
from collections.abc import Callable

from league.core.names import fold
from tournaments.imports.columns import heading_key, word_keys, word_pattern
from tournaments.imports.parsing.dates import split_dates
from tournaments.imports.parsing.values import clean

_GAME_TITLE = re.compile(rf"(?!g\W*\d){word_pattern('game')}:? ?#? ?(\d+):?\Z", re.IGNORECASE)
_WEEK_TITLE = re.compile(rf"(?=\w{{4}}){word_pattern('round')} ?#? ?(\d+):?\Z", re.IGNORECASE)
_NUMBERED = re.compile(rf"\b{word_pattern('game', 'round')} ?#? ?\d+\b|\b\d+ (players|entries|runners)\b", re.I)
_LABEL = re.compile(r"(venue|location|date|game|time|host|players)\Z", re.IGNORECASE)
_SUMS_UP = re.compile(rf"(?<!final )\b{word_pattern('standings', 'total')}\b")
_PUNCTUATION = " ,.:;|()[]#*@–—-"
_LONGEST_VENUE = 8


def title_text(cells: list[str]) -> str:
    texts = list(filter(None, map(clean, cells)))
    # A label in a cell of its own may have no colon.
    return " ".join(f"{text}:" if len(texts) > 1 and _LABEL.match(text) else text for text in texts)


def game_label(title: str) -> str:
    """As in `Game 2`, alone or with a date."""
    head = re.split(r" ?[-–,:(] ", title)
    return next((match[1] for text in (title, head[0], head[-1]) if (match := _GAME_TITLE.match(text))), "")


def week_label(title: str) -> str:
    """`Week 2` between two tables gives no date, but does part their games."""
    return match[1] if (match := _WEEK_TITLE.match(title)) else ""


def sums_up(title: str) -> bool:
    """As in `Totals for March`, but not `Final standings` or `Total players: 24`."""
    return bool(_SUMS_UP.search(fold(title))) and not re.search(r"[:=] ?\W?\d|\d (players|entries)", title)


def name_in(title: str) -> str:
    """What is left without the date and words such as "results": perhaps a venue's name, or a game's."""
    undated = {word.strip(_PUNCTUATION) for word in split_dates(title)[1].split()}
    words = [word for word in _NUMBERED.sub(" ", title).split() if word.casefold().strip(_PUNCTUATION) in undated]
    fillers = word_keys("filler") | word_keys("round") | word_keys("game")
    telling = [at for at, word in enumerate(words) if re.search(r"[^\W\d]", word) and heading_key(word) not in fillers]
    if not telling:
        return ""
    start = telling[0] - (telling[0] > 0 and words[telling[0] - 1].casefold() == "the")
    return " ".join(words[start : telling[-1] + 1]).strip(_PUNCTUATION)


def venue_among(title: str, known: Callable[[str], int | None]) -> str:
    """The one venue whose exact name is among the title's words. A name inside a longer one doesn't count."""
    words = re.sub(r"[,:;|/()–—]|-(?= )", " ", title[:300]).split()
    found: dict[int, str] = {}
    start = 0
    while start < len(words):
        names = (" ".join(words[start:end]) for end in range(min(start + _LONGEST_VENUE, len(words)), start, -1))
        name = next(filter(known, names), "")
        if name:
            found.setdefault(known(name) or 0, name)
        start += len(name.split()) or 1
    return found.popitem()[1] if len(found) == 1 else ""
