"""The Tournament Director's event report, saved as a web page."""

import datetime
import re
from decimal import Decimal

from tournaments.imports.files.sources import Row
from tournaments.imports.layouts.bust_outs import Log
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.parsing.dates import split_dates
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.values import Numbers, clean, quoted, read_name

TITLE = "The Tournament Director's event report"
_STAMPED = re.compile(r"(?P<stamp>[^:]{0,30}\d:\d\d.{0,30}?): (?P<what>.*)")
_ACTION = re.compile(
    r"(?P<name>.+?) (?:(?P<buy_in>bought[- ]in)|(?P<rebuy>rebought|re-?entered)"
    r"|(?P<add_on>added[- ]on|(?:purchased|bought) an add-on)|(?P<bust>(?:was )?busted out)(?: by (?P<by>.+))?"
    r"|ranked (?P<place>\w+)(?:,? (?:and )?received (?P<prize>.+))?)\Z",
    re.IGNORECASE,
)
_TAKE_IN = {"Buy-ins:": "buy_in", "Rebuys:": "rebuy", "Add-ons:": "add_on"}
_START = "Tournament start time:"


def fits(reading: Reading) -> bool:
    return any(clean(cells[0]) in ("Action Summary", _START) for _, cells in reading.sheet.head)


def read(reading: Reading, players: PlayerDirectory) -> list[SheetGame]:
    rows = [(number, [clean(cell) for cell in cells]) for number, cells in reading.sheet.rows()]
    numbers = Numbers(lambda: ((0, cell) for _, cells in rows for cell in cells[1:]), reading.source.answers.decimal)
    prices, counts = _take_in(reading, rows, numbers)
    log = Log(reading)
    started = next(((number, cells[1]) for number, cells in rows if cells[0] == _START and any(cells[1:2])), None)
    for number, cells in rows:
        line = _STAMPED.match(cells[0])
        if not line:
            continue
        what = line["what"]
        log.ended |= what == "Tournament ended"
        if what == "Tournament started":
            started = started or (number, line["stamp"])
        elif action := _ACTION.match(what):
            with reading.noting_problems(number, player=action["name"][:100]):
                _follow(log, number, action, prices, numbers)
        elif not what.startswith(("Tournament ", "Total pot")):
            reading.warn(f"the action {quoted(what)} is not known, and was left out", number)
    seats = log.seats.values()
    found = {"buy_in": len(seats), "rebuy": sum(s.rebuys for s in seats), "add_on": sum(s.addons for s in seats)}
    for label, event in _TAKE_IN.items():
        if counts.get(event, found[event]) != found[event]:
            reading.warn(
                f"the take-in counts {counts[event]} {label[:-1].lower()}, but the actions show {found[event]}"
            )
    return log.game(_date(reading, started), reading.default_venue, reading.default_label, players)


def _take_in(reading: Reading, rows: list[Row], numbers: Numbers) -> tuple[dict[str, Decimal], dict[str, int]]:
    """The price and number of buy-ins, rebuys and add-ons. The report gives only their totals."""
    prices, counts = {}, {}
    for number, cells in rows:
        if cells[0] in _TAKE_IN and len(cells) > 2 and (count := re.fullmatch(r"\((\d{1,6})\)", cells[2])):
            event = _TAKE_IN[cells[0]]
            counts[event] = int(count[1])
            with reading.noting_problems(number):
                if counts[event]:
                    prices[event] = (numbers.money(cells[1]) or Decimal(0)) / counts[event]
    return prices, counts


def _follow(log: Log, row: int, action: re.Match[str], prices: dict[str, Decimal], numbers: Numbers) -> None:
    name = read_name(action["name"])
    if action["bust"]:
        log.bust(name, row, action["by"] or "")
    elif action["place"]:
        prize = action["prize"] or ""
        is_money = any(map(str.isdigit, prize))
        log.state(name, row, numbers.place(action["place"]), numbers.money(prize) if is_money else None)
    else:
        event = next(event for event in _TAKE_IN.values() if action[event])
        getattr(log, event)(name, row, prices.get(event))


def _date(reading: Reading, started: tuple[int, str] | None) -> datetime.date | None:
    if started is None or not split_dates(started[1])[0]:
        return reading.default_date
    with reading.noting_problems(started[0]):
        return reading.dates.read(started[1])
    return None
