"""Which places earn wins and cards."""

from collections.abc import Mapping

from league.rules.engine.facts import Line, Played
from league.rules.engine.reasons import line_reason
from league.rules.engine.rules import Kind


def win_lines(kind: Kind, game: Played, holders: Mapping[int, int], multiplier: int) -> dict[int, list[Line]]:
    """The lines of each place that earns any. `holders` says how many players hold each place."""
    winning = kind.winning_places(game.tables, game.players)
    if game.remaining is not None:
        return _closed_early(kind, game.remaining, winning, holders)

    lines: dict[int, list[Line]] = {}
    tied_second = holders.get(2, 0)
    lone_survivor = kind.lone_survivor_takes_all and 2 <= winning <= tied_second
    if lone_survivor:
        lines[1] = [Line(line_reason("lone_survivor", winning), wins=winning)]
    else:
        won = Line(line_reason("win", winning, game.players), wins=1)
        lines = {place: [won] for place in holders if place <= winning}
    if multiplier != 1:
        for earned in lines.values():
            earned.append(Line(line_reason("wins_promotion", multiplier), wins=earned[0].wins * (multiplier - 1)))

    first = kind.cards_from_place or winning + 1
    for place in holders if kind.runner_up_cards else ():
        position = 0 if lone_survivor and place == 2 else place - first
        if 0 <= position < len(kind.runner_up_cards) and (cards := kind.runner_up_cards[position]):
            lines.setdefault(place, []).append(Line(line_reason("cards", cards, place), cards=cards))
    return lines


def _closed_early(kind: Kind, remaining: int, winning: int, holders: Mapping[int, int]) -> dict[int, list[Line]]:
    winning = min(2 * winning, remaining)
    won = Line(line_reason("early_win", winning), wins=1)
    cards = Line(line_reason("still_in"), cards=kind.closed_early_cards)
    last = remaining if kind.closed_early_cards else winning
    return {place: [won if place <= winning else cards] for place in holders if place <= last}
