"""Files that hold no table. Each is refused as what it is, with a way to get its results in."""

import re

from tournaments.imports.columns import is_heading
from tournaments.imports.files.limits import Unreadable

RETYPE = "put the results in a spreadsheet with the columns date, player and place, and import that"
_BINARY = {
    rb"\s*%PDF": f"a PDF; import the spreadsheet that it was made from, or {RETYPE}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0{4}|RIFF....WEBP|....ftyp(?:hei|mif|avif)": (
        f"a picture; {RETYPE}"
    ),
    rb"\x1f\x8b|Rar!\x1a|7z\xbc\xaf|BZh\d1AY|\xfd7zXZ|.{257}ustar[ \0]": (
        "compressed; unpack it and import the files in it"
    ),
    rb"SQLite format 3|....Standard (?:Jet|ACE) DB": "a database; export its results as CSV and import that",
}
_TEXT = {
    r'\A\s*(?:\{\s*["}]|\[\s*(?:[{\["\]]|-?\d+\s*,\s*-?\d+\s*[,\]]))': f"JSON data; {RETYPE}",
    r"\A\s*<\?xml[^>]*>\s*(?:<\?mso|<Workbook)": "an Excel 2003 XML file; open it in a spreadsheet and save it as xlsx",
    r"\A\s*<(?:\?xml|[A-Za-z][\w:-]*(?:\s[^<>]*=[^<>]*)?>\s*<)": f"XML data; {RETYPE}",
    r"\A\{\\rtf": "a rich text document; copy its table into a spreadsheet and import that",
    r"^(?:(?:export )?(?:var|let|const) \w+ ?=|function \w+\(|[\w.]+ ?= ?[\[{])|\A#!/": f"a script; {RETYPE}",
    r"^\{[a-z]\w*,.*\}\.\s*$": f"an Erlang event log; {RETYPE}",
    r"^(?:CREATE TABLE|INSERT INTO) ": "a database dump; export its results as CSV and import that",
    r"^PokerStars (?:\w+ ){0,2}(?:Hand|Game) #": "a PokerStars hand history; import the tournament's summary instead",
    r"^\$\d{4}-\d\d-\d\d\s*$": f"blocks of player numbers under dates; {RETYPE}",
    r"\ABEGIN:V(?:CALENDAR|CARD)": f"a calendar or an address book; {RETYPE}",
    r"^MIME-Version: ": "an e-mail or a web archive; save its attachment, or the page as HTML only, and import that",
}
_GAP = re.compile(r"(?<=\S) {2,}(?=\S)")


def refuse_known_binary(data: bytes) -> None:
    for start, what in _BINARY.items():
        if re.match(start, data[:1000], re.DOTALL):
            raise Unreadable(f"the file is {what}")


def refuse_unknown_binary(start: str) -> None:
    if 10 * len(re.findall(r"[\x01-\x08\x0e-\x19]|\x00[^\x00]", start)) > len(start) // 2:
        raise Unreadable("the file is neither text nor a workbook; export it from its program as CSV or xlsx")


def refuse_other_text(start: str) -> None:
    for pattern, what in _TEXT.items():
        if re.search(pattern, start, re.MULTILINE):
            raise Unreadable(f"the file is {what}")
    if _is_aligned(start.splitlines()):
        way_out = "open it in a spreadsheet as fixed-width text, and save it as CSV"
        raise Unreadable(f"the file is text in columns that are lined up with spaces; {way_out}")


def _is_aligned(lines: list[str]) -> bool:
    """Where a cell is blank or a name is long, such columns can't be told apart."""
    spaced = [line for line in lines if _GAP.search(line) and not re.search(r"[,;|] {2}| {2}[,;|]", line)]
    headed = any(
        is_heading(word) for line in spaced if not re.search(r"[\d,;|]", line) for word in re.split(r"\s{2,}", line)
    )
    return headed and 2 * len(spaced) > sum(bool(line.strip(" \t-=")) for line in lines)
