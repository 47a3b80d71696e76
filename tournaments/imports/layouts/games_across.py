"""Players down, games across, with places or points in the cells."""

import datetime
import re
from collections import Counter
from decimal import Decimal

from tournaments.imports.columns import ACROSS, RESULTS, heading_key, letters
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.parsing.dates import Written, as_date, split_dates
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import Table, Values, find_header
from tournaments.imports.parsing.values import DISQUALIFIED, BadValue, clean, is_nothing, quoted, read_flag, read_name
from tournaments.results.drafts import FinishDraft

TITLE = "Players down, games across"
_ROUND_WORD = r"(?:round|rnd|rd|r|week|wk|w|game|g|night|event) ?[.#]? ?"
_ROUND = re.compile(rf"(?:{_ROUND_WORD})?(\d{{1,3}})(?: (?:points|pts|\([^()\d]*\)))?\Z")
_ROUND_THEN = re.compile(rf"{_ROUND_WORD}\d{{1,3}}[:,]? [-–( ]*(.+?)\)?\Z")
_SPELT = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(number) for number, word in enumerate(_SPELT.split(), 1)}
_ABSENT = re.compile(r"(dnp|dns|abs|absent|x|0+([.,]0+)?( ?(points?|pts?))?)\Z", re.IGNORECASE)
_ABOUT_THE_GAME = re.compile(r"(attendance|buy[ -]?ins?|rebuys|prizes?|payouts?):?\Z", re.IGNORECASE)
_SAYS_POINTS = re.compile(r"\b(points?|pts?)\b|\d(points?|pts?)\b", re.IGNORECASE)
_SAYS_PLACE = re.compile(r"\d(st|nd|rd|th)\b", re.IGNORECASE)


def fits(reading: Reading) -> bool:
    return _header(reading) is not None


def _round(heading: str) -> int | None:
    first, *rest = heading.casefold().split() or [""]
    match = _ROUND.match(" ".join([first, *(_NUMBERS.get(word, word) for word in rest)]))
    return int(match[1]) if match else None


def heading_date(heading: str) -> Written | None:
    """A date alone, or beside a round's name or the word for points, as in `Week 1 (11/20)`."""
    text = clean(heading).casefold()
    if whole := as_date(match[1] if (match := _ROUND_THEN.match(text)) else text):
        return whole
    dates, rest = split_dates(text)
    return dates[0] if len(dates) == 1 and (_ROUND.match(rest) or _SAYS_POINTS.fullmatch(rest)) else None


def _is_game(heading: str) -> bool:
    text = clean(heading)
    return _round(text) is not None or bool(heading_date(text) or re.fullmatch(r"4\d{4}", text))


def _header(reading: Reading) -> int | None:
    head = reading.sheet.head
    named = find_header(reading, RESULTS)
    claims = [RESULTS.claim(cell) for cell in head[named][1]] if named is not None else []
    columns = {column for column, _ in claims}
    repeated = sum(column == "place" for column, _ in claims) > 1
    if named and repeated and "date" not in columns and sum(map(bool, map(heading_date, head[named - 1][1]))) > 1:
        # The games' dates, over a row of subheadings.
        return named - 1
    if named is not None and not columns.isdisjoint(RESULTS.keys):
        games = [index for index, heading in enumerate(head[named][1]) if _is_game(heading)]
        filled = any(clean(cells[at]) for _, cells in head[named + 1 :] for at in games if at < len(cells))
        # Beside one game, a Rank column is the season's but a Place column is the game's.
        totalled = any(heading_key(cell) in ("total", "totals") for cell in head[named][1])
        placed = not totalled and any(column == "place" and weakness < 2 for column, weakness in claims)
        return named if "date" not in columns and (len(games) > 1 or (filled and not placed)) else None
    for position, (_, cells) in enumerate(head[: None if named is None else named + 1]):
        worded = [cell for cell in cells if _is_game(cell) and not cell.strip().isdigit()]
        if len(worded) > 1 or (worded and any(heading_key(cell) in ACROSS.claims for cell in cells)):
            return position
    return None


def read(reading: Reading, players: PlayerDirectory) -> list[SheetGame]:
    position = _header(reading) or 0
    across = [index for index, heading in enumerate(reading.sheet.head[position][1]) if _is_game(heading)]
    table = Table(reading, ACROSS, position, quiet=across)
    across = [index for index in across if reading.given_columns.get(heading_key(table.label(index))) != ""]
    _take_dates_beside(table, across)
    across, subheading = _take_subheadings(table, across)
    if table.index.keys().isdisjoint(ACROSS.keys):
        _find_names(table, across)
    if not table.require(*ACROSS.keys):
        return []
    fill_down = FillDown(table)
    rows = [
        (row, values, {index: text for index in across if _played(text := clean(table.cells[index]))})
        for row, values in table.records({"venue": read_name, "guest": read_flag, "total": str})
    ]
    for row, values, cells in rows[::-1]:
        if _ABOUT_THE_GAME.match(values.get("player") or ""):
            reading.warn(f"{quoted(values['player'])} was taken for totals and left out", row)
            rows.remove((row, values, cells))
    if len(rows) > 1 and rows[-1][1].keys().isdisjoint(ACROSS.keys):
        reading.warn("the last row names no player, and was taken for totals", rows.pop()[0])
    events = _events(table, [index for index in across if any(index in cells for *_, cells in rows)], across)
    holds = subheading or reading.source.answers.cells or _what_cells_hold(table, rows)
    if not holds:
        reading.problem("the cells could be places or points", table.header_row, ask="cells")
        return []
    reading.layout = f"{TITLE}, with {holds}"
    games: dict[tuple[int, int], SheetGame] = {}
    for row, values, cells in rows:
        name = values.get("player") or ""
        venue, mention = fill_down.place(values, row), players.mention_in(values, reading, row) if cells else None
        for index, text in cells.items():
            with reading.noting_problems(row, table.label(index), name):
                finish = _finish(table, mention or 0, text, holds)._replace(guest=bool(values.get("guest")))
                if venue and mention is not None and index in events:
                    date, label = events[index]
                    games.setdefault((index, venue), SheetGame(reading, date, venue, label)).add(row, finish)
        if holds == "points" and cells:
            _check_total(table, row, values, cells)
    if not any(cells for *_, cells in rows):
        reading.warn("nobody has played in any of the games")
    return list(games.values())


def _take_dates_beside(table: Table, across: list[int]) -> None:
    """Under or over Week 1, Week 2 there may be a second row of headings, with their dates."""
    for number, cells in (*table.below[:1], *table.reading.titles[-1:]):
        dates = {index: cells[index] for index in across if index < len(cells) and clean(cells[index])}
        if len(dates) > (number < table.header_row) and all(as_date(clean(text)) for text in dates.values()):
            table.headings = [dates.get(index, heading) for index, heading in enumerate(table.headings)]
            if number > table.header_row:
                table.header_row, table.below = number, table.below[1:]
            return


def _take_subheadings(table: Table, across: list[int]) -> tuple[list[int], str]:
    """Each game may have columns of its own, such as Place and Points. Returns those to read, and what they hold."""
    number, cells = table.below[0] if table.below else (0, [])
    under = [RESULTS.claim(cell)[0] for cell in cells]
    headings = [*table.headings, *[""] * (len(cells) - len(table.headings))]
    ends = [index for index, heading in enumerate(headings) if clean(heading)] + [len(headings)]
    groups = [range(start, min(end for end in ends if end > start)) for start in across]
    for column, holds in (("place", "places"), ("points", "points")):
        found = [next((index for index in group if under[index : index + 1] == [column]), -1) for group in groups]
        if found and -1 not in found:
            for start, index in zip(across, found, strict=True):
                headings[index] = headings[start]
            table.headings, table.header_row, table.below = headings, number, table.below[1:]
            table.grid_columns = {*table.grid_columns, *found}
            table.choose({})
            return found, holds
    return across, ""


def _played(text: str) -> bool:
    return bool(text) and not is_nothing(text) and not _ABSENT.match(text)


def _find_names(table: Table, across: list[int]) -> None:
    """The names often have no heading."""
    unheaded = [i for i in range(len(table.headings)) if i not in across and i not in table.index.values()]
    worded = [i for i in unheaded if 2 * sum(text[0].isalpha() for text in table.sample(i)) > len(table.sample(i))]
    if len(worded) == 1:
        table.choose({table.label(worded[0]): "player"})


def _finish(table: Table, mention: int, text: str, holds: str) -> FinishDraft:
    if holds == "points" and text.casefold() != "dq":
        return FinishDraft(mention, points=table.numbers.figure(text))
    place = table.numbers.place(text)
    return FinishDraft(mention, disqualified=True) if place == DISQUALIFIED else FinishDraft(mention, place)


def _adds_up(table: Table, total: str | None, cells: dict[int, str]) -> bool | None:
    """None where there is no telling."""
    try:
        figures = [table.numbers.figure(text) or Decimal(0) for text in cells.values()]
        return abs(sum(figures, Decimal(0)) - (table.numbers.figure(total) or 0)) < Decimal("0.05") if total else None
    except BadValue:
        return None


def _check_total(table: Table, row: int, values: Values, cells: dict[int, str]) -> None:
    adds_up, name = _adds_up(table, values.get("total"), cells), values.get("player") or ""
    bracketed = next((index for index, text in cells.items() if text[0] == "("), None)
    if bracketed is not None and not adds_up:
        message = f"{quoted(cells[bracketed])} could be a dropped score or one below zero; write it without brackets"
        table.reading.problem(message, row, table.label(bracketed), name)
    elif adds_up is False:
        table.reading.warn(f"the games don't add up to the total of {values['total']}", row, player=name)


def _what_cells_hold(table: Table, rows: list[tuple[int, dict[str, str], dict[int, str]]]) -> str:
    texts = [text for *_, cells in rows for text in cells.values()] + [
        table.label(index) for index in table.grid_columns
    ]
    if any(map(_SAYS_POINTS.search, texts)):
        return "points"
    if any(_SAYS_PLACE.search(text) for *_, cells in rows for text in cells.values()):
        return "places"
    sums = Counter(_adds_up(table, values.get("total"), cells) for _, values, cells in rows if cells)
    # A few mistyped totals get a warning each.
    return "points" if sums[True] > sums[False] else ""


def _events(table: Table, played: list[int], across: list[int]) -> dict[int, tuple[datetime.date, str]]:
    """The date and label of each column in which someone played."""
    reading = table.reading
    rounds = {index: number for index in across if (number := _round(table.label(index))) is not None}
    events: dict[int, tuple[datetime.date, str]] = {}
    held: Counter[datetime.date] = Counter()
    for index in across:
        heading = table.label(index)
        try:
            if index in rounds:
                if index not in played or reading.default_date is None:
                    continue
                date = reading.default_date + datetime.timedelta(weeks=rounds[index] - min(rounds.values()))
            else:
                written = heading_date(heading)
                date = reading.dates.settle(written, reading.years) if written else table.date(heading)
        except BadValue as error:
            reading.problem(str(error), table.header_row, letters(index), ask=error.ask)
            continue
        except OverflowError:
            reading.problem("the round's date is out of range", table.header_row, letters(index))
            continue
        held[date] += 1
        events[index] = date, str(held[date])
    guessed = [events[index][0] for index in rounds if index in events]
    if len(guessed) > 1 and not reading.source.answers.date:
        reading.warn(
            f"the rounds are taken to be a week apart, from {min(guessed)} to {max(guessed)}", ask="first_date"
        )
    return events
