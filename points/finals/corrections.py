"""Closed lists that no longer match the results: who would gain or lose what, and crediting it to the open period."""

import datetime
import hashlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal

from league.changes.writing import Write
from league.core.errors import Refused
from league.core.fixed_point import from_units, grouped
from league.models import League
from league.roster.finding import player_names
from league.rules.engine.numbers import counted
from league.rules.engine.reasons import code_of
from points.engine.periods import Period
from points.engine.seats import SET_STACK, Wins
from points.finals.inputs import run_race, survivors
from points.finals.lists import Qualifiers, Seat, read_list
from points.finals.series import Series
from points.models import Credit, FinalPeriod


@dataclass(frozen=True)
class Difference:
    """One player's line as it was closed and as reopening would make it."""

    player: int
    name: str
    before: Seat | None
    after: Seat | None
    wins_before: Wins
    wins_after: Wins
    # What crediting would give, less what it gave already. The chips leave out what the wins are worth.
    wins: int
    chips: Decimal
    seats: int

    @property
    def text(self) -> str:
        before, after, parts = self.before, self.after, []
        if before and after:
            figures = (("route", before.route, after.route), ("wins", before.wins, after.wins))
            parts += [f"{label} {old} → {new}" for label, old, new in figures if old != new]
            if before.stack != after.stack:
                parts.append(f"stack {grouped(before.stack or 0)} → {grouped(after.stack or 0)}")
        elif after:
            parts.append(f"gains a seat ({after.route}) with {grouped(after.stack or 0)} chips")
        elif before:
            parts.append(f"loses their seat ({before.route})")
        for label, old, new in zip(("carried in", "", "carried out"), self.wins_before, self.wins_after, strict=True):
            if label and old != new:
                parts.append(f"{label} {old:,} → {new:,}")
        return "; ".join(parts) or "back as it was closed"

    @property
    def credit_text(self) -> str:
        parts = [
            self.seats and ("a seat" if self.seats > 0 else "the credited seat taken back"),
            self.wins and f"{'+' * (self.wins > 0)}{counted(self.wins, 'win')}",
            self.chips and f"{'+' * (self.chips > 0)}{grouped(self.chips)} chips",
        ]
        return ", ".join(part for part in parts if isinstance(part, str))

    @property
    def may_cost_a_seat(self) -> bool:
        return self.wins < 0

    @property
    def figures(self) -> str:
        return _figures(self.after, self.wins_after)


def _figures(seat: Seat | None, wins: Wins) -> str:
    """All that a list says of a player. Wins that bring neither a seat nor a rollover are not on it."""
    if seat is None:
        return f"carried out {wins.carried_out}"
    stack = None if seat.stack is None else grouped(seat.stack)
    return f"{seat.route}, stack {stack}, wins {seat.wins}, carried in {seat.carried_in} and out {seat.carried_out}"


def differences(league: League, key: str, day: datetime.date) -> list[Difference]:
    """What has changed since the period that holds a day was closed, and has not been credited or let go."""
    series = Series(league, key)
    return _differences(series, series.holding(day))


def _differences(series: Series, period: Period) -> list[Difference]:
    if period not in series.closed:
        return []
    rules = series.book.on(period.end) if series.calendar.final_of(period) else series.rules(period)
    race = run_race(series, period, rules)
    old, new = read_list(series, period), read_list(series, period, race)
    return compare(old, new, list(series.closed[period].credits.all()))


def compare(old: Qualifiers, new: Qualifiers, credits: Sequence[Credit] = ()) -> list[Difference]:
    """Each player whose line differs between two lists of one period, unless the credits have settled it."""
    now = survivors(credit.player_id for credit in credits)
    settled = defaultdict(list)
    for credit in credits:
        settled[now[credit.player_id]].append(credit)
    players = {*settled, *old.selection.wins, *new.selection.wins, *(s.player for s in (*old.seats, *new.seats))}
    changed = [
        player
        for player in players
        if _line(new, player) != (settled[player][-1].settled if settled[player] else _line(old, player))
    ]
    names = player_names(changed)
    found = [_difference(player, names[player], old, new, settled[player]) for player in changed]
    return sorted(found, key=lambda difference: (difference.name.casefold(), difference.player))


def _line(listing: Qualifiers, player: int) -> str:
    return _figures(listing.seat_of(player), listing.selection.wins.get(player, Wins()))


def _difference(player: int, name: str, old: Qualifiers, new: Qualifiers, credits: list[Credit]) -> Difference:
    before, after = old.seat_of(player), new.seat_of(player)
    had, has = (listing.selection.wins.get(player, Wins()) for listing in (old, new))
    wins, chips = has.carried_in + has.earned - had.carried_in - had.earned, Decimal(0)
    if not ((before or after) and "wins" in new.final.stack.names):
        # Wins that buy no chips would only bring a seat in the next final, which is not what was missed.
        wins = has.carried_out - had.carried_out
    set_by_hand = any(change.player == player and change.action == SET_STACK for change in new.changes)
    if before and after and new.race and before.stack is not None and after.stack is not None and not set_by_hand:
        with_old_wins, with_new_wins = (new.race.stack(player, wins.taken)[0] or 0 for wins in (had, has))
        chips = after.stack - before.stack - from_units(with_new_wins - with_old_wins)
        if chips and code_of(before.reason) == "granted" and before.stack == after.stack:
            # The seat was granted after the correction, so its stack has paid for those wins already.
            wins, chips = has.carried_out - had.carried_out, Decimal(0)
    return Difference(
        player,
        name,
        before,
        after,
        had,
        has,
        wins=wins - sum(credit.wins for credit in credits),
        chips=chips - sum(credit.chips for credit in credits),
        seats=int(bool(after and not before)) - sum(credit.seats for credit in credits),
    )


def fingerprint(found: list[Difference]) -> str:
    """Lets a form say which differences the manager was looking at."""
    return hashlib.sha256(repr([(one.player, one.figures, one.credit_text) for one in found]).encode()).hexdigest()


def open_period_after(series: Series, period: Period) -> Period | None:
    later = series.calendar.after(period)
    while later in series.closed and later:
        later = series.calendar.after(later)
    return later


def settle_differences(
    write: Write, key: str, day: datetime.date, credited: Collection[int], reason: str, seen: str | None = None
) -> list[Difference]:
    """Keep the closed list. These players' differences go to the open period, and the others' are let go."""
    series = Series(write.league, key)
    period = series.holding(day)
    found = _differences(series, period)
    if seen is not None and seen != fingerprint(found):
        raise Refused("The differences have changed since this page was opened. Look at them again.")
    target = open_period_after(series, period)
    if target is None and credited:
        raise Refused(f"The rules have no later period of {series.name} to credit.")
    for one in found:
        to = target if one.player in credited and one.credit_text else None
        row = series.closed[period]
        amounts = {"wins": one.wins, "chips": one.chips, "seats": one.seats}
        row.credits.create(player_id=one.player, day=to.start if to else None, settled=one.figures, **amounts)
        after = {"difference": one.text} | ({f"credited to {to.title}": one.credit_text} if to else {})
        write.log("credited" if to else "let go", row, after=after, reason=reason, title=f"{one.name}, {row}")
        write.standings_changed = True
    reviewed = FinalPeriod.objects.filter(league=write.league, final=key, end=period.end)
    reviewed.update(differences=0, reviewed_revision=write.league.revision)
    return found
