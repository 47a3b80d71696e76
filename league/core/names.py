"""When two spellings are the same name or the same number."""

import re
import unicodedata

NAME_LENGTH = 100
NUMBER_LENGTH = 20

_NOT_A_LETTER = re.compile(r"[^\w\s]|_")
# Accents that Unicode does not treat as a letter plus a mark.
_STROKED = str.maketrans("øłđħıŧ", "oldhit")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff]")
_LAST_ACCENT = "\u036f"


def tidy(text: str) -> str:
    """The spelling to store: single spaces and nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def fold(name: str) -> str:
    """The key by which names match: no case, accents, punctuation or extra spaces."""
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_STROKED)
    words = _NOT_A_LETTER.sub(_keep_vowel_sign, letters).split()
    # A name made only of symbols is still a name.
    return " ".join(words) or tidy(name)


def _keep_vowel_sign(match: re.Match[str]) -> str:
    """In scripts such as Devanagari, Thai and kana a mark changes the letter, and so the name."""
    mark = match.group()
    return mark if mark > _LAST_ACCENT and unicodedata.category(mark) in ("Mn", "Mc") and mark < "\ufe00" else ""


def fold_number(number: str) -> str:
    """A league number as stored. Spreadsheets drop leading zeros and add `.0`, so neither counts."""
    text = tidy(number).removeprefix("#").strip().upper()
    digits = re.fullmatch(r"0*([0-9]+)(?:\.0+)?", text)
    return digits.group(1) if digits else text


def natural_order(label: str) -> tuple[tuple[int, int, str], ...]:
    """A sort key that puts game 2 before game 10."""
    parts = re.findall(r"([0-9]+)|([^0-9]+)", label.casefold())
    return tuple((0, int(digits), "") if digits else (1, 0, text) for digits, text in parts)


def _as_id(text: str | None) -> int:
    """0, which no record has, for anything but a number that a database can hold."""
    return int(text) if text and text.isdecimal() and len(text) < 18 else 0
