"""Turning a log of buy-ins and bust-outs into a result. Both kinds of log share it."""

import datetime
import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from league.core.names import fold
from league.rules.engine.facts import ZERO, Bust, FinishDraft
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.values import DISQUALIFIED, quoted

_JOINED = re.compile(r" ?[,;] ?(?:and )?| and | & ")


def split_names(text: str, known: Container[str]) -> list[str]:
    """The names in a list. One in `known`, by its key, stays whole even if it holds a comma."""
    parts = _JOINED.split(text)
    names: list[str] = []
    while parts:
        size = next((size for size in (3, 2) if len(parts) >= size and _key(parts[:size]) in known), 1)
        names.append(text if size > 1 and size == len(parts) and not names else ", ".join(parts[:size]))
        del parts[:size]
    return [text] if fold(text) in known else list(filter(None, names))


def _key(parts: list[str]) -> str:
    return fold(" ".join(parts))


@dataclass
class _Seat:
    name: str
    row: int
    number: str = ""
    rebuys: int = 0
    addons: int = 0
    # What each payment came to, or None where the log doesn't say.
    paid: list[Decimal | None] = field(default_factory=list)
    busts: list[Any] = field(default_factory=list)
    # When the player last went out, or 0 while they are in.
    out: int = 0
    place: int | None = None
    prize: Decimal = ZERO


class Log:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.seats: dict[str, _Seat] = {}
        self.ended = False
        self.unknown_events: list[str] = []
        self._clock = 0

    def standing(self) -> list[str]:
        """Those who are still in."""
        return [seat.name for seat in self.seats.values() if not seat.out and not seat.place]

    def _seat(self, name: str, row: int) -> _Seat:
        return self.seats.setdefault(fold(name), _Seat(name, row))

    def buy_in(self, name: str, row: int, amount: Decimal | None) -> None:
        seat = self._seat(name, row)
        if seat.paid:
            self.rebuy(name, row, amount)
        else:
            seat.paid.append(amount)

    def rebuy(self, name: str, row: int, amount: Decimal | None) -> None:
        seat = self._seat(name, row)
        seat.paid = [*(seat.paid or [None]), amount]
        seat.rebuys, seat.out, seat.place = seat.rebuys + 1, 0, None

    def add_on(self, name: str, row: int, amount: Decimal | None) -> None:
        seat = self._seat(name, row)
        seat.paid = [*(seat.paid or [None]), amount]
        seat.addons += 1

    def bust(self, name: str, row: int, by: str) -> None:
        if fold(name) not in self.seats and any(seat.paid for seat in self.seats.values()):
            self.reading.warn(f"{quoted(name)} goes out without having bought in", row)
        seat = self._seat(name, row)
        sharers = tuple(split_names(by, self.seats)) if by else ()
        if not any(other.paid for other in self.seats.values()):
            # A log of bust-outs alone names its winner only as the one who knocked others out.
            for sharer in sharers:
                self._seat(sharer, row)
        if seat.out:
            self.reading.warn(f"{quoted(name)} goes out again without a rebuy; the later time counts", row)
        self._clock += 1
        seat.busts.append(sharers)
        seat.out, seat.row = self._clock, row

    def state(self, name: str, row: int, place: int | None, prize: Decimal | None = None) -> None:
        seat = self._seat(name, row)
        seat.place, seat.prize = place or seat.place, seat.prize + (prize or ZERO)

    def game(
        self, date: datetime.date | None, venue: int | None, label: str, players: PlayerDirectory
    ) -> list[SheetGame]:
        reading = self.reading
        seats = sorted(self.seats.values(), key=lambda seat: (bool(seat.out), -seat.out))
        standing = self.standing()
        if not seats:
            reading.problem("the log names no players")
        elif len(standing) > 1 and not (self.ended and any(seat.out for seat in seats)):
            unknown = ", ".join(map(quoted, dict.fromkeys(self.unknown_events)))
            cause = f", unless by an event that is not known ({unknown})" if unknown else ""
            reading.problem(f"the log stops before the end: {', '.join(standing)} are never eliminated{cause}")
        elif len(standing) > 1:
            reading.warn(f"{', '.join(standing)} are never eliminated, so they tie")
        if not (seats and date and venue):
            return []
        game = SheetGame(reading, date, venue, label)
        firsts = Counter(seat.paid[0] for seat in seats if seat.paid and seat.paid[0] is not None)
        usual = firsts.most_common(1)[0][0] if firsts else None
        if usual is not None:
            game.settings["buy_in"] = usual, 0
        stated = {seat.place for seat in seats if not seat.out}
        best_free = min(set(range(1, len(stated) + 2)) - stated)
        for position, seat in enumerate(seats, 1):
            place = seat.place or (position if seat.out else best_free)
            earlier = seat.busts[:-1] if seat.out else seat.busts
            amounts = [amount for amount in seat.paid if amount is not None]
            finish = FinishDraft(
                players.mention(seat.name, seat.number, reading, seat.row),
                None if place == DISQUALIFIED else place,
                place == DISQUALIFIED,
                rebuys=seat.rebuys,
                addons=seat.addons,
                spent=sum(amounts, ZERO) if amounts and amounts == seat.paid and amounts != [usual] else None,
                prize=seat.prize,
                eliminated_by=seat.busts[-1] if seat.out else (),
                earlier_busts=tuple(Bust(sharers) for sharers in earlier),
            )
            game.add(seat.row, finish)
        return [game]
