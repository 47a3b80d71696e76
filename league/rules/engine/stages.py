"""What the finals of one set of rules must agree on: the length of their periods, and how they feed each other."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

from league.rules.engine.keys import Document
from league.rules.engine.pools import Pool
from league.rules.engine.rulebook import Rulebook
from league.rules.engine.rules import Final, Rules

# Each way to give a period's length, with the keys that go with it.
LENGTHS = {"months": ("first_month",), "weeks": ("starts", "gap_weeks"), "seasons": ()}
WIDEST_FIRST = ("league", "region", "venue", "night")


def without_replaced_lengths(preset: Document, document: Document) -> Document:
    """A file that gives a final's length one way drops the other ways of the preset that it extends."""
    finals, given = dict(preset.get("finals", {})), document.get("finals")
    for key, table in given.items() if isinstance(given, Mapping) else ():
        if key in finals and isinstance(table, Mapping) and LENGTHS.keys() & table.keys():
            dropped = {name for way, others in LENGTHS.items() if way not in table for name in (way, *others)}
            finals[key] = {name: value for name, value in finals[key].items() if name not in dropped}
    return preset | {"finals": finals} if finals else preset


def stage_problems(rules: Rules, document: Document, whole: bool) -> Iterator[str]:
    """A document that is not `whole` has lost the keys that were refused, so nothing is said to be missing."""
    for key, final in rules.finals.items():
        yield from (f"finals.{key}{problem}" for problem in _problems(rules, final, document["finals"][key], whole))
    for key, pool in rules.pools.items():
        yield from (f"pools.{key}{problem}" for problem in _pool_problems(rules, pool, document["pools"][key]))
    try:
        feeders_first(rules)
    except CycleError as error:
        yield f"finals: these feed each other in a loop: {' → '.join(error.args[1])}"


def _problems(rules: Rules, final: Final, table: Mapping[str, Any], whole: bool) -> Iterator[str]:
    lengths = [way for way in LENGTHS if way in table]
    if whole and not lengths:
        yield ".months: is missing. A final needs one of months, weeks and seasons"
    elif len(lengths) > 1:
        yield f": give only one of months, weeks and seasons, not {' and '.join(lengths)}"
    if whole and "weeks" in table and "starts" not in table:
        yield ".starts: is missing. With weeks, give the first day of any period"
    if whole and "weeks" not in table:
        yield from (f".{name}: goes only with weeks" for name in LENGTHS["weeks"] if name in table)
    if final.win_cap is not None and final.per != "league":
        yield ".win_cap: carried wins are league-wide, so it can't go with per"
    for row, (route, written) in enumerate(zip(final.routes, table.get("routes", ()), strict=True), 1):
        at = f".routes[{row}]"
        if "per" in written and _is_wider(route.per, final.per):
            yield f"{at}.per: {route.per} is wider than the final, which is per {final.per}"
        if route.final in rules.finals:
            extra = (name for name in ("board", "at_least") if name in written)
            yield from (f"{at}.{name}: a route that reads a final can't have {name} too" for name in extra)
            if _is_wider(feeder := rules.finals[route.final].per, final.per):
                yield f"{at}.final: {route.final} is per {feeder}, so it can't feed a final per {final.per}"


def _pool_problems(rules: Rules, pool: Pool, table: Mapping[str, Any]) -> Iterator[str]:
    per = rules.finals[pool.final].per if pool.final in rules.finals else "league"
    for row, (payout, written) in enumerate(zip(pool.payouts, table.get("payouts", ()), strict=True), 1):
        at = f".payouts[{row}]"
        if payout.final in rules.finals:
            if _is_wider(own := rules.finals[payout.final].per, per):
                yield f"{at}.final: {payout.final} is per {own}, so it can't be paid from a pool per {per}"
            elif written.get("per", own) not in (own, per):
                yield f"{at}.per: the races of {payout.final} are its heats, which are per {own}"
        elif "per" in written and _is_wider(payout.per, per):
            yield f"{at}.per: {payout.per} is wider than the pool, which is per {per}"


def _is_wider(per: str, than: str) -> bool:
    return WIDEST_FIRST.index(per) < WIDEST_FIRST.index(than)


def feeders_first(rules: Rules) -> list[str]:
    """The finals' keys, each after those that feed it."""
    feeders = {key: [r.final for r in final.routes if r.final in rules.finals] for key, final in rules.finals.items()}
    return list(TopologicalSorter(feeders).static_order())


def overlapping_seasons(book: Rulebook) -> Iterator[str]:
    """Seasons that overlap can't both be periods of one final."""
    for key, pattern in {(key, f.seasons): 0 for _, rules in book.versions for key, f in rules.finals.items()}:
        for one, other in pairwise(book.seasons_like(pattern)):
            in_force = (book.on(season.end).finals.get(key) for season in (one, other))
            if other.start <= one.end and any(final and final.seasons == pattern for final in in_force):
                yield f"The seasons “{one.name}” and “{other.name}” overlap, and both are periods of the final “{key}”."
