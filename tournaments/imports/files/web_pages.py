"""The tables of a saved web page, as rows. A line break in a row's only cell starts a new row."""

from html.parser import HTMLParser

from tournaments.imports.files import limits
from tournaments.imports.files.encodings import Encoding
from tournaments.imports.files.limits import MEGABYTE, Unreadable
from tournaments.imports.files.sources import Row, Sheet

LARGEST_PAGE = 20 * MEGABYTE
_ENDS_ROW = {"tr", "table", "caption", "title"}
_ENDS_LINE = {"br", "p", "div", "li", "h1", "h2", "h3", "h4"}


def html_sheet(data: bytes, encoding: Encoding) -> Sheet:
    if len(data) > LARGEST_PAGE:
        raise Unreadable(f"the page is larger than the limit of {LARGEST_PAGE // MEGABYTE} MB for HTML")
    parser = _Tables()
    try:
        parser.feed(encoding.open(data).read())
        parser.close()
    except AssertionError:
        raise Unreadable("the page's HTML is damaged") from None
    parser.end_row()
    return Sheet(parser.rows.__iter__)


class _Tables(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.cells: list[list[str]] = []
        self.in_cell = self.in_code = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.in_code = tag in ("script", "style")
        if tag in ("td", "th"):
            self.cells.append([])
            self.in_cell = True
            limits.check_shape(0, len(self.cells))
        else:
            self.handle_break(tag)

    def handle_endtag(self, tag: str) -> None:
        self.in_code = False
        self.handle_break(tag)

    def handle_break(self, tag: str) -> None:
        if tag in _ENDS_ROW or (tag in _ENDS_LINE and not self.in_cell):
            self.end_row()
        elif tag in _ENDS_LINE:
            self.cells[-1].append("\n")

    def handle_data(self, data: str) -> None:
        if not self.in_code and (self.cells or data.strip()):
            self.cells = self.cells or [[]]
            self.cells[-1].append(data.replace("\n", " "))

    def end_row(self) -> None:
        texts = ["".join(parts) for parts in self.cells]
        self.cells, self.in_cell = [], False
        for row in [[line] for line in texts[0].split("\n")] if len(texts) == 1 else [texts]:
            cells = [" ".join(text.split()) for text in row]
            if any(cells):
                limits.check_row(len(self.rows) + 1, cells)
                self.rows.append((len(self.rows) + 1, cells))
