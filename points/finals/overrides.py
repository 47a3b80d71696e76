"""A manager's decisions about one period: the final's date and venue, seats and stacks."""

import datetime
from decimal import Decimal
from typing import Any

from league.changes.writing import Write
from league.core.errors import Refused
from league.core.fixed_point import LARGEST, grouped
from league.core.names import tidy
from league.models import Player, Venue
from points.engine.seats import Wins
from points.finals.closing import freeze
from points.finals.corrections import follow_override
from points.finals.lists import Qualifiers, read_list
from points.finals.qualifying.inputs import overrides_of, suspended_on
from points.finals.qualifying.races import run_race
from points.finals.series import Series
from points.models import FinalPeriod, FrozenPlace, SeatOverride

Action = SeatOverride.Action


def schedule(
    write: Write, key: str, day: datetime.date, held_on: datetime.date | None, venue: Venue | None, **details: Any
) -> None:
    """Set or clear the date and venue of a period's final or heat, and any of `time`, `seat_limit` and `not_played`."""
    series = Series(write.league, key)
    period = series.holding(day)
    if held_on and held_on <= period.end:
        raise Refused(f"The final must come after its period, which ends on {period.end}.")
    if venue and venue.league_id != write.league.pk:
        raise Refused(f"{venue} is not in {write.league}.")
    if held_on and (owner := series.calendar.ended_before(held_on)) and owner != period:
        write.warnings.append(
            f"Enter the result from this page. Any other game played on {held_on} is the final of {owner.title}."
        )
    row = series.row(period)
    before = _when_and_where(row)
    row.held_on, row.venue = held_on, venue
    vars(row).update(details)
    row.save(update_fields=["held_on", "venue", *details])
    write.log("scheduled", row, before, _when_and_where(row))
    write.standings_changed = True


def _when_and_where(row: FinalPeriod) -> dict[str, str]:
    facts = {"date": row.held_on, "time": row.time, "venue": row.venue, "seat limit": row.seat_limit}
    return {label: str(value) for label, value in (facts | {"not played": row.not_played}).items() if value}


def override(
    write: Write,
    key: str,
    day: datetime.date,
    player: Player,
    action: str,
    reason: str,
    *,
    stack: Decimal | int = 0,
    move_up: bool = True,
) -> list[str]:
    """Grant or withdraw a seat, or set a stack, in an open or a closed period. Returns what changed, in words."""
    series = Series(write.league, key)
    period = series.holding(day)
    old = read_list(series, period)
    if problem := _fault(write, old, player, action, Decimal(stack)) or _unexplained(reason):
        raise Refused(problem)
    row = series.row(period)
    if old.closed and action == Action.GRANT:
        race = run_race(series, period, old.rules)
        # If they are barred, they were suspended when it closed and are no longer.
        own = row.places.filter(player=player, part__in=[FrozenPlace.Part.OTHERS, FrozenPlace.Part.BARRED])
        own.delete()
        freeze(row, FrozenPlace.Part.OTHERS, [race.place(player.pk)])
        own.update(wins=race.wins.get(player.pk, Wins()).taken)
    passed_over = sorted(seat.player for seat in old.alternates if seat.player in old.suspended)
    details = {"stack": stack, "move_up": move_up, "passed_over": passed_over if action == Action.WITHDRAW else []}
    row.overrides.create(player=player, action=action, reason=tidy(reason), **details)
    done = {Action.GRANT: "granted a seat", Action.WITHDRAW: "withdrew a seat", Action.STACK: "changed a stack"}
    return _log(write, done[Action(action)], row, player, old, read_list(series, period, old.race), reason)


def undo_override(write: Write, key: str, day: datetime.date, override_id: int, reason: str) -> list[str]:
    series = Series(write.league, key)
    period = series.holding(day)
    decision = overrides_of(write.league, key, period).filter(pk=override_id).first()
    if decision is None:
        raise Refused("That change has been undone already.")
    if problem := _unexplained(reason):
        raise Refused(problem)
    old = read_list(series, period)
    decision.delete()
    new = read_list(series, period, old.race)
    return _log(write, "undid an override", decision.period, decision.player, old, new, reason)


def _unexplained(reason: str) -> str:
    return "" if reason.strip() else "Give a reason. It goes in the change log and is never public."


def _fault(write: Write, listing: Qualifiers, player: Player, action: str, stack: Decimal) -> str:
    seated = listing.seat_of(player.pk)
    if listing.has_heats:
        return f"{listing.title} has heats. Choose one of them."
    if player.league_id != write.league.pk:
        return f"{player} is not in {write.league}."
    if action != Action.GRANT:
        if not 0 <= stack <= LARGEST:
            return f"A stack must be from 0 to {LARGEST:,}."
        return "" if seated else f"{player} has no seat."
    if seated:
        return f"{player} already has a seat ({seated.route})."
    if player.pk in suspended_on(write.league, listing.day):
        return f"{player} is suspended on {listing.day}, the day of the final. Lift the suspension first."
    if player.pk in listing.suspended:
        return f"{player} is suspended, so the door would turn them away. Lift the suspension first."
    return ""


def _log(
    write: Write, action: str, row: FinalPeriod, player: Player, old: Qualifiers, new: Qualifiers, reason: str
) -> list[str]:
    def lines(listing: Qualifiers, other: Qualifiers) -> dict[str, str]:
        changed = (seat for seat in listing.seats if seat != other.seat_of(seat.player))
        return {f"{s.name} (#{s.number})": f"{s.route}, {grouped(s.stack or 0)} chips" for s in changed}

    before, after = lines(old, new), lines(new, old)
    write.log(action, row, before, after, reason=tidy(reason), title=f"{player}, {row}")
    write.standings_changed = True
    changed = {seat.player for seat in {*old.seats} ^ {*new.seats}}
    credits = follow_override(write, new.key, new.period, changed, tidy(reason)) if new.closed else []
    return [*(f"{name}: {after.get(name, 'no seat')}" for name in before | after), *credits]
