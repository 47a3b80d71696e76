"""Closed lists that no longer match the results: who would gain or lose what, and crediting it to the open period."""

import datetime
import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from league.changes.writing import Write
from league.core.errors import Refused
from league.core.fixed_point import from_units, grouped
from league.core.phrases import counted, listed
from league.models import League
from league.roster.finding import player_names
from points.engine.boards import Totals
from points.engine.periods import Period
from points.engine.seats import SET_STACK, Wins, least_wins, work_out_stack
from points.finals.keys import heat_lookups
from points.finals.lists import Qualifiers, Seat, read_list
from points.finals.qualifying.inputs import survivors
from points.finals.qualifying.races import run_race
from points.finals.series import Series
from points.models import Credit, FinalPeriod


class _Amounts(NamedTuple):
    wins: int
    chips: Decimal
    seats: int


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
    # Whether they hold a seat that the results no longer give, and that no credit can take back.
    keeps_a_seat: bool = False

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
    def gives(self) -> bool:
        return self.wins > 0 or self.chips > 0 or self.seats > 0

    @property
    def takes(self) -> bool:
        return self.wins < 0 or self.chips < 0 or self.seats < 0

    @property
    def figures(self) -> str:
        return _figures(self.after, self.wins_after)


def _figures(seat: Seat | None, wins: Wins) -> str:
    """A fingerprint of all that a list says of a player, which credits store. It is compared, and never read."""
    if seat is None:
        return f"carried out {wins.carried_out}"
    stack = None if seat.stack is None else grouped(seat.stack)
    return f"{seat.route}, stack {stack}, wins {seat.wins}, carried in {seat.carried_in} and out {seat.carried_out}"


def differences(league: League, key: str, day: datetime.date) -> list[Difference]:
    """What has changed since the period that holds a day was closed, and has not been credited or let go."""
    series = Series(league, key)
    return _differences(series, series.holding(day))


def _differences(series: Series, period: Period) -> list[Difference]:
    return [one for one, settled in _reconsider(series, period) if not settled]


def _reconsider(series: Series, period: Period) -> list[tuple[Difference, bool]]:
    if period not in series.closed or series.has_heats(period):
        return []
    now = series.calendar.final_of(period)
    rules = series.book.on(period.end) if now and now.per == series.area.per else series.rules(period)
    race = run_race(series, period, rules)
    old, new = read_list(series, period), read_list(series, period, race)
    return _outstanding(old, new, list(series.closed[period].credits.all()))


def compare(old: Qualifiers, new: Qualifiers, credits: Sequence[Credit] = ()) -> list[Difference]:
    """Each player whose line differs between two lists of one period, unless the credits have settled it."""
    return [one for one, settled in _outstanding(old, new, credits) if not settled]


def _outstanding(old: Qualifiers, new: Qualifiers, credits: Sequence[Credit]) -> list[tuple[Difference, bool]]:
    """Each difference, less what was credited for it, and whether a manager has decided on it as it stands now."""
    decided = _by_player(credits)
    players = {*old.selection.wins, *new.selection.wins, *(seat.player for seat in (*old.seats, *new.seats))}
    changed = {player for player in players if _line(new, player) != _line(old, player)}
    changed.update(player for player, own in decided.items() if any(_total(c for c in own if c.day)))
    found = []
    for player, name in player_names(changed).items():
        own = decided.get(player, [])
        one = _difference(player, name, old, new, _total(credit for credit in own if credit.day))
        let_go = _total(credit for credit in own if not credit.day)
        found.append((one, bool(own) and (own[-1].settled, let_go) == (one.figures, (one.wins, one.chips, one.seats))))
    return sorted(found, key=lambda pair: (pair[0].name.casefold(), pair[0].player))


def _by_player(credits: Sequence[Credit]) -> dict[int, list[Credit]]:
    now, grouped_credits = survivors(credit.player_id for credit in credits), defaultdict(list)
    for credit in credits:
        grouped_credits[now[credit.player_id]].append(credit)
    return grouped_credits


def _total(credits: Iterable[Credit]) -> _Amounts:
    own = list(credits)
    return _Amounts(sum(c.wins for c in own), sum((c.chips for c in own), Decimal(0)), sum(c.seats for c in own))


def _line(listing: Qualifiers, player: int) -> str:
    return _figures(listing.seat_of(player), listing.selection.wins.get(player, Wins()))


def _difference(player: int, name: str, old: Qualifiers, new: Qualifiers, given: _Amounts) -> Difference:
    before, after = old.seat_of(player), new.seat_of(player)
    had, has = (listing.selection.wins.get(player, Wins()) for listing in (old, new))
    least = least_wins(new.rules, new.final)
    paid_for = max(had.taken, least) if before else 0
    due = max(has.taken, least) if after else has.taken
    wins, chips = has.carried_out - had.carried_out, Decimal(0)
    # Wins that buy no chips would only bring a seat in the next final, which is not what was missed.
    if (before or after) and "wins" in new.final.stack.names:
        wins += due - paid_for
    set_by_hand = any(change.player == player and change.action == SET_STACK for change in new.changes)
    if after and after.stack is not None and new.race and not set_by_hand:
        if before and before.stack is not None:
            with_old_wins, with_new_wins = (new.race.stack(player, taken)[0] or 0 for taken in (paid_for, due))
            chips = after.stack - before.stack - from_units(with_new_wins - with_old_wins)
        elif not before and (bare := work_out_stack(new.final.stack, Totals(wins=due))[0]) is not None:
            # The seat and its wins bring their own chips. The rest, such as banked chips, would be lost.
            chips = after.stack - from_units(bare)
    seats = int(bool(after and not before))
    keeps = bool(before and not after) and wins >= 0 and player not in old.suspended
    owed = (wins - given.wins, chips - given.chips, seats - given.seats)
    return Difference(player, name, before, after, had, has, *owed, keeps_a_seat=keeps)


def counted_twice(league: League, key: str, day: datetime.date, credited: Collection[int]) -> str:
    """A warning, if crediting these players would give what someone else is left holding."""
    series = Series(league, key)
    return _counted_twice(_reconsider(series, series.holding(day)), credited)


def _counted_twice(outstanding: list[tuple[Difference, bool]], credited: Collection[int]) -> str:
    ticked = {one.player for one, settled in outstanding if one.player in credited and not settled}
    gain = [one.name for one, _ in outstanding if one.player in ticked and one.gives]
    keep = [one.name for one, _ in outstanding if one.keeps_a_seat or (one.takes and one.player not in ticked)]
    if not (gain and keep):
        return ""
    return (
        f"One result may count for two players: this credits {listed(gain)}, but leaves {listed(keep)} with a seat, "
        "wins or chips that the results no longer give. Reopening the period puts both right."
    )


def fingerprint(found: list[Difference]) -> str:
    """Lets a form say which differences the manager was looking at."""
    return hashlib.sha256(repr([(one.player, one.figures, one.credit_text) for one in found]).encode()).hexdigest()


def open_period_after(series: Series, period: Period) -> Period | None:
    later = series.calendar.after(period)
    while later in series.closed_periods and later:
        later = series.calendar.after(later)
    return later


def settle_differences(
    write: Write, key: str, day: datetime.date, credited: Collection[int], reason: str, seen: str | None = None
) -> list[Difference]:
    """Keep the closed list. These players' differences go to the open period, and the others' are let go."""
    series = Series(write.league, key)
    period = series.holding(day)
    outstanding = _reconsider(series, period)
    found = [one for one, settled in outstanding if not settled]
    if seen is not None and seen != fingerprint(found):
        raise Refused("The differences have changed since this page was opened. Look at them again.")
    target = open_period_after(series, period)
    if target is None and credited:
        raise Refused(f"The rules have no later period of {series.name} to credit.")
    if warning := _counted_twice(outstanding, credited):
        write.warnings.append(warning)
    for one in found:
        _settle(write, series.closed[period], one, target if one.player in credited else None, reason)
    reviewed = FinalPeriod.objects.filter(league=write.league, end=period.end, **heat_lookups(key))
    reviewed.update(differences=0, reviewed_revision=write.league.revision)
    return found


def follow_override(write: Write, key: str, period: Period, players: Collection[int], reason: str) -> list[str]:
    """After a closed list was changed by hand, give or take back as much as keeps these players' credits right."""
    series = Series(write.league, key)
    row, target = series.closed[period], open_period_after(series, period)
    credited = _by_player(list(row.credits.exclude(day=None))).keys() & players
    if not (credited and target):
        return []
    due = [one for one in _differences(series, period) if one.player in credited]
    for one in due:
        _settle(write, row, one, target, reason)
    return [f"{one.name}, in {target.title}: {one.credit_text}" for one in due if one.credit_text]


def _settle(write: Write, row: FinalPeriod, one: Difference, target: Period | None, reason: str) -> None:
    """Credit one difference to a period or, with None, let it go."""
    own = _by_player(list(row.credits.all())).get(one.player, [])
    to, seats = target if one.credit_text else None, one.seats
    # The difference includes whatever was let go before, so this decision replaces that one.
    row.credits.filter(pk__in=[credit.pk for credit in own], day=None).delete()
    if to and seats < 0:
        # A seat can only be taken out of the list that it was put on.
        given_on = max(credit.day for credit in own if credit.day and credit.seats > 0)
        row.credits.create(player_id=one.player, day=given_on, seats=seats, settled=one.figures)
        seats = 0
    amounts = {"wins": one.wins, "chips": one.chips, "seats": seats}
    row.credits.create(player_id=one.player, day=to.start if to else None, settled=one.figures, **amounts)
    after = {"difference": one.text} | ({f"credited to {to.title}": one.credit_text} if to else {})
    write.log("credited" if to else "let go", row, after=after, reason=reason, title=f"{one.name}, {row}")
    write.standings_changed = True
