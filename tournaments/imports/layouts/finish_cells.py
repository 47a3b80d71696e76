"""One player's cells in one game, whatever the layout, and the finish that they make."""

import re
from decimal import Decimal
from typing import Any

from league.core.fixed_point import LARGEST, plain
from league.rules.engine.facts import ZERO, Bust, FinishDraft
from tournaments.imports.layouts.packing import PackedFinishes
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import BAD, Parser, Table, Values
from tournaments.imports.parsing.values import (
    ABSENT,
    DISQUALIFIED,
    BadValue,
    clean,
    is_figure,
    quoted,
    read_flag,
    read_list,
    read_optional,
    says_absent,
)

# In place of points, for someone who is listed but did not play.
NO_SHOW = object()
_OWN = frozenset(FinishDraft._fields) - {"player", "place"}
# Amounts that a finish has no field for. They go into what the player spent and won.
_AMOUNTS = ("rebuy_paid", "addon_paid", "profit")
_SHOW_PLAY = ("knockouts", "bounties", "rebuys", "addons", "prize", "eliminated_by", "rebuy_paid", "addon_paid")
_BOUNTY_AT_END = re.compile(r"(.*?) ?\[([^\[\]]*)\]\Z")


def finish_parsers(table: Table) -> dict[str, Parser]:
    numbers = table.numbers

    def amount(text: str) -> Decimal | None:
        if (value := numbers.money(text)) and abs(value) > LARGEST:
            raise BadValue(f"{quoted(text)} is more than {LARGEST:,}")
        return value

    def paid(text: str) -> Decimal | None:
        if (value := amount(text)) and value < 0:
            raise BadValue(f"{quoted(text)} is below zero, but this column holds what was paid")
        return value

    def profit(text: str) -> Decimal | None:
        # Beside a prize it is only a cross-check, so a percentage or a remark does no harm.
        return amount(text) if is_figure(text) or "prize" not in table.index else None

    return {
        "place": lambda text: ABSENT if says_absent(text) else numbers.place(text),
        "points": lambda text: NO_SHOW if says_absent(text) else numbers.figure(text),
        "guest": read_flag,
        "eliminated_by": read_list,
        "earlier_busts": _read_busts,
        "bounty_worn": read_optional,
        **dict.fromkeys(("knockouts", "bounties"), numbers.count),
        **dict.fromkeys(("rebuys", "addons"), numbers.times),
        **dict.fromkeys(("prize", "spent"), numbers.money),
        **dict.fromkeys(("rebuy_paid", "addon_paid"), paid),
        "profit": profit,
        "adjustment": numbers.figure,
    }


def _read_busts(text: str) -> tuple[Bust, ...]:
    """As in `Ann; Bob [table] | Cy`."""
    busts = []
    for part in filter(None, map(clean, text.split("|"))):
        marked = _BOUNTY_AT_END.match(part)
        sharers: Any = read_list(marked[1] if marked else part) or ()
        busts.append(Bust(sharers, marked[2].strip() if marked else ""))
    return tuple(busts)


def check_absence(reading: Reading, values: Values, row: int) -> None:
    """For a player whose place or points say that they did not play."""
    placed = "place" if values.get("place", ABSENT) != ABSENT else ""
    if column := placed or next((column for column in _SHOW_PLAY if values.get(column)), ""):
        message = "the player is marked as absent, but this cell says that they played; clear one of the two"
        reading.problem(message, row, column, values.get("player") or "")


def add_finish(game: SheetGame, row: int, mention: int, values: Values) -> None:
    place = values.get("place") or None
    own = (
        {} if _OWN.isdisjoint(values) else {key: values[key] for key in _OWN & values.keys() if values[key] is not BAD}
    )
    if not values.keys().isdisjoint(_AMOUNTS):
        game.amounts[len(game.finishes)] = {key: values[key] for key in _AMOUNTS if values.get(key, BAD) is not BAD}
    if place == DISQUALIFIED:
        game.add(row, FinishDraft(mention, disqualified=True, **own))
    else:
        game.add(row, FinishDraft(mention, place, **own))


def settle_money(game: SheetGame) -> None:
    """Once a game is read, and its buy-in known: turn what was paid for rebuys, and profits, into its finishes."""
    if not game.amounts:
        return
    finishes = list(game.finishes)
    stated = game.settings.get("buy_in", (None,))[0]
    buy_in = game.reading.usual_buy_in(game.date, game.settings.get("kind", ("",))[0]) if stated is None else stated
    has_prizes = any(finish.prize for finish in finishes)
    for at, amounts in game.amounts.items():
        finish = finishes[at] = _with_payments(finishes[at], amounts, buy_in)
        if (profit := amounts.get("profit")) is None:
            continue
        cost = buy_in * (1 + finish.rebuys + finish.addons) if finish.spent is None else finish.spent
        if not has_prizes:
            cost = max(cost, -profit)
            finishes[at] = finish._replace(spent=cost, prize=cost + profit)
        elif finish.spent is not None or stated is not None:
            _check_profit(game, game.rows[at], finish, profit, buy_in)
    game.finishes, game.amounts = PackedFinishes(finishes), {}


def _with_payments(finish: FinishDraft, amounts: dict[str, Decimal], buy_in: Decimal) -> FinishDraft:
    rebuys, addons = amounts.get("rebuy_paid", ZERO), amounts.get("addon_paid", ZERO)
    if not (rebuys or addons):
        return finish
    # What is only counted costs a buy-in each.
    counted = 1 + (0 if rebuys else finish.rebuys) + (0 if addons else finish.addons)
    times = int(rebuys / buy_in) if buy_in and rebuys < 1000 * buy_in and not rebuys % buy_in else int(rebuys > 0)
    return finish._replace(
        spent=buy_in * counted + rebuys + addons if finish.spent is None else finish.spent,
        rebuys=finish.rebuys or times,
        addons=finish.addons or int(addons > 0),
    )


def _check_profit(game: SheetGame, row: int, finish: FinishDraft, profit: Decimal, buy_in: Decimal) -> None:
    reading, counts = game.reading, finish.rebuys + finish.addons
    if finish.spent is not None or not counts:
        expected = finish.prize - (buy_in if finish.spent is None else finish.spent)
        if abs(expected - profit) >= 1:
            reading.warn(f"the sheet says {plain(profit)}, but the other amounts give {plain(expected)}", row, "profit")
    elif buy_in > 1 and profit == finish.prize - buy_in - counts and not reading.source.answers.as_written:
        column, paid = ("rebuys", "rebuy_paid") if finish.rebuys else ("addons", "addon_paid")
        message = f"the profits add up only if this column holds money, which would make it {paid}"
        reading.problem(message, 0, column, ask="columns", flags=reading.column_flag(column, paid))
