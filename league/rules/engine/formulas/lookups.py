"""Checking what the formulas of the rules look up, as in `on('wins')`."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from league.rules.engine.formulas.compiler import Formula
from league.rules.engine.formulas.standings_names import LED_PLACES, ranking_formula
from league.rules.engine.rules import Rules


def lookup_problems(rules: Rules) -> Iterator[str]:
    for path, formula, final in _formulas(rules):
        for lookup in formula.lookups:
            key, *places = lookup.arguments
            if lookup.function == "pool":
                if key not in rules.pools or rules.pools[key].final != final or rules.finals[final].per != "league":
                    yield f"{path}: {lookup} must name a league-wide pool of this same final"
            elif key not in rules.boards:
                yield f"{path}: {lookup} names no board (boards: {', '.join(rules.boards)})"
            if places and places[0] not in LED_PLACES:
                yield f"{path}: {lookup} must end in one of {', '.join(LED_PLACES)}"
    reads = {
        key: [lookup.arguments[0] for text in board.formulas for lookup in ranking_formula(text).lookups]
        for key, board in rules.boards.items()
    }
    try:
        TopologicalSorter(reads).prepare()
    except CycleError as error:
        loop = error.args[1][::-1]
        yield f"boards.{loop[0]}: boards can't read each other or themselves ({' reads '.join(loop)})"


def _formulas(rules: Rules) -> Iterator[tuple[str, Formula, str]]:
    """Each with its path, and the key of its final if it has one."""
    for key, board in rules.boards.items():
        for text in board.formulas:
            yield f"boards.{key}.{'rank_by' if text == board.rank_by else 'tiebreaks'}", ranking_formula(text), ""
    for key, final in rules.finals.items():
        yield f"finals.{key}.stack", final.stack, key
        for row, route in enumerate(final.routes, 1):
            yield from ((f"finals.{key}.routes[{row}]", formula, key) for formula in route.formulas)
