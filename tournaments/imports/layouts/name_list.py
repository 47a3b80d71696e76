"""A bare list of names in finishing order, as pasted from a group chat."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from league.core.names import fold
from tournaments.imports.columns import RESULTS, heading_key, is_heading, word_keys
from tournaments.imports.files.sources import NO_HEADINGS, Row
from tournaments.imports.layouts import finishes
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.parsing.headings import WEAK, kind_of
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.row_labels import looks_like_note
from tournaments.imports.parsing.table import Table
from tournaments.imports.parsing.titles import name_in
from tournaments.imports.parsing.values import clean, is_money, is_name, quoted

TITLE = "A list of names in finishing order"
# What a chat program puts before a copied message: when it was sent, and by whom.
_SENDER = re.compile(r"\[?[\d/.:, -]*\d:\d\d[\d/.:, ]*(?:[ap]\.?m\.?)?[\d/., ]*(?:\]| -) ?[^:]{1,40}: ?", re.I)
_PLACE = r"[t=#]?\d{1,3}(?:st|nd|rd|th|er|e|°|º)?=?(?: place)?|winner|runner[ -]up|first|second|third"
_NUMBERED = re.compile(rf"(?:(?P<medal>[🥇🥈🥉]) ?)?(?:(?P<place>{_PLACE})(?: ?[-–—.):,] ?| )+)?(?P<rest>.*)", re.I)
_PRIZE = re.compile(r"(.+?)[ ,(–—:-]+([$€£] ?[\d.,]+|[\d.,]+ ?[$€£])\)?\Z")
_DECORATION = re.compile("[\u2190-\u2bff\ufe0f\u200d\u20e3\U0001f000-\U0001f946\U0001f94a-\U0001faff•]|\\A[-*] |\\*")
_STARTS_LIST = re.compile(r"\Z|\D*1(?!\d)|🥇|winner|first", re.IGNORECASE)
_FIELD = re.compile(r"\b(players|entries|runners)\b", re.IGNORECASE)
_TIE = re.compile(r" ?[&/;] ?| and ")


class _Line(NamedTuple):
    row: int
    text: str
    place: str
    # Empty for a line that is not in the list, such as a title.
    names: list[str]
    prize: str


def fits(reading: Reading) -> bool:
    answers, head = reading.source.answers, reading.sheet.head
    if answers.columns or answers.heading_row > 0 or any(_is_header(cells) for _, cells in head):
        return False
    if any(
        kind_of(cell) == "figure" and not is_money(cell)
        for _, cells in head
        for cell in cells[1:]
        if is_name(clean(cells[0]))
    ):
        return False
    lines = _lines(reading, head)
    listed = [line for line in lines if line.names]
    # A few lines may be titles and greetings, but prose with two short lines in it is no list.
    return len(listed) > 1 and len(lines) - len(listed) < len(listed) + (4 if listed[0].place else 0)


def _is_header(cells: list[str]) -> bool:
    """Among names, Nick is one more. `Name` is a heading, and `Players:` is a title."""
    headings = [cell for cell in cells if is_heading(cell) and heading_key(cell) != "nick" and ":" not in cell]
    if any(map(str.isdigit, "".join(cells))):
        return any(column in RESULTS.keys and weakness < WEAK for column, weakness in map(RESULTS.claim, headings))
    return len(headings) > 1 or any(RESULTS.claim(cell)[0] in (*RESULTS.keys, "players") for cell in headings)


def _lines(reading: Reading, rows: list[Row]) -> list[_Line]:
    texts = [(row, _message(cells)) for row, cells in rows]
    lines = [_line(reading, row, part) for row, text in texts if text for part in _parts(text, len(texts))]
    for at, (line, below) in enumerate(pairwise(lines)):
        # "3 March" is a date above a list, but "3 Jan" is a player within one.
        if line.place and reading.title_dates(line.text) and below.names and _STARTS_LIST.match(below.place):
            is_counted_down = at > 0 and lines[at - 1].place and lines[at - 1].names and line.place.startswith("2")
            lines[at] = line if is_counted_down else line._replace(place="", names=[])
    if sum(bool(line.place and line.names) for line in lines) > 1:
        return [line if line.place else line._replace(names=[]) for line in lines]
    return lines


def _message(cells: list[str]) -> str:
    """A line as it was typed, though its commas were taken for separators."""
    text = ", ".join(filter(None, map(clean, cells)))
    return clean(_DECORATION.sub(" ", text[sender.end() :] if (sender := _SENDER.match(text)) else text))


def _parts(text: str, lines: int) -> list[str]:
    """A whole list may be on one line."""
    parts = text.split(", ")
    is_numbered = all((match := _NUMBERED.match(part)) and match["place"] and match["rest"] for part in parts)
    return parts if is_numbered or (lines <= 2 and len(parts) > 2 and all(map(is_name, parts))) else [text]


def _line(reading: Reading, row: int, text: str) -> _Line:
    match = _NUMBERED.match(text)
    place, rest = (match["place"] or match["medal"] or "", match["rest"]) if match else ("", text)
    paid = _PRIZE.match(rest := rest.rstrip("! "))
    rest, prize = (paid[1], paid[2]) if paid and is_money(paid[2]) else (rest, "")
    names = _TIE.split(rest) if place else [rest]
    is_listed = all(is_name(name) and not re.search(r"\d\d|\b\d|,", name) for name in names)
    # `24 players` and `Tuesday results` are titles.
    is_title = bool(_FIELD.match(rest)) or looks_like_note(rest)
    if is_listed and not place:
        is_title |= reading.is_title(text) or not name_in(rest) or heading_key(rest.split()[-1]) in word_keys("filler")
    is_listed = (is_listed and not is_title) or all(map(reading.is_player, names))
    return _Line(row, text, place.replace("runner up", "runner-up"), names if is_listed else [], prize)


def read(reading: Reading, players: PlayerDirectory) -> list[SheetGame]:
    """The lines become the rows of a plain sheet, so that titles, dates and ties are read as they are there."""
    lines = _lines(reading, list(reading.sheet.rows()))
    listed = [at for at, line in enumerate(lines) if line.names]
    is_numbered = bool(lines[listed[0]].place)
    rows: list[Row] = [(line.row, [line.text]) for line in lines[: listed[0]]]
    header = len(rows)
    rows.append((lines[listed[0]].row - 1, ["place", "player", "prize", "game"]))
    labels, order, notes = _labels(reading, lines, listed), 0, list[Row]()
    for at, line in enumerate(lines[listed[0] :], listed[0]):
        order += 1
        if line.names:
            rows += [
                (line.row, [line.place or str(order), name, line.prize, labels.get(at, "")]) for name in line.names
            ]
        elif reading.is_title(line.text):
            rows.append((line.row, ["", line.text]))
            order = 0
        elif (line.place and not _FIELD.search(line.text)) or (at < listed[-1] and not is_numbered):
            reading.problem(f"{quoted(line.text)} is not just a name; leave only the place and the name", line.row)
        elif at + 1 not in labels:
            reading.warn(f"{quoted(line.text)} was taken for a note and left out", line.row)
            notes.append((line.row, [line.text]))
    if not is_numbered:
        _check_order(reading, lines[listed[0] : listed[-1] + 1])
    plain = replace(reading, sheet=replace(reading.sheet, rows=rows.__iter__))
    table = Table(plain, RESULTS, header)
    table.other_rows += notes
    games = finishes.read_table(table, players)
    reading.heading_row, reading.borrowed_date, reading.venue_from_tab = (
        NO_HEADINGS,
        plain.borrowed_date,
        plain.venue_from_tab,
    )
    return games


def _labels(reading: Reading, lines: list[_Line], listed: list[int]) -> dict[int, str]:
    """Where several lists each start under a name, such as Omaha: that name, by the position of the first line."""
    starts = [at for at in listed if at and not lines[at - 1].names and lines[at].place == lines[listed[0]].place != ""]
    names = {at: name_in(lines[at - 1].text) for at in starts if not reading.is_title(lines[at - 1].text)}
    return names if any(at != listed[0] for at in names) else {}


def _check_order(reading: Reading, lines: list[_Line]) -> None:
    names = [name for line in lines for name in line.names]
    keys = list(map(fold, names))
    steps = [(later.row - line.row, later.row) for line, later in pairwise(lines) if line.names and later.names]
    if reading.source.answers.as_written:
        return
    if len(keys) > 6 and keys == sorted(keys):
        reading.problem("the names are in alphabetical order, so this may not be a result", ask="as_written")
    elif len({step for step, _ in steps}) > 1:
        message = "another game may start after this blank line; if so, give it a title such as “Game 2”"
        reading.problem(message, max(steps)[1], ask="as_written")
    else:
        reading.warn(f"the names are taken to be in finishing order, with {quoted(names[0])} the winner")
