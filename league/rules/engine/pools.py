"""The rules of a prize pool, and what one game gives to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, NamedTuple

from league.rules.engine.formulas.compiler import Formula, parse_formula
from league.rules.engine.formulas.limits import Limits
from league.rules.engine.formulas.standings_names import RACE_NAMES
from league.rules.engine.keys import Key

_CENT = Decimal("0.01")
_NOTHING = parse_formula("0", ())
_PER = {"league": "The whole pool", "region": "Each region", "venue": "Each venue", "night": "Each venue night"}


class GameTotals(NamedTuple):
    """What `per_game` may read."""

    players: int
    buy_in: Decimal
    pot: Decimal
    rebuys: int
    addons: int


@dataclass(frozen=True)
class Payout:
    """One row of a pool's prizes."""

    name: Annotated[str, Key("Name", required=True)] = ""
    board: Annotated[str, Key("By a board", choices="boards")] = ""
    final: Annotated[str, Key("Or by a final", choices="finals")] = ""
    per: Annotated[str, Key("For", choices=_PER)] = "league"
    amounts: Annotated[tuple[Decimal, ...], Key("Fixed amounts", "By place, such as 200, 100.")] = ()
    share: Annotated[Decimal | None, Key("Share", "A percent of what the fixed amounts leave.", most=100)] = None
    percent: Annotated[tuple[Decimal, ...], Key("Split", "Percents by place, such as 50, 30, 20.", most=100)] = ()
    items: Annotated[tuple[str, ...], Key("Items", "One on each line, by place.")] = ()
    only_if: Annotated[bool, Key("Only if", "Such as games_held >= 8.", variables=RACE_NAMES)] = True
    limits: Limits = ()

    def problems(self) -> Iterator[tuple[str, str]]:
        if bool(self.board) == bool(self.final):
            yield "", "needs either a board or a final, and not both"
        if (self.share is None) != (not self.percent):
            yield "", "share and percent go together: give both or neither"
        elif self.percent and sum(self.percent) != 100:
            yield "percent", f"must add up to 100, not {sum(self.percent)}"
        if not (self.amounts or self.items or self.percent) and self.share is None:
            yield "", "pays nothing: give amounts, items, or a share and its percent"

    @property
    def places(self) -> int:
        return max(map(len, (self.amounts, self.percent, self.items)))


@dataclass(frozen=True)
class Pool:
    key: str
    name: Annotated[str, Key("Name")]
    final: Annotated[
        str, Key("Runs over the periods of", "There is a pool for each of its heats.", choices="finals", required=True)
    ] = ""
    per_game: Annotated[
        Formula, Key("From each game", "A number, or a formula such as 20 * players.", variables=GameTotals._fields)
    ] = _NOTHING
    kinds: Annotated[tuple[str, ...] | None, Key("Only these kinds of game", "Default: all.", choices="games")] = None
    from_pot: Annotated[bool, Key("It comes off the night's prizes")] = True
    added: Annotated[Decimal, Key("Added by the league or a sponsor", "Once in each period with a game.")] = Decimal(0)
    rounding: Annotated[Decimal, Key("Round shares down to", "Default: 0.01.")] = _CENT
    payouts: Annotated[tuple[Payout, ...], Key("Payouts", "Clear a row to remove it.")] = ()

    def problems(self) -> Iterator[tuple[str, str]]:
        if self.rounding < _CENT or self.rounding % _CENT:
            yield "rounding", f"must be a whole number of cents, 0.01 or more, not {self.rounding}"
        if (shares := sum(payout.share or 0 for payout in self.payouts)) > 100:
            yield "payouts", f"the shares add up to {shares}, which is more than 100"

    def takes_from(self, kind: str) -> bool:
        return self.kinds is None or kind in self.kinds

    def part_of(self, kind: str, game: GameTotals) -> Decimal:
        """What a game gives. Raises `FormulaError`."""
        if not self.takes_from(kind):
            return Decimal(0)
        values: Mapping[str, Decimal | int] = game._asdict()
        part = self.per_game(values)
        return max(Decimal(0), min(part, game.pot) if self.from_pot else part)
