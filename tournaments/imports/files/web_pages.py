"""The tables of a saved web page, with the titles above them. A line break in a row's only cell starts a new row."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tournaments.imports.files import limits
from tournaments.imports.files.encodings import Encoding
from tournaments.imports.files.limits import MEGABYTE, Unreadable
from tournaments.imports.files.other_files import RETYPE
from tournaments.imports.files.sources import Row, Sheet, Title

LARGEST_PAGE = 20 * MEGABYTE
# The parser's time grows with the square of the depth.
_DEEPEST = 2000
_BLOCK = re.compile(r"<(/?)(?:div|section|article|ul|ol|dl|blockquote|center)\b", re.IGNORECASE)
_START = re.compile(
    r"\A\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--"
    r"|(html|head|body|meta|title|link|style|script|div|span|p|h[1-6]|section)\b)"
    r"|^[ \t]*<table\b",
    re.IGNORECASE | re.MULTILINE,
)
# Put into the page's text where a table, a row, a line, a title and a cell start. The last two are followed by figures.
_TABLE, _ROW, _LINE, _TITLE, _CELL = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4"
# Classes that show something on screens of some widths only.
_BY_WIDTH = re.compile(r"\b(d-(\w+-)?none|hid(e|den)|visible|show|sr-only|mobile|desktop|short|long|full|abbr)\b")


def is_web_page(start: str) -> bool:
    return bool(_START.search(start))


def html_sheet(data: bytes, encoding: Encoding) -> Sheet:
    if len(data) > LARGEST_PAGE:
        limit = LARGEST_PAGE // MEGABYTE
        raise Unreadable(f"the page is larger than the limit of {limit} MB for HTML; save its tables as CSV")
    rows: list[Row] = []
    for table in _marked_text(encoding.open(data).read()).split(_TABLE):
        for cells in _table_rows(table):
            if any(cells):
                limits.check_row(len(rows) + 1, cells)
                rows.append((len(rows) + 1, cells))
    return Sheet(rows.__iter__)


def _marked_text(source: str) -> str:
    depth = 0
    for closes in _BLOCK.findall(source):
        if (depth := max(depth - 1, 0) if closes else depth + 1) > _DEEPEST:
            raise Unreadable("the page's HTML is damaged; copy its tables into a spreadsheet and import that")
    page = LexborHTMLParser(
        re.sub(r"[\ufdd0-\ufdd4]|&#(x0*fdd[0-4]|0*649(7[6-9]|80));?", " ", source, flags=re.IGNORECASE)
    )
    page.strip_tags(["script", "style", "nav", "select", "svg"])
    if not page.css_first("td, th"):
        raise Unreadable(f"the file is a web page with no HTML table in it, though it may look like one; {RETYPE}")
    for cell in page.css("td, th"):
        _keep_one_label(cell)
        cell.insert_before(f"{_CELL}{_extent(cell, 'colspan')} {_extent(cell, 'rowspan')} ")
    breaks = {"table": _TABLE, "tr, caption, title": _ROW, "br, p, div, li, h1, h2, h3, h4, h5, h6": _LINE}
    for selector, mark in breaks.items():
        for node in page.css(selector):
            node.insert_before(mark)
            node.insert_after(mark)
    for title in page.css("h1, h2, h3, h4, h5, h6, caption"):
        title.insert_before(_TITLE + str(title.tag).replace("caption", "h6")[1])
    return page.text()


def _extent(cell: LexborNode, attribute: str) -> int:
    given = re.match(r"[0-9]{1,3}", cell.attrs.get(attribute) or "")
    return max(int(given[0]), 1) if given else 1


def _keep_one_label(cell: LexborNode) -> None:
    """A cell may hold a long label for wide screens and a short one for phones, or a hidden figure to sort by."""
    parts = [part for part in cell.iter() if part.tag != "table" and part.text(strip=True)]
    hidden = [part for part in parts if "display:none" in (part.attrs.get("style") or "").replace(" ", "")]
    own_text = cell.text(deep=False, strip=True)
    if not hidden and len(parts) > 1 and not own_text:
        longest, *others = sorted(parts, key=lambda part: -len(part.text(strip=True)))
        by_width = [bool(_BY_WIDTH.search(part.attrs.get("class") or "")) for part in parts]
        shortened = all(_is_short_for(part.text(strip=True), longest.text(strip=True)) for part in others)
        hidden = others if all(by_width) or (cell.tag == "th" and (any(by_width) or shortened)) else []
    for part in hidden if own_text or len(hidden) < len(parts) else ():
        part.remove()


def _is_short_for(short: str, long: str) -> bool:
    letters = iter(long.casefold())
    return short[0].casefold() == long[0].casefold() and all(
        letter in letters for letter in short.casefold().strip(".")
    )


def _table_rows(table: str) -> Iterator[list[str]]:
    # By column, a cell that reaches down into later rows, and how many.
    reaching: dict[int, tuple[str, int]] = {}
    for row in table.split(_ROW):
        before, *written = row.split(_CELL)
        yield from _lines(before)
        if len(written) == 1 and not reaching:
            yield from _lines(written[0].split(" ", 2)[2])
        elif written:
            yield _spread(written, reaching)


def _lines(text: str) -> Iterator[list[str]]:
    for line in text.split(_LINE):
        yield [Title(_plain(line), int(line[1])) if re.match(f"{_TITLE}[1-6]", line) else _plain(line)]


def _spread(written: list[str], reaching: dict[int, tuple[str, int]]) -> list[str]:
    """As in a workbook, a cell that is merged downward holds for each row, and one merged sideways is said once."""
    cells = {column: text for column, (text, _) in reaching.items()}
    for column, (text, rows) in list(reaching.items()):
        reaching[column] = text, rows - 1
        if rows == 1:
            del reaching[column]
    column = 0
    for cell in written:
        across, down, text = cell.split(" ", 2)
        while column in cells:
            column += 1
        limits.check_shape(0, column + 1)
        cells[column] = _plain(text)
        if down != "1":
            reaching[column] = cells[column], int(down) - 1
        column += int(across)
    return [cells.get(column, "") for column in range(max(cells) + 1)]


def _plain(text: str) -> str:
    return " ".join(re.sub(f"{_TITLE}.?|{_LINE}", " ", text).split())
