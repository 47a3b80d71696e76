"""Cutting a sheet into its tables, which may stand side by side, or one under another below their titles.

Each keeps its cells where they were, so that messages give the rows and columns that a person sees.
"""

from collections import Counter
from itertools import groupby, pairwise
from typing import NamedTuple

from tournaments.imports.columns import RESULTS, heading_key, is_heading, word_keys
from tournaments.imports.files.sources import Row
from tournaments.imports.layouts.grids.headings import MOST_HEADING_ROWS, game_columns, is_about_games, own_column
from tournaments.imports.parsing.headings import WEAK, chosen_columns, kind_of
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.titles import sums_up, title_text
from tournaments.imports.parsing.values import clean, heading_place

_NAMES = {"player", "first_name", "last_name"}


class Block(NamedTuple):
    """One table, with its titles."""

    rows: list[Row]
    # The index of its first column, and the position of its first row of headings.
    left: int
    header: int

    def titles(self) -> list[str]:
        """The nearest to the table first."""
        return [title_text(cells) for _, cells in reversed(self.rows[: self.header])]


class _Header(NamedTuple):
    position: int
    # For each heading, the column that it is taken for, or "".
    columns: list[str]
    names_games: bool


def cut(reading: Reading, rows: list[Row]) -> list[Block]:
    return _Cutter(reading).cut(rows, 0)


class _Cutter:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._chosen = reading, chosen_columns(reading)

    def cut(self, rows: list[Row], left: int) -> list[Block]:
        headers = self._headers(rows)
        if not headers:
            return [Block(rows, left, 0)]
        if len(edges := self._side_by_side(rows, headers)) > 2:
            return [
                block
                for start, end in pairwise(edges)
                for block in self.cut(_slice(rows, start, end), max(start, left))
            ]
        if len(starts := self._stacked(rows, headers)) > 2:
            return [block for start, end in pairwise(starts) for block in self.cut(rows[start:end], left)]
        return [Block(rows, left, headers[0].position)]

    def _headers(self, rows: list[Row]) -> list[_Header]:
        """The first row of each table's headings."""
        found: list[_Header] = []
        for position, (_, cells) in enumerate(rows):
            # Nearly every row of data has a number, and no word that is a heading.
            if any(map(str.isdigit, cells)) and not any(map(is_heading, cells)):
                continue
            if (header := self._header(position, cells)) and not (found and _continues(found[-1], header, rows)):
                found.append(header)
        return found

    def _header(self, position: int, cells: list[str]) -> _Header | None:
        texts = [text for text in map(clean, cells) if text]
        if len(texts) < 2 or texts[0].endswith(":"):
            return None
        known = [text for text in texts if self._is_known(text)]
        columns = [self._chosen.get(heading_key(cell)) or RESULTS.claim(cell)[0] for cell in cells]
        is_keyed = any(column in _NAMES and weakness < WEAK for column, weakness in map(RESULTS.claim, known))
        # Bare numbers are headings only where they count games, from 1. Otherwise Name or First is somebody.
        figures = [text for text in texts if kind_of(text) == "figure" and not heading_place(text)]
        if figures and (len(figures) < 2 or figures != [str(count) for count in range(1, len(figures) + 1)]):
            return None
        if games := game_columns(cells):
            is_keyed = is_keyed and not _NAMES.isdisjoint(columns[: games[0]])
            # With one game, it could as well be a row of data or a title.
            is_led = not clean(cells[0]) or self._is_known(texts[0])
            unknown = len(texts) - len(games) - len(known)
            is_header = is_keyed or (len(games) > 1 and (not unknown or (is_led and 2 * unknown < len(games))))
            return _Header(position, columns, True) if is_header else None
        is_worded = all(kind_of(text) == "text" for text in texts)
        is_sure = len(known) > 1 and (is_keyed or (is_worded and 2 * len(known) > len(texts)))
        is_sure = is_sure and not any(map(heading_place, texts[:1]))
        # As in Date, Ann, Bob, and in Date, 1st, 2nd.
        is_dated = RESULTS.claim(texts[0])[0] == "date" and RESULTS.claim(texts[0])[1] < WEAK and len(texts) > 2
        is_dated = is_dated and all(kind_of(text) == "text" or heading_place(text) for text in texts)
        return _Header(position, columns, False) if is_sure or is_dated else None

    def _is_known(self, text: str) -> bool:
        key = heading_key(text)
        return is_heading(text) or key in word_keys("games_count") or (key in self._chosen and kind_of(text) == "text")

    def _side_by_side(self, rows: list[Row], headers: list[_Header]) -> list[int]:
        """The indexes at which tables start, and the end of the last."""
        first, width = headers[0], max(len(cells) for _, cells in rows)
        names = [cell for cell in rows[first.position][1] if clean(cell)]
        if len(set(names)) == width:
            return []
        used = {at for _, cells in rows[first.position :] for at, cell in enumerate(cells) if cell.strip()}
        starts = [next(group) for is_used, group in groupby(range(width), used.__contains__) if is_used]
        edges, before = [0], set[str]()
        for start, end in pairwise([*starts, width]) if len(starts) > 1 else ():
            own = _slice(rows, start, end)
            columns = {column for header in self._headers(own)[:1] for column in _all_columns(header, own)}
            if _are_apart(before, columns, first.names_games):
                edges.append(start)
                before = set()
            before |= columns
        return [*edges, width] if len(edges) > 1 else _repeats(rows[first.position][1], first.columns, width)

    def _stacked(self, rows: list[Row], headers: list[_Header]) -> list[int]:
        """The positions at which tables start, with their titles, and the end of the last."""
        starts = [0]
        for above, header in pairwise(headers):
            start = self._first_title(rows, above, header, is_titled=headers[0].position > 0)
            titles = [title_text(cells) for _, cells in rows[start : header.position]]
            if any(map(sums_up, titles)) or not _goes_on(rows, above, header, bool(titles)):
                starts.append(start)
        return [*starts, len(rows)]

    def _first_title(self, rows: list[Row], above: _Header, header: _Header, is_titled: bool) -> int:
        """Going up from a header, where its titles start. A name alone may be the last player of the table above."""
        start = header.position
        while start - 1 > above.position:
            number, cells = rows[start - 1]
            text, filled = title_text(cells), [at for at, cell in enumerate(cells) if clean(cell)]
            is_title, after_gap = self._reading.is_title(text), number > rows[start - 2][0] + 1
            is_labelled = text.partition(" ")[0].endswith(":")
            is_beside = len(filled) > 1 and all(later > at + 1 for at, later in pairwise(filled))
            is_beside = (
                is_beside
                and all(kind_of(cells[at]) != "figure" for at in filled)
                and header.columns.count("player") > 1
            )
            if not (
                len(filled) == 1 or is_beside or (is_labelled and (is_title or after_gap or start < header.position))
            ):
                break
            if not is_title and (kind_of(text) == "figure" or (is_about_games(text) and not sums_up(text))):
                break
            in_names = len(filled) == 1 and not _NAMES.isdisjoint(above.columns[filled[0] : filled[0] + 1])
            is_set_off = after_gap or sums_up(text) or (is_titled and start == header.position)
            if in_names and not is_title and (self._reading.is_player(text) or not is_set_off):
                break
            start -= 1
            if after_gap and start < header.position - 1 and not self._reading.is_title(title_text(rows[start - 1][1])):
                break
        return start


def _slice(rows: list[Row], start: int, end: int) -> list[Row]:
    return [(number, [""] * start + cells[start:end]) for number, cells in rows if any(map(clean, cells[start:end]))]


def _continues(above: _Header, header: _Header, rows: list[Row]) -> bool:
    """Whether a row of headings is only a lower row of a grid's."""
    distance = header.position - above.position
    if not above.names_games or distance >= MOST_HEADING_ROWS:
        return False
    is_repeated = max(Counter(filter(None, header.columns)).values(), default=0) > 1
    return distance == 1 or (is_repeated and not header.names_games and above.columns != header.columns)


def _all_columns(header: _Header, rows: list[Row]) -> set[str]:
    below = rows[header.position + 1 : header.position + 2] if header.names_games else []
    return {*header.columns, *(own_column(cell) for _, cells in below for cell in cells)} - {""}


def _are_apart(left: set[str], right: set[str], under_games: bool) -> bool:
    """Whether a blank column parts two tables. It may only be a margin in one, or lie between a grid's games."""
    if under_games:
        return left == right and "player" in left and len(left) > 1
    return not (left & right).isdisjoint({*_NAMES, "place"}) or ("points" in left & right and len(right) > 1)


def _repeats(cells: list[str], columns: list[str], width: int) -> list[int]:
    """With no blank column between them, tables show by the same headings coming round again."""
    keys = list(map(heading_key, cells))
    filled = [at for at, key in enumerate(keys) if key]
    times, length = columns.count("player"), filled[-1] + 1 - filled[0] if filled else 0
    if times < 2 or length % times or length == times:
        return []
    starts = range(filled[0], filled[-1] + 1, length // times)
    return [0, *starts[1:], width] if len({tuple(keys[at : at + starts.step]) for at in starts}) == 1 else []


def _goes_on(rows: list[Row], above: _Header, header: _Header, is_titled: bool) -> bool:
    """Whether a header only continues the table above, as after a page break. The rows then go on as they were."""
    own, before = set(header.columns) - {""}, set(above.columns) - {""}
    if header.names_games or above.names_games or own.isdisjoint(RESULTS.keys) or before.isdisjoint(RESULTS.keys):
        return False
    following = rows[header.position + 1][1] if header.position + 1 < len(rows) else []
    blank = [column for column, cell in zip(header.columns, following, strict=False) if not clean(cell)]
    if "date" in blank or "venue" in blank:
        return True
    if is_titled:
        return False
    headings = [{heading_key(cell) for cell in rows[each.position][1]} - {""} for each in (above, header)]
    return headings[0] == headings[1] or ("date" in own & before)
