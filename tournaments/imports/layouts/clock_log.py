"""A tournament clock's log: a row for each buy-in, rebuy and elimination."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from league.core.names import fold
from tournaments.imports.columns import CLOCK_LOG, RESULTS, heading_key
from tournaments.imports.layouts.bust_outs import Log, split_names
from tournaments.imports.layouts.log_times import HOUR, Happening, in_order
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.headings import find_header
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import Parser, Table
from tournaments.imports.parsing.values import BadValue, quoted, read_label, read_name, read_optional, read_text

TITLE = "A tournament clock's log"
_WORDS = {
    "buy_in": "buyin boughtin entry entered register registered registration lateentry latebuyin lateregistration",
    "rebuy": "rebuy rebought reentry reentered",
    "add_on": "addon addedon",
    "bust": "eliminated elimination eliminate bust busted bustout bustedout knockedout knockout ko out",
    "prize": "payout prize paid cashout winnings ranked finished",
    "winner": "winner won",
    "start": "tournamentstart tournamentstarted start",
    "end": "tournamentend tournamentended end",
    "seating": "seat seated move moved tablechange balance",
}
_EVENTS = {word: event for event, words in _WORDS.items() for word in words.split()}
_PAYMENTS = ("buy_in", "rebuy", "add_on")
# A longer silence than this is between two nights.
_LONGEST_BREAK = 6 * HOUR


def _event(text: str) -> str:
    return _EVENTS.get(heading_key(text).removeprefix("player"), "")


def fits(reading: Reading) -> bool:
    position = find_header(reading, CLOCK_LOG)
    if position is None:
        return False
    headings, *rows = (cells for _, cells in reading.sheet.head[position:])
    samples: dict[str, set[str]] = defaultdict(set)
    for index, key in enumerate(map(heading_key, headings)):
        column = reading.given_columns.get(key, (CLOCK_LOG.claims.get(key) or RESULTS.claims.get(key, ("", 0)))[0])
        samples[column].update(cells[index] for cells in rows if index < len(cells) and cells[index].strip())
    if any(_event(text) in ("buy_in", "bust") for text in samples["event"]):
        return True
    # With no event column, every row is a bust-out at a time of its own.
    return len(samples["time"]) > 1 and bool(samples["eliminated_by"]) and not (samples["place"] or samples["points"])


def read(reading: Reading, players: PlayerDirectory) -> list[SheetGame]:
    table = Table(reading, CLOCK_LOG)
    if not table.require("player"):
        return []
    parsers: dict[str, Parser] = {"event": str, "date": str, "time": str, "venue": read_name, "game": read_label}
    parsers |= {"player": read_text, "eliminated_by": read_optional, "place": table.numbers.place}
    fill_down, label = FillDown(table), None
    logs: dict[tuple[int, str | None], list[Happening]] = defaultdict(list)
    for row, values in table.records(parsers | dict.fromkeys(("amount", "prize"), table.numbers.money)):
        event = _event(values.get("event", "")) if "event" in table.index else "bust"
        label = values.get("game", label)
        logs[fill_down.place(values, row), label].append(Happening(row, event, values))

    games: list[SheetGame] = []
    held: Counter[tuple[datetime.date | None, int]] = Counter()
    for (venue, label), happenings in logs.items():
        for log, own in _tournaments(reading, _rebuys_after_busts(reading, in_order(table, happenings))):
            date = _start(own) or reading.default_date
            held[date, venue] += 1
            usual = reading.default_label if held[date, venue] == 1 else str(held[date, venue])
            games += log.game(date, venue, label or usual, players)
    return games


def _rebuys_after_busts(reading: Reading, happenings: list[Happening]) -> list[Happening]:
    """A clock that shows only minutes may list a rebuy just before the bust-out that led to it."""
    ordered: list[Happening] = []
    out: set[str] = set()
    for _, together in groupby(happenings, key=lambda one: one.moment if one.timed else -one.row):
        waiting = list(together)
        while waiting:
            one = waiting.pop(0)
            who = fold(one.values.get("player") or "")
            own = [later for later in waiting if fold(later.values.get("player") or "") == who]
            if one.event == "rebuy" and who not in out and [later.event for later in own] == ["bust"]:
                reading.warn("this rebuy has the time of the player's bust-out, and is taken to follow it", one.row)
                waiting.append(one)
                continue
            if one.event == "bust":
                out.add(who)
            elif one.event in _PAYMENTS:
                out.discard(who)
            ordered.append(one)
    return ordered


def _tournaments(reading: Reading, happenings: list[Happening]) -> Iterator[tuple[Log, list[Happening]]]:
    """A clock may keep one log for several games."""
    # A cell lists several players only if one of them is also named alone. Otherwise it is one name, as in Lee, Ann.
    named = {fold(text) for one in happenings for key in ("player", "eliminated_by") if (text := one.values.get(key))}
    paid_on_busts = [one.values.get("amount") for one in happenings if one.event == "bust"]
    # What is the same on each bust-out is a bounty's price, not the loser's prize.
    is_bounty = len(set(paid_on_busts)) == 1 and bool(paid_on_busts[0])
    if is_bounty and not (len(paid_on_busts) == 1 and any(one.values.get("place") for one in happenings)):
        reading.warn("every bust-out has the same amount, which was taken for a bounty and not for a prize")
        for one in happenings:
            if one.event == "bust":
                del one.values["amount"]
    log, own, last_bust = Log(reading), list[Happening](), None
    for one in happenings:
        if last_bust and _starts_anew(log, last_bust, one):
            yield log, own
            log, own, last_bust = Log(reading), [], None
        last_bust = one if one.event == "bust" else last_bust
        own.append(one)
        with reading.noting_problems(one.row, "player"):
            _follow(log, one, named)
    # A clock that was started again after the game, with nobody entered, is no game.
    if log.seats or len(own) == len(happenings):
        yield log, own


def _starts_anew(log: Log, last_bust: Happening, one: Happening) -> bool:
    if one.event in ("buy_in", "start") and log.ended:
        return True
    another_night = one.date != last_bust.date and one.moment - last_bust.moment > _LONGEST_BREAK
    # While several are still in, a new date is a late night or a second day.
    return another_night and one.event in ("buy_in", "start", "bust") and len(log.standing()) < 2


def _follow(log: Log, one: Happening, named: set[str]) -> None:
    row, event, values = one.row, one.event, one.values
    log.ended |= event == "end"
    text, amount = values.get("player") or "", values.get("amount")
    if event in (*_PAYMENTS, "bust") and "player" not in values:
        raise BadValue("the row names no player")
    if not text or event in ("start", "end", "seating"):
        return
    if not event:
        log.unknown_events.append(values.get("event", ""))
        log.reading.warn(f"the event {quoted(values.get('event', ''))} is not known, and was left out", row)
        return
    names = split_names(text, log.seats)
    if len(names) > 1 and named.isdisjoint(map(fold, names)):
        names = [text]
    for name in map(read_name, names):
        if event == "bust":
            log.bust(name, row, values.get("eliminated_by") or "")
        if event in _PAYMENTS:
            getattr(log, event)(name, row, amount if amount or amount == 0 else None)
        else:
            place = values.get("place") or (1 if event == "winner" else None)
            log.state(name, row, place, values.get("prize") or amount or None)
        if values.get("number") and len(names) == 1:
            log.seats[fold(name)].number = values["number"]


def _start(happenings: list[Happening]) -> datetime.date | None:
    """The date on which the tournament started, since buy-ins may be days earlier and the end after midnight."""
    dated = [one for one in happenings if one.date]
    if started := next((one for one in dated if one.event == "start"), None):
        return started.date
    bust = next((one for one in dated if one.event == "bust"), None)
    return next((one.date for one in dated if bust is None or bust.moment - one.moment <= _LONGEST_BREAK), None)
