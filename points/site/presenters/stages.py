"""The stages of a league's finals, from the first heats to the last, for the picture on a final's page."""

from typing import NamedTuple

from league.rules.engine.rules import Final, Route, Rules
from league.rules.engine.stages import feeders_first
from points.site.presenters import formatting

HEATS = {
    "league": "One for the league",
    "region": "One in each region",
    "venue": "One at each venue",
    "night": "One for each venue night",
}


class Stage(NamedTuple):
    final: Final
    heats: str
    # How each earlier final sends players to it.
    arrivals: list[str]


def stages(rules: Rules, key: str) -> list[list[Stage]]:
    """The finals that lead to this one or follow from it, a list for each round. Empty if it stands alone."""
    order, linked = feeders_first(rules), {key}
    feeders = {own: {route.final for route in rules.finals[own].routes if route.final} for own in order}
    for _ in order:
        linked.update(*({own, *others} for own, others in feeders.items() if linked & {own, *others}))
    rounds: list[list[Stage]] = []
    depth: dict[str, int] = {}
    for final in (rules.finals[own] for own in order if own in linked):
        depth[final.key] = 1 + max((depth[feeder] for feeder in feeders[final.key]), default=-1)
        rounds += [[]] * (depth[final.key] == len(rounds))
        arrivals = [feeder_in_words(route, rules) for route in final.routes if route.final]
        rounds[depth[final.key]].append(Stage(final, HEATS[final.per], arrivals))
    return rounds if len(rounds) > 1 else []


def feeder_in_words(route: Route, rules: Rules) -> str:
    feeder = rules.finals[route.final]
    source = f"{'the' if feeder.per == 'league' else 'each'} {feeder.name}"
    limits = ["players"] * any(limit.key == "top" for limit in route.limits) if route.top is None else [str(route.top)]
    limits += [] if route.top_percent is None else [f"{formatting.number(route.top_percent)}%"]
    if not limits:
        return f"Everyone who had a seat in {source}"
    if limits == ["1"]:
        return f"The winner of {source}"
    return f"The top {' or '.join(limits)}{', whichever is fewer,' * (len(limits) > 1)} of {source}"
