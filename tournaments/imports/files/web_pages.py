"""The tables of a saved web page, as rows. A line break in a row's only cell starts a new row."""

from selectolax.lexbor import LexborHTMLParser

from tournaments.imports.files import limits
from tournaments.imports.files.encodings import Encoding
from tournaments.imports.files.limits import MEGABYTE, Unreadable
from tournaments.imports.files.sources import Row, Sheet

LARGEST_PAGE = 20 * MEGABYTE
# Put into the page's text where a row, a line and a cell start.
_ROW, _LINE, _CELL = "\x1d", "\x1e", "\x1f"


def html_sheet(data: bytes, encoding: Encoding) -> Sheet:
    if len(data) > LARGEST_PAGE:
        raise Unreadable(f"the page is larger than the limit of {LARGEST_PAGE // MEGABYTE} MB for HTML")
    page = LexborHTMLParser(encoding.open(data).read())
    page.strip_tags(["script", "style"])
    for selector, mark in (("tr, table, caption, title", _ROW), ("br, p, div, li, h1, h2, h3, h4", _LINE)):
        for node in page.css(selector):
            node.insert_before(mark)
            node.insert_after(mark)
    for node in page.css("td, th"):
        node.insert_before(_CELL)
    rows: list[Row] = []
    for text in page.text().split(_ROW):
        before, *texts = text.split(_CELL)
        lines = (before + "".join(texts) * (len(texts) == 1)).split(_LINE)
        for row in [*([line] for line in lines), texts * (len(texts) > 1)]:
            if any(cells := [" ".join(cell.split()) for cell in row]):
                limits.check_row(len(rows) + 1, cells)
                rows.append((len(rows) + 1, cells))
    return Sheet(rows.__iter__)
