"""A tournament clock's log: a row for each buy-in, rebuy and elimination."""

import datetime
from typing import Any

from league.names import fold
from tournaments.sheets.columns import CLOCK_LOG, heading_key
from tournaments.sheets.dates import as_date
from tournaments.sheets.layouts.bust_outs import Log, split_names
from tournaments.sheets.layouts.written import WrittenGame
from tournaments.sheets.people import PlayerDirectory
from tournaments.sheets.reading import Reading
from tournaments.sheets.table import Parser, Table, Values, find_header
from tournaments.sheets.values import BadValue, quoted, read_name, read_optional, read_text

TITLE = "A tournament clock's log"
_WORDS = {
    "buy_in": "buyin boughtin entry register registered registration lateentry latebuyin",
    "rebuy": "rebuy rebought reentry reentered",
    "add_on": "addon addedon",
    "bust": "eliminated elimination eliminate bust busted bustout bustedout knockedout knockout out",
    "prize": "payout prize paid cashout winnings ranked finished",
    "winner": "winner won",
    "start": "tournamentstart tournamentstarted start",
    "end": "tournamentend tournamentended end",
    "seating": "seat seated move moved tablechange balance",
}
_EVENTS = {word: event for event, words in _WORDS.items() for word in words.split()}


def fits(reading: Reading) -> bool:
    position = find_header(reading, CLOCK_LOG)
    if position is None:
        return False
    table = [cells for _, cells in reading.sheet.head[position:]]
    chosen = {heading_key(heading) for heading, column in reading.source.answers.columns.items() if column == "event"}
    return any(
        _EVENTS.get(heading_key(cells[index])) in ("buy_in", "bust")
        for index, key in enumerate(map(heading_key, table[0]))
        if key in chosen or CLOCK_LOG.claims.get(key, ("",))[0] == "event"
        for cells in table[1:]
        if index < len(cells)
    )


def read(reading: Reading, players: PlayerDirectory) -> list[WrittenGame]:
    table = Table(reading, CLOCK_LOG)
    if not table.sound or not table.require("player"):
        return []
    parsers: dict[str, Parser] = {
        "event": str,
        "player": read_text,
        "eliminated_by": read_optional,
        "date": str,
        "time": str,
    }
    rows = list(table.records({**parsers, "amount": table.numbers.money, "place": table.numbers.place}))
    # A cell lists several players only if one of them is also named alone. Otherwise it is one name, as in Lee, Ann.
    named = {fold(values[key]) for _, values in rows for key in ("player", "eliminated_by") if values.get(key)}
    log = Log(reading)
    for row, values in rows:
        try:
            _follow(log, row, values, named)
        except BadValue as error:
            reading.problem(str(error), row, "player")
    return log.game(_start(table, rows), players)


def _follow(log: Log, row: int, values: Values, named: set[str]) -> None:
    event = _EVENTS.get(heading_key(values.get("event", "")), "")
    log.ended |= event == "end"
    text, amount = values.get("player") or "", values.get("amount")
    if event in ("buy_in", "rebuy", "add_on", "bust") and "player" not in values:
        raise BadValue("the row names no player")
    if not text or event in ("start", "end", "seating"):
        return
    if not event:
        log.reading.warn(f"the event {quoted(values.get('event', ''))} is not known, and was left out", row)
        return
    names = split_names(text, log.seats)
    if len(names) > 1 and named.isdisjoint(map(fold, names)):
        names = [text]
    for name in map(read_name, names):
        if event == "bust":
            log.bust(name, row, values.get("eliminated_by") or "")
        if event in ("bust", "prize", "winner"):
            log.state(name, row, values.get("place") or (1 if event == "winner" else None), amount or None)
        else:
            getattr(log, event)(name, row, amount if amount or amount == 0 else None)


def _start(table: Table, rows: list[tuple[int, Values]]) -> datetime.date | None:
    """The date on which the tournament started, since buy-ins may be earlier and the end after midnight."""
    order: dict[Any, int] = {"start": 0, "bust": 1}
    for row, values in sorted(rows, key=lambda pair: order.get(_EVENTS.get(heading_key(pair[1].get("event", ""))), 2)):
        stamp = values.get("time", "")
        if text := values.get("date") or (stamp if as_date(stamp) else ""):
            try:
                return table.date(text)
            except BadValue as error:
                table.reading.problem(str(error), row, ask=error.ask)
                return None
    return table.reading.default_date
