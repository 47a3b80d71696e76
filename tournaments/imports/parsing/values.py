"""Reading one cell: text, yes or no, places, counts, points and money."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cached_property

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from league.core.names import NAME_LENGTH, NUMBER_LENGTH, fold_number, tidy
from league.core.tabular import unguard
from tournaments.imports.columns import heading_key, word_keys
from tournaments.imports.files.sources import UNWORKED, Computed
from tournaments.results.checks.whole_game import LARGEST_COUNT

DISQUALIFIED = -1
# In place of a place, for someone who is listed but did not play.
ABSENT = -2
DECIMAL_MARKS = {"point": ".", "comma": ","}
_DASHES = {"", "-", "--", "---", "–", "—", "−"}
_NO_VALUE = {"n/a", "na", "n.a.", "none", "null", "nil", "nan", "\\n"}
_SHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|CALC!|ERROR!|#{3,})\Z|Err:5\d\d\Z")
_YES = {"yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔", "guest", "dealer", "staff", "ja"}
_YES |= {"oui", "si", "sí", "sì", "wahr"}
_NO = {"no", "n", "false", "f", "0", "0.0", "member", "nein", "non", "falsch", "nee"}
_PLACE_WORDS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_PLACES = {word: place for place, word in enumerate(_PLACE_WORDS.split(), 1)} | {"winner": 1, "runner-up": 2}
_PLACES |= {"🥇": 1, "🥈": 2, "🥉": 3}
_PLACE_HEADING = re.compile(r"(\d{1,3})(?:st|nd|rd|th)\Z|place ?(\d{1,3})\Z")
_PLACE_RANGE = re.compile(r"(\d{1,5})(?:st|nd|rd|th)? ?[-–] ?(\d{1,5})(?:st|nd|rd|th)?\Z")
_TIE = r"(?:\(?(?:t|tie|tied|joint|equal|eq)\)?|=)"
_ORDINAL = r"(?:st|nd|rd|th|er|re|e|ème|eme|ste|de|\.?[oa°]|\.|\))"
_PLACE = re.compile(rf"(?:{_TIE}[ -]?|#)?([\d.,]+?) ?{_ORDINAL}?(?: place)?(?:[ -]?{_TIE})?\Z")
_UNITS = r"(?:points?|pts?\.?|chips|each|usd|eur|gbp|cad|aud|nzd|chf|sek|nok|dkk|kr\.?|zł|(?:us|ca?|au?|nz|r)?[$€£¥₹])"
_AMOUNT = re.compile(rf"([+-]?) ?({_UNITS})? ?([+-]?)([\d.,' ]*\d[.,]?) ?({_UNITS})?(?: each)?(-?)\Z")
# Vowel signs, as in Devanagari and Thai, are no letters to a regular expression.
_VOWEL_SIGNS = re.compile(r"(?!\w)[\u0300-\u0eff]")
_NAME = re.compile(r"@?[^\W\d_][\w .'’\"“”()?*-]*(, [^\W\d_][\w .'’-]*)?\Z")
_EXPONENT = re.compile(r"-?\d(?:[.,]\d{1,15})?e[+-]?\d\d?\Z", re.IGNORECASE)
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}\Z")
_WRITTEN_WITH = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}})(?:[{mark}](\d*))?\Z"
    )
    for mark, group in ((".", ","), (",", r"\."))
}


class BadValue(Exception):
    """A cell that can't be read. `ask` names the answer that would settle it."""

    def __init__(self, message: str, ask: str = "") -> None:
        super().__init__(message)
        self.ask = ask


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 60 else text[:57] + '…'}”"


def clean(cell: str) -> str:
    """The cell's text, or "" for a blank."""
    text = tidy(cell)
    if text in _DASHES:
        return ""
    # Programs write ="007" to keep a spreadsheet from dropping the zeros.
    return text[2:-1] if text.startswith('="') and text.endswith('"') else unguard(text)


def is_nothing(text: str) -> bool:
    return text.casefold() in _NO_VALUE


def says_absent(text: str) -> bool:
    return heading_key(text) in word_keys("absent")


def is_error(text: str) -> bool:
    return bool(_SHEET_ERROR.match(text)) or text == UNWORKED


def is_figure(text: str) -> bool:
    """Whether it is a number, an amount or a place, however it would be read."""
    return bool(_parts(text) or _EXPONENT.match(text) or _PLACE.match(unicodedata.normalize("NFKC", text).casefold()))


def is_money(text: str) -> bool:
    """Whether it is an amount with a currency."""
    unit = (_parts(text) or (False, "", ""))[2]
    return bool(unit) and not unit.startswith(("p", "chips", "each"))


def is_name(text: str) -> bool:
    """Whether it is written as a person's name could be."""
    return bool(_NAME.match(_VOWEL_SIGNS.sub("", text))) and len(text.split()) <= 4


def worked_out(text: str) -> str:
    if text == UNWORKED:
        raise BadValue("the cell is a formula with no saved result; open the workbook and save it again")
    return text


def read_text(text: str) -> str:
    if _SHEET_ERROR.match(text):
        raise BadValue(f"{quoted(text)} is a spreadsheet's error, not a value; correct the cell's formula")
    return text


def _is_not(text: str, what: str) -> BadValue:
    cause = ", but a spreadsheet's error; correct the cell's formula" if _SHEET_ERROR.match(text) else ""
    return BadValue(f"{quoted(text)} is not {what}{cause}")


def read_optional(text: str) -> str | None:
    return None if text.casefold() in _NO_VALUE - {"na"} else read_text(text)


def read_name(text: str) -> str:
    if len(text) > NAME_LENGTH:
        raise BadValue(f"{quoted(text)} is longer than {NAME_LENGTH} characters")
    return read_text(text)


def read_email(text: str) -> str | None:
    """Also as it is pasted from a mail program: `Ann Lee <ann@example.org>`."""
    if not read_optional(text):
        return None
    address = pasted[1] if (pasted := re.fullmatch(r"[^<>@]*<([^<>]*)>", text)) else text.removeprefix("mailto:")
    try:
        validate_email(address if len(address) <= 254 else "")
    except ValidationError:
        raise BadValue(f"{quoted(text)} is not an email address") from None
    return address


def _as_typed(text: str) -> str:
    """A number that serves as a label, without what a spreadsheet adds: 2.0, 1,024 and 1.01E+02."""
    plain = unicodedata.normalize("NFKC", text)
    if exponent := re.fullmatch(r"(\d)(?:[.,](\d+))?E\+(\d\d?)", plain, re.IGNORECASE):
        digits, length = exponent[1] + (exponent[2] or ""), int(exponent[3]) + 1
        if len(digits) < length or digits[length:].strip("0"):
            raise BadValue(f"{quoted(text)} is a number that a spreadsheet has rounded; format the column as text")
        return digits[:length]
    whole = re.fullmatch(r"(\d{1,3}),(\d{3})|(\d+)(?:[.,]0{1,2})?", plain)
    return "".join(filter(None, whole.groups())) if whole else text


def read_label(text: str) -> str | None:
    return _as_typed(read_optional(text) or "") or None


def read_league_number(text: str) -> str | None:
    number = fold_number(read_label(text) or "")
    if len(number) > NUMBER_LENGTH:
        raise BadValue(f"{quoted(text)} is longer than {NUMBER_LENGTH} characters")
    return number or None


def read_list(text: str) -> tuple[str, ...] | None:
    return tuple(read_name(item) for part in (read_optional(text) or "").split(";") if (item := clean(part))) or None


def read_flag(text: str) -> bool | None:
    if is_nothing(text):
        return None
    if text.casefold() not in _YES | _NO:
        raise BadValue(f"{quoted(text)} is not yes or no")
    return text.casefold() in _YES


def heading_place(heading: str) -> int | None:
    """The place that a heading such as `2nd place` or `Runner-up` names."""
    text = clean(heading).casefold().removesuffix(" place").replace("runner up", "runner-up")
    return int(match[1] or match[2]) if (match := _PLACE_HEADING.match(text)) else _PLACES.get(text)


def _parts(text: str) -> tuple[bool, str, str] | None:
    """Whether an amount is negative, its digits with their marks, and its unit."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("–", "-").replace("’", "'")
    text = re.sub(r"[.,]-(?= ?\D*\Z)", "", text)
    bracketed = re.fullmatch(r"(\D?) ?\((.*)\)", text)
    match = _AMOUNT.match("".join(bracketed.groups()) if bracketed else text)
    if not match or len(match[4]) > 40:
        return None
    signs = match[1] + match[3] + match[6] + ("-" if bracketed else "")
    return None if len(signs) > 1 else (signs == "-", match[4].strip(), match[2] or match[5] or "")


def _value(digits: str, mark: str) -> Decimal | None:
    if match := _WRITTEN_WITH[mark].match(digits):
        return Decimal(f"{_whole(match[1])}.{match[2]}" if match[2] else _whole(match[1]))
    return None


def _whole(digits: str) -> int:
    return int(re.sub(r"\D", "", digits) or 0)


class Numbers:
    """Reads one sheet's numbers. `others` gives each (column, cell) that holds one, and is called only at need."""

    def __init__(self, others: Callable[[], Iterable[tuple[int, str]]], decimal: str = "") -> None:
        self.others = others
        self.given = DECIMAL_MARKS.get(decimal, "")

    def figure(self, text: str) -> Decimal | None:
        return self._read(text, lambda digits, unit: False)

    def money(self, text: str) -> Decimal | None:
        if re.fullmatch(r"[$€£] ?-|- ?[$€£]|free", text, re.IGNORECASE):
            return Decimal(0)
        # Nobody writes money to three decimals, though a program that divides a pot may print 33.333.
        return self._read(text, lambda digits, unit: "," in digits or unit in ("€", "eur", "kr", "kr."))

    def whole(self, text: str) -> int | None:
        return self._whole(text, lambda digits, unit: not digits.endswith(".000"))

    def chips(self, text: str) -> int | None:
        return self._whole(text, lambda digits, unit: True)

    def count(self, text: str) -> int | None:
        parts = _parts(text)
        if parts and parts[2]:
            raise BadValue(f"{quoted(text)} is an amount, but this column is a count", ask="columns")
        return self.whole(text)

    def times(self, text: str) -> int | None:
        """A count that is often ticked instead, such as add-ons."""
        return int(text.casefold() in _YES) if text.casefold() in _YES | _NO else self.count(text)

    def place(self, text: str) -> int | None:
        plain = unicodedata.normalize("NFKC", text).casefold()
        if plain.replace(".", "") in ("dq", "dsq", "dqd", "dq'd", "disqualified"):
            return DISQUALIFIED
        if is_nothing(plain):
            return None
        # A tie written as the places that it covers.
        tie = _PLACE_RANGE.match(plain)
        match = tie if tie and int(tie[1]) < int(tie[2]) else _PLACE.match(plain)
        try:
            place = self.whole(match[1]) if match else _PLACES.get(plain)
        except BadValue as error:
            if error.ask:
                raise
            place = None
        if place is None:
            raise _is_not(text, "a place such as 1, 2nd, T3 or DQ")
        if not 1 <= place <= LARGEST_COUNT:
            raise BadValue(f"the place {quoted(text)} is not from 1 to {LARGEST_COUNT:,}")
        return place

    def _whole(self, text: str, must_group: Callable[[str, str], bool]) -> int | None:
        value = self._read(text, must_group)
        if value is not None and value != value.to_integral_value():
            raise BadValue(f"{quoted(text)} is not a whole number")
        return None if value is None else int(value)

    def _read(self, text: str, must_group: Callable[[str, str], bool]) -> Decimal | None:
        if is_nothing(text):
            return None
        if _EXPONENT.match(text):
            return Decimal(text.replace(",", "."))
        negative, digits, unit = _parts(text) or (False, "?", "")
        if _EITHER_WAY.match(digits):
            mark = self._proven_mark or self.given
            if not mark and not must_group(digits, unit):
                small = Decimal(digits.replace(",", ".")).normalize()
                raise BadValue(f"{quoted(text)} could be {_whole(digits)} or {small:f}", ask="decimal")
            value = _value(digits, mark) if mark else Decimal(_whole(digits))
        else:
            value = next((found for mark in ".," if (found := _value(digits, mark)) is not None), None)
        if value is None:
            raise _is_not(text, "a number")
        return -value if negative else value

    @cached_property
    def _proven_mark(self) -> str:
        """The decimal mark, if the sheet's other numbers show just one."""
        marks: set[str] = set()
        bare, padded = set(), set()
        for column, cell in {pair for pair in self.others() if not isinstance(pair[1], Computed)}:
            _, digits, _ = _parts(clean(cell)) or (False, "", "")
            if digits.isdigit() and int(digits):
                bare.add(column)
            elif _EITHER_WAY.match(digits):
                if digits.endswith("0"):
                    padded.add((column, digits[-4]))
            elif digits[-1:].isdigit():
                possible = [mark for mark in ".," if _value(digits, mark) is not None]
                marks.update(possible if len(possible) == 1 else ())
        # A column that pads 1.25 to 1.250 would have padded its whole numbers too.
        marks = marks or {"." if group == "," else "," for column, group in padded if column in bare}
        return marks.pop() if len(marks) == 1 else ""
