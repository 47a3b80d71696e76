"""Which encoding a text file is in."""

import codecs
import io
import re
from dataclasses import dataclass
from itertools import islice
from typing import Any, TextIO

import chardet

from league.models.leagues import CODE_PAGES
from tournaments.imports.files.limits import MEGABYTE, Unreadable

ENCODINGS = {"utf-8": "Unicode (UTF-8)", **CODE_PAGES}
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# A few names are enough to tell these apart. The other Latin code pages are too like the first, and need the setting.
_DISTINCT = ("cp1252", "mac_roman", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp936", "cp949")
_ACCENTED_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]{0,40}[^\x00-\x7f\xa0’‘“”–—…€][^\x00-@\[-`{-\x7f]{0,40}")
# Rows that one program adds to another's file can leave UTF-8 among Windows text.
_UTF8_LETTER = re.compile(rb"\A\xef\xbb\xbf|\xc3[\x80-\xbf]|\xe2[\x80\x82][\x80-\xbf]")


def _as_western(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("western", _as_western)


@dataclass(frozen=True)
class Encoding:
    name: str
    errors: str = "strict"
    # Set when the encoding is a guess that decides how a word is spelt.
    doubt: str = ""

    def open(self, data: bytes) -> TextIO:
        return io.TextIOWrapper(io.BytesIO(data), self.name, self.errors, newline="")


def find_encoding(data: bytes, given: str = "", code_page: str = "") -> Encoding:
    """Unicode is known by its bytes. For other text, what was `given` for the file outranks the league's setting."""
    # UTF-16 can pass for UTF-8, but for its many zero bytes.
    if data[:100].count(0) < 3 and _decodes(data, "utf-8"):
        return Encoding("utf-8-sig")
    found = chardet.detect_all(
        data.removesuffix(b"\x1a"), include_encodings=_UNICODE + _DISTINCT, max_bytes=len(data), compat_names=False
    )
    # In a close call, Western text is the likeliest.
    best = max(found, key=lambda one: one["confidence"] * (1.1 if one["encoding"] == "cp1252" else 1))["encoding"] or ""
    if name := best if best.startswith(("utf-16", "utf-32")) else given:
        if not _decodes(data, name):
            raise Unreadable(f"the file is not valid {name} text, or is cut short; save it again as UTF-8")
        return Encoding(name)
    name = code_page or {"mac-roman": "mac_roman", "gb18030": "cp936"}.get(best, best)
    if name not in _DISTINCT[2:] and _UTF8_LETTER.search(data):
        return Encoding("utf-8-sig", "western", "the file mixes UTF-8 with Windows text, so check its accented names")
    name = name if name in CODE_PAGES else "cp1252"
    accented = b" ".join(islice((line for line in io.BytesIO(data) if not line.isascii()), 500))[:MEGABYTE]
    words = [word for word in _ACCENTED_WORD.findall(accented.decode(name, "replace")) if len(word) > 1]
    example = max(words, key=lambda word: len(word.encode()) - len(word), default="")
    warning = f"the file doesn't state its encoding and was read as {ENCODINGS[name]}, which gives “{example}”"
    return Encoding(name, "replace", warning if example else "")


def _decodes(data: bytes, name: str) -> bool:
    stream = Encoding(name).open(data)
    try:
        while stream.read(MEGABYTE):
            pass
    except UnicodeError:
        return False
    return True
