"""Which encoding a text file is in."""

import codecs
import io
import re
from dataclasses import dataclass
from typing import TextIO

from charset_normalizer import from_bytes

from tournaments.imports.files.limits import MEGABYTE, Unreadable

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "cp1252": "Western European (Windows)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp1257": "Baltic (Windows)",
    "cp932": "Japanese (Windows)",
    "cp936": "Chinese (Windows)",
    "cp949": "Korean (Windows)",
    "cp850": "Western European (DOS)",
    "mac_roman": "Western European (Mac)",
}
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = MEGABYTE
_HIGH_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]{0,40}[\x80-\xff][A-Za-z\x80-\xff]{0,40}")
# No word is spelt with these, so they show that a code page is the wrong one.
_ODD = re.compile(r"[^\W\d][^\w\s’‘“”´–—…€£]+[^\W\d]|[a-z][À-ÞŠŽŒŸ]|[\ufffd¹³¼¾ƒˆ‡†‰]|[£¥¯][a-z]|[À-ÿ]{4}")


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("western", _as_western)


@dataclass(frozen=True)
class Encoding:
    name: str
    errors: str = "strict"
    # Set when the encoding is a guess that changes how a word is spelt.
    doubt: str = ""

    def open(self, data: bytes) -> TextIO:
        return io.TextIOWrapper(io.BytesIO(data), self.name, self.errors, newline="")


def find_encoding(data: bytes, given: str = "") -> Encoding:
    named = next((name for mark, name in _MARKS if data.startswith(mark)), "") or _unmarked_utf16(data)
    if not named and _decodes(data, "utf-8"):
        return Encoding("utf-8-sig")
    if named := named or given:
        if not _decodes(data, named):
            raise Unreadable(f"the file is not valid {named} text; it may be damaged or cut short")
        return Encoding(named)
    words = list(dict.fromkeys(_HIGH_WORD.findall(data[:_SAMPLE])))[:500]
    if data.startswith(codecs.BOM_UTF8) or 2 * sum(_decodes(word, "utf-8") for word in words) >= len(words):
        return Encoding("utf-8-sig", "western", "the file mixes UTF-8 with Windows text, so check its accented names")
    name = _code_page(data, words)
    rival = "cp1250" if name == "cp1252" else "cp1252"
    differing = [word for word in words if word.decode(name, "replace") != word.decode(rival, "replace")]
    example = next((text for word in differing if (text := word.decode(name, "replace")).isalpha()), "")
    doubt = f"the file doesn't state its encoding and was read as {ENCODINGS[name]}, which gives “{example}”"
    return Encoding(name, "replace", doubt if example else "")


def _unmarked_utf16(data: bytes) -> str:
    start = data[:2000]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) * 5 > len(start) and min(even, odd) * 10 < max(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return ""


def _decodes(data: bytes, name: str) -> bool:
    decoder = codecs.getincrementaldecoder(name)()
    try:
        for start in range(0, len(data), _SAMPLE):
            decoder.decode(data[start : start + _SAMPLE])
        decoder.decode(b"", final=True)
    except UnicodeError:
        return False
    return True


def _code_page(data: bytes, words: list[bytes]) -> str:
    """Statistics mislead on a few names, so they decide only when no Latin code page spells believable words."""
    for name in ("cp1252", "cp1250", "mac_roman", "cp850"):
        texts = [word.decode(name, "replace") for word in words]
        if 10 * sum(bool(_ODD.search(text)) for text in texts) <= len(texts):
            return name
        if 2 * sum(len(word) > 3 and min(word[::2]) > 127 for word in words) > len(words):
            break
    guess = from_bytes(b" ".join(words), cp_isolation=[*ENCODINGS, "gbk"]).best()
    known = {codecs.lookup(name).name: name for name in ENCODINGS}
    return known.get(codecs.lookup(guess.encoding).name, "cp1252") if guess else "cp1252"
