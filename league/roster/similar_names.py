"""Names that may be one person's or one venue's. Closeness only ever prompts a question; it never merges."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from league.core.names import fold

VENUE_FILLERS = frozenset({"the", "and", "pub", "bar", "inn", "tavern", "grill", "club", "lounge"})
_DIGITS = re.compile(r"\d+")
_SUFFIXES = frozenset({"jr", "sr", "jnr", "snr"})


class NameIndex:
    """Finds close names without comparing every pair.

    Two names are close if they differ only in spacing, word order or filler words; if one word is misspelt or cut
    short; or if one adds an initial or a middle name. Names with different digits, or different initials, are not.
    """

    def __init__(self, names: Iterable[tuple[int, str]] = (), fillers: frozenset[str] = frozenset({"the"})) -> None:
        self._fillers = fillers
        self._whole: dict[str, list[int]] = defaultdict(list)
        self._shortened: dict[str, list[int]] = defaultdict(list)
        # By a name's other words and one end of the word left out, since a slip leaves one end as it was.
        self._blocks: dict[str, tuple[list[str], list[int]]] = {}
        for pk, name in names:
            self.add(pk, name)

    def add(self, pk: int, name: str) -> None:
        """One id may have several names."""
        words = self._words(name)
        for key in _whole_keys(words):
            self._whole[key].append(pk)
        for key in _shortened_keys(words):
            self._shortened[key].append(pk)
        for key, word in _block_keys(words):
            spellings, ids = self._blocks.setdefault(key, ([], []))
            spellings.append(word)
            ids.append(pk)

    def close_to(self, name: str) -> list[int]:
        """The ids whose names are close or equal to this one, likeliest first."""
        words = self._words(name)
        found = [(0, pk) for key in _whole_keys(words) for pk in self._whole.get(key, ())]
        found += [(3, pk) for pk in self._shortened.get(" ".join(sorted(words)), ())]
        found += [(3, pk) for key in _shortened_keys(words) for pk in self._whole.get(key, ())]
        for key, word in _block_keys(words):
            if key not in self._blocks:
                continue
            spellings, ids = self._blocks[key]
            # More than an initial beside it makes a short word's slip believable: Jon Weeks, but not Jon and Joe.
            backed = sum(map(len, words)) - len(word) > 2
            for other, slips, at in process.extract(word, spellings, scorer=OSA.distance, score_cutoff=2, limit=None):
                if _is_slip(word, other, slips, backed):
                    found.append((slips, ids[at]))
            if backed and key.endswith("<"):
                found += [
                    (2, pk)
                    for other, pk in zip(spellings, ids, strict=True)
                    if other.startswith(word) or word.startswith(other)
                ]
        return list(dict.fromkeys(pk for _, pk in sorted(found)))

    def _words(self, name: str) -> list[str]:
        words = fold(name.replace(",", " ")).split()
        return [word for word in words if word not in self._fillers] or words


def close_pairs(names: Iterable[tuple[int, str]], fillers: frozenset[str] = frozenset({"the"})) -> set[tuple[int, int]]:
    """Each pair of ids, lower first, with close or equal names."""
    index = NameIndex(fillers=fillers)
    pairs: set[tuple[int, int]] = set()
    for pk, name in names:
        pairs.update((min(pk, other), max(pk, other)) for other in index.close_to(name) if other != pk)
        index.add(pk, name)
    return pairs


def _whole_keys(words: list[str]) -> set[str]:
    return {"".join(words), " ".join(sorted(words))}


def _shortened_keys(words: list[str]) -> Iterator[str]:
    for at, word in enumerate(words):
        if len(words) > 1 and word.isalpha() and (len(word) == 1 or word in _SUFFIXES or 0 < at < len(words) - 1):
            yield " ".join(sorted(words[:at] + words[at + 1 :]))


def _block_keys(words: list[str]) -> Iterator[tuple[str, str]]:
    for at, word in enumerate(words):
        if not word.isdigit():
            others = " ".join(sorted(words[:at] + words[at + 1 :]) + _DIGITS.findall(word))
            yield f"{others}|{word[0]}<", word
            if len(word) > 3:
                yield f"{others}|{word[-2:]}>", word


def _is_slip(word: str, other: str, slips: int, backed: bool) -> bool:
    longest = max(len(word), len(other))
    return longest >= (8 if slips == 2 else 3 if backed else 4)
