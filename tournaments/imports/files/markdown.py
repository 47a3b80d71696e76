"""The tables of a Markdown file, with the titles above them. A row's number is its line's."""

import html
import re
from collections.abc import Iterator
from functools import partial

from tournaments.imports.files import limits
from tournaments.imports.files.encodings import Encoding
from tournaments.imports.files.sources import Row, Sheet, Title

# The line under a table's headings.
_RULE = re.compile(r"^(?=.*\|)[ \t]*+\|?(?:[ \t]*+:?-++:?[ \t]*+\|?)++[ \t]*+\r*$", re.MULTILINE)
# In `# | Player`, the sign heads a column.
_HEADING = re.compile(r"(#{1,6}) ++(?!\|)(.*)")
_FRONT_MATTER = re.compile(r"""(date|venue|location|title) *[=:] *["']?(.+?)["']?""", re.IGNORECASE)
_BAR = re.compile(r"(?<!\\)\|")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_EMPHASIS = re.compile(r"(?<![\w\\])(\*\*|__|`)(.{1,200}?)\1(?!\w)|\A(\*)([^*]+)\*\Z")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")


def is_markdown(start: str) -> bool:
    return "|" in start and bool(_RULE.search(start.replace("\r", "\n")))


def markdown_sheet(data: bytes, encoding: Encoding) -> Sheet:
    return Sheet(partial(_rows, data, encoding), separator="|")


def _rows(data: bytes, encoding: Encoding) -> Iterator[Row]:
    fence, first_row = "", ""
    for number, written in enumerate(encoding.open(data), 1):
        if len(written) > limits.ROW_LENGTH:
            raise limits.row_too_long(number)
        line, cells = written.strip(), list[str]()
        first_row = (first_row or line) if "|" in line and not _HEADING.fullmatch(line) else ""
        if line in ("+++", "---") and (number == 1 or line == fence):
            fence = "" if fence else line
        elif fence and "|" not in line:
            if setting := _FRONT_MATTER.fullmatch(line[:300]):
                label = "Venue: " if setting[1].lower() in ("venue", "location") else ""
                cells = [Title(label + setting[2], 0)]
        elif heading := _HEADING.fullmatch(line):
            cells = [Title(_plain(heading[2].rstrip("# ")), len(heading[1]))]
        elif not re.fullmatch(r"[-=*_|:+ \t]*|```.*|<!--.*-->", line):
            # In a table with no bars at its edges, a bar at the start follows a blank cell.
            inner = re.sub(r"\A\||(?<!\\)\|\Z", "", line) if first_row.startswith("|") else line
            cells = [_plain(cell) for cell in _BAR.split(inner)]
        if any(cells):
            limits.check_row(number, cells)
            yield number, cells


def _plain(text: str) -> str:
    text = _EMPHASIS.sub(lambda match: match[2] or match[4], _LINK.sub(r"\1", text).strip())
    return _ESCAPED.sub(r"\1", re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text))
