"""A final's list as plain values: wins and their rollover, stacks, and a manager's changes to the seats."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import reduce
from typing import NamedTuple

from league.core.phrases import ordinal
from league.rules.engine.formulas.compiler import Formula, FormulaError
from league.rules.engine.numbers import decimal, units
from league.rules.engine.reasons import wording
from league.rules.engine.rules import MEASURES, MONEY_MEASURES, Final, Rules
from points.engine.boards import Totals

GRANT, WITHDRAW, SET_STACK, ADD_CHIPS = "grant", "withdraw", "stack", "chips"
GRANTED = "Granted"
_NOUNS = {
    "points": ("point", "points"),
    "all_points": ("point", "points"),
    "average": ("point a game", "points a game"),
    "games": ("game", "games"),
    "wins": ("win", "wins"),
    "knockouts": ("knockout", "knockouts"),
    "bounties": ("bounty", "bounties"),
    "cards": ("card", "cards"),
    "final_chips": ("banked chip", "banked chips"),
    "spent": ("spent", "spent"),
    "prizes": ("in prizes", "in prizes"),
    "profit": ("in profit", "in profit"),
    "bounty_money": ("in bounty money", "in bounty money"),
    "season_prizes": ("in season prizes", "in season prizes"),
}


class Wins(NamedTuple):
    """One player's wins in one period."""

    carried_in: int = 0
    earned: int = 0
    carried_out: int = 0

    @property
    def taken(self) -> int:
        """Those that go into the final."""
        return self.carried_in + self.earned - self.carried_out


class QualifierEntry(NamedTuple):
    """A seat, or a place in the queue for one."""

    player: int
    route: str
    # The venue or region, for a route that has a race at each.
    where: str
    reason: str
    # In units. None if the formula can't be worked out, and then `working` says why.
    stack: int | None
    working: str


@dataclass(frozen=True)
class Selection:
    seats: Sequence[QualifierEntry] = ()
    # In order. A player who is in line on several routes is here once for each.
    alternates: Sequence[QualifierEntry] = ()
    # Suspended players who would otherwise have a seat.
    barred: Sequence[QualifierEntry] = ()
    # The stacks of players who have a seat only if they are granted one.
    others: Sequence[QualifierEntry] = ()
    wins: Mapping[int, Wins] = field(default_factory=dict)
    withdrawn: frozenset[int] = frozenset()
    # For players who were granted a seat after closing: the wins that their stack was worked out from.
    granted_wins: Mapping[int, int] = field(default_factory=dict)


class Change(NamedTuple):
    """A manager's decision about one player. `note` is public."""

    player: int
    action: str
    # In units.
    chips: int = 0
    move_up: bool = True
    note: str = ""
    # Alternates who were suspended when a seat was withdrawn.
    passed_over: frozenset[int] = frozenset()


def count_wins(cap: int | None, carried: Mapping[int, int], earned: Mapping[int, int]) -> dict[int, Wins]:
    counts = {}
    for player in carried.keys() | earned.keys():
        brought, won = carried.get(player, 0), earned.get(player, 0)
        if brought or won:
            above_cap = 0 if cap is None else max(0, brought + won - cap)
            # A win that a correction took back stays owed until the player has one to give.
            owed = min(0, brought + max(0, won))
            counts[player] = Wins(brought, won, above_cap + owed)
    return counts


def least_wins(rules: Rules, final: Final) -> int:
    """Where every route takes wins, the fewest that earn a seat. No stack is worked out from fewer."""
    needed = (route.at_least if rules.boards[route.board].rank_by == "wins" else 0 for route in final.routes)
    least = max(0, math.ceil(min((wins or 0 for wins in needed), default=0))) if "wins" in final.stack.names else 0
    return least if final.win_cap is None else min(least, final.win_cap)


def carried_out(wins: Mapping[int, Wins]) -> dict[int, int]:
    return {player: count.carried_out for player, count in wins.items() if count.carried_out}


def figure(value: Decimal | int) -> str:
    return f"{Decimal(value).quantize(Decimal('0.01'), ROUND_HALF_UP).normalize() + 0:,f}"


def amount(value: Decimal | int, measure: str, more: bool = False, currency: str = "") -> str:
    """Such as "35 points", "1 more win" or "$20 in profit"."""
    if measure == "score":
        return f"a score of {figure(value)}"
    text = f"{'-' * (value < 0)}{currency}{figure(abs(Decimal(value)))}" if measure in MONEY_MEASURES else figure(value)
    return f"{text} {'more ' * more}{_NOUNS[measure][abs(value) != 1]}"


def _standing(
    rank: int, per: str, where: str, measure: str, hundredths: int | None, currency: str, carried: int
) -> str:
    worth = "no score" if hundredths is None else amount(Decimal(hundredths) / 100, measure, currency=currency)
    at = f" {'in' if per == 'region' else 'at'} {where}" if where else ""
    text = f"{ordinal(rank)}{at} with {worth}" if rank else f"{worth}{at}"
    return f"{text}, counting {carried:,} carried in" if carried else text


# Closed lists hold these codes, so a code keeps its name and the order of its values.
seat_reason = wording(
    standing=_standing,
    advanced=lambda place, final, where: (
        f"{ordinal(place) if place else 'A seat'} in the {final}" + f" ({where})" * bool(where)
    ),
    granted=lambda note: note or "Granted by the league",
    moved_up="{}; moved up as an alternate".format,
)


def work_out_stack(formula: Formula, totals: Totals) -> tuple[int | None, str]:
    """The stack in units, never below nothing, and the formula with the player's figures written into it."""
    values = {name: totals.value(name) for name in formula.names if name in MEASURES}
    # What totals don't hold, such as a rank or places, is taken as nothing.
    nothing = {name: () if name.endswith("()") else 0 for name in formula.names}
    try:
        stack = units(max(formula(nothing | values), Decimal(0)))
    except FormulaError as error:
        return None, str(error)
    if not values:
        return stack, "The same for everyone"
    # Commas in a call would be lost among thousands separators.
    text = formula.text if "," in formula.text else re.sub(r"(?<![\w.])\d{4,}(?![\w.])", _grouped, formula.text)
    text = re.sub(r"[a-z_]+", lambda word: amount(values[word[0]], word[0]) if word[0] in values else word[0], text)
    return stack, text.replace("**", "^").replace("*", "×").replace(" - ", " − ")


def _grouped(digits: re.Match[str]) -> str:
    return f"{int(digits[0]):,}"


def with_changes(selection: Selection, changes: Iterable[Change]) -> Selection:
    """Apply a manager's decisions in the order made. It is the same for a live list and a closed one."""
    seats = {place.player: place for place in selection.seats}
    if not (changes := list(changes)) and not selection.granted_wins:
        return replace(selection, alternates=[place for place in selection.alternates if place.player not in seats])
    known = {place.player: place for place in (*selection.others, *selection.alternates, *selection.seats)}
    barred = {place.player for place in selection.barred}
    withdrawn: set[int] = set()
    restacked = defaultdict(list)
    for change in changes:
        player = change.player
        if change.action == GRANT:
            withdrawn.discard(player)
            if player not in seats and player not in barred and player in known:
                reason = seat_reason("granted", change.note)
                seats[player] = known[player]._replace(route=GRANTED, where="", reason=reason)
        elif change.action == WITHDRAW:
            withdrawn.add(player)
            vacated = seats.pop(player, None)
            out = withdrawn | change.passed_over
            waiting = [p for p in selection.alternates if p.player not in seats and p.player not in out]
            if vacated and change.move_up and (heir := next_in_line(vacated, waiting)):
                seats[heir.player] = heir._replace(reason=seat_reason("moved_up", heir.reason))
        else:
            restacked[player].append(change)

    def final_form(place: QualifierEntry) -> QualifierEntry:
        return reduce(restack, restacked[place.player], place) if place.player in restacked else place

    wins = dict(selection.wins) if selection.granted_wins else {}
    for player in selection.granted_wins.keys() & seats.keys():
        own = wins.get(player, Wins())
        wins[player] = own._replace(earned=own.earned + selection.granted_wins[player] - own.taken)
    return replace(
        selection,
        wins=wins or selection.wins,
        seats=[final_form(place) for place in seats.values()],
        alternates=[final_form(p) for p in selection.alternates if p.player not in seats and p.player not in withdrawn],
        others=[final_form(place) for place in selection.others],
        withdrawn=frozenset(withdrawn),
    )


def next_in_line(vacated: QualifierEntry, waiting: Sequence[QualifierEntry]) -> QualifierEntry | None:
    """The first alternate of the same race or, if it has none, the first of all."""
    same_race = (place for place in waiting if (place.route, place.where) == (vacated.route, vacated.where))
    return next(same_race, waiting[0] if waiting else None)


def restack(place: QualifierEntry, change: Change) -> QualifierEntry:
    if change.action == SET_STACK:
        return place._replace(stack=change.chips, working="Set by the league")
    if place.stack is None:
        return place
    added = f"{'plus' if change.chips > 0 else 'less'} {figure(decimal(abs(change.chips)))} {change.note}"
    return place._replace(stack=max(0, place.stack + change.chips), working=f"{place.working}, {added}")
