"""The rules in sentences. Nothing here knows any league's figures, so the page can't drift from the rules."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass

from league.core.fixed_point import money
from league.core.phrases import counted, listed, ordinal
from league.roster.standing_facts import BIRTHDAY
from league.rules.engine.formulas.compiler import Formula, FormulaError
from league.rules.engine.formulas.wording import formula_in_words, limit_in_words
from league.rules.engine.rules import REFERRAL, Award, Bounty, Final, Kind, Route, Rules, Tier, Worth
from points.site.presenters import formatting
from points.site.presenters.stages import HEATS, feeder_in_words
from points.site.requests.league_request import LeagueRequest

_TIES = {
    "higher": "Players who tie all score the higher place.",
    "lower": "Players who tie all score the lower place.",
    "share": "Players who tie share the points of the places they cover.",
}
_VARIABLES = {
    "place": "the finishing place",
    "players": "the size of the field",
    "knockouts": "the player's knockouts",
    "rebuys": "their rebuys",
    "addons": "their add-ons",
    "buy_in": "the buy-in",
    "spent": "all that they paid",
    "prize": "their prize",
    "pot": "all that everyone paid",
}
_EXAMPLE_FIELD, _EXAMPLE_PLACES = 10, 3


@dataclass(frozen=True)
class Grid:
    caption: str
    header: list[str]
    rows: list[list[str]]


def formula_text(formula: Formula) -> str:
    """With thousands separators, unless they would be lost among the commas of a call."""
    text = formula.text.replace("**", "^").replace("*", "×").replace(" - ", " − ")
    return text if "," in text else re.sub(r"(?<![\w.])\d{4,}\b", lambda digits: f"{int(digits[0]):,}", text)


def _points(formula: Formula, request: LeagueRequest) -> str:
    if not formula.names:
        return formatting.amount(formula({}), "points")
    if not request.privacy.shows_formula(formula):
        return "points by the league's formula"
    return f"{formula_text(formula)} points"


def _earns(formula: Formula) -> bool:
    return bool(formula.names or formula({}))


def _fields(kind: Kind) -> list[str]:
    """The sizes of field that each tier covers."""
    starts = [max(tier.from_players, 1) for tier in kind.tiers]
    return [_between(start, following) for start, following in zip(starts, [*starts[1:], None], strict=False)]


def _between(start: int, following: int | None) -> str:
    if following is None:
        return f"{start}+"
    return str(start) if following == start + 1 else f"{start}–{following - 1}"


def kind_in_words(kind: Kind, request: LeagueRequest) -> Iterator[str]:
    if kind.min_players > 1:
        yield f"A game needs at least {kind.min_players} players."
    if request.privacy.shows_money:
        prices = {"The buy-in": kind.buy_in, "A rebuy": kind.rebuy, "An add-on": kind.addon}
        yield from (f"{what} is {money(price, request.league.currency)}." for what, price in prices.items() if price)
    if _earns(kind.played):
        yield f"Everyone who plays gets {_points(kind.played, request)}."
    for tier, field in zip(kind.tiers, _fields(kind), strict=True):
        if tier.formula.text != "table":
            when = f"With {field} players, a" if len(kind.tiers) > 1 else "A"
            yield f"{when} placed finish earns {_points(tier.formula, request)}.{_example(kind, tier, request)}"
    if _earns(kind.knockout):
        yield f"Each knockout earns {_points(kind.knockout, request)}."
    yield from _legend(kind, request)
    if kind.tiers:
        yield _TIES[kind.ties]
    yield from _wins(kind)


def _example(kind: Kind, tier: Tier, request: LeagueRequest) -> str:
    field = max(tier.from_players, _EXAMPLE_FIELD)
    field = field if kind.tier_for(field) is tier else max(tier.from_players, 1)
    if not {*tier.formula.names} <= {"place", "players", "table", "buy_in", "spent", "pot"}:
        return ""
    if not tier.formula.names or not request.privacy.shows_formula(tier.formula):
        return ""
    paid = {"buy_in": kind.buy_in, "spent": kind.buy_in, "pot": kind.buy_in * field}
    places = range(1, min(field, _EXAMPLE_PLACES) + 1)
    try:
        worth = [tier.formula({"place": p, "players": field, "table": tier.table(p), **paid}) for p in places]
    except FormulaError:
        return ""
    each = listed(
        f"{formatting.number(points)} for {ordinal(place)}" for place, points in zip(places, worth, strict=True)
    )
    plain = " and no rebuys" if {"spent", "pot"} & {*tier.formula.names} else ""
    return f" With {counted(field, 'player')}{plain}, that is {each}."


def _legend(kind: Kind, request: LeagueRequest) -> Iterator[str]:
    formulas = (kind.played, kind.knockout, *(tier.formula for tier in kind.tiers))
    public = [formula for formula in formulas if formula.text != "table" and request.privacy.shows_formula(formula)]
    names = {name for formula in public for name in formula.names}
    meanings = [
        f"“{name}” is {formula_text(one)}" for name, one in kind.let.items() if request.privacy.shows_formula(one)
    ]
    meanings += [f"“{name}” is {meaning}" for name, meaning in _VARIABLES.items() if name in names]
    if "table" in names:
        meanings.append("“table” is the place's figure in the table below")
    if meanings:
        yield f"In these formulas, {listed(meanings)}."


def _wins(kind: Kind) -> Iterator[str]:
    most = max((band.wins for band in kind.winners), default=0)
    if not most:
        yield "This kind of game earns no wins."
        return
    if len(kind.winners) > 1:
        yield "Each winning place earns one win. The table below says how many places win."
    else:
        band = kind.winners[0]
        who = "The winner earns one win" if most == 1 else f"The first {most} places earn one win each"
        field = f", with at least {band.from_players} players" * (band.from_players > 1)
        yield f"{who}{field}{f', at {band.tables} tables or more' * (band.tables > 1)}."
    if kind.lone_survivor_takes_all:
        yield "If a tie runs past the last winning place and only one player is ahead of it, they take all the wins."
    if cards := kind.runner_up_cards:
        start = f"from {ordinal(kind.cards_from_place)}" if kind.cards_from_place else "after the winners"
        yield f"The places {start} earn {listed(counted(n, 'card') for n in cards)}, in that order."
    if most > 1 or kind.closed_early_cards:
        rest = f" The others still in get {counted(kind.closed_early_cards, 'card')}." * bool(kind.closed_early_cards)
        yield f"If the venue closes early, twice as many places win, by chip count.{rest}"


def kind_grids(kind: Kind) -> Iterator[Grid]:
    if depth := max((len(tier.places) or bool(tier.rest) for tier in kind.tiers), default=0):
        as_listed = all(tier.formula.text == "table" for tier in kind.tiers if tier.places or tier.rest)
        only = "Points" if as_listed else "Table"
        header = [f"{field} players" for field in _fields(kind)] if len(kind.tiers) > 1 else [only]
        rows = [[ordinal(p), *(formatting.number(tier.table(p)) for tier in kind.tiers)] for p in range(1, depth + 1)]
        if any(tier.rest for tier in kind.tiers):
            rows.append(["Lower", *(formatting.number(tier.rest) for tier in kind.tiers)])
        caption = "Points for each place" if as_listed else "The “table” figure in the formula"
        yield Grid(caption, ["Place", *header], rows)
    if len(kind.winners) > 1:
        bands = sorted(kind.winners, key=lambda band: (band.tables, band.from_players))
        rows = []
        for band in bands:
            more_tables = next((b.tables for b in bands if b.tables > band.tables), None)
            fields = (b.from_players for b in bands if b.tables == band.tables)
            larger = next((field for field in fields if field > band.from_players), None)
            rows.append([_between(band.tables, more_tables), _between(band.from_players, larger), str(band.wins)])
        yield Grid("How many places win", ["Tables", "Players", "Winners"], rows)


def worth_in_words(worth: Worth, request: LeagueRequest) -> str:
    parts = [formatting.amount(value, name) for name, value in vars(worth).items() if value and name != "money"]
    if worth.money and request.privacy.shows_money:
        parts.append(money(worth.money, request.league.currency))
    return ", ".join(parts)


def bounty_terms(bounty: Bounty, rules: Rules | None = None) -> str:
    keeps = " A wearer who wins the game keeps it." * bounty.winner_keeps
    if not (bounty.on and rules):
        return f"For knocking out the player who wears it.{keeps}"
    where = {"league": "", "region": " in the same region", "venue": " at the same venue"}[bounty.per]
    if bounty.on == "last-winner":
        wearer = f"the winner of the previous game{where}"
    elif bounty.on == "leader":
        board, final = rules.boards[bounty.board].name, rules.finals[bounty.final].name
        wearer = f"the leader of {board}{where}, counting the current period of {final} up to the day before"
    else:
        wearer = f"the player who last won {rules.finals[bounty.final].name}"
    field = f" It is worn only in a field of {bounty.from_players:,} or more." * (bounty.from_players > 1)
    return f"For knocking out {wearer}. Players who are level all wear it. If they are away, nobody does.{field}{keeps}"


def award_terms(award: Award, rules: Rules) -> str:
    conditions = {
        "For bringing a newcomer, on the night of their first game.": award.key == REFERRAL,
        "For your first game on your birthday, if the league has its date.": award.key == BIRTHDAY,
        f"For the night's best hand of {award.best_hand_from} or better.": award.best_hand_from,
        f"You must play the night's first {counted(award.needs_games or 0, 'game')}.": award.needs_games,
        f"At most {award.max_per_game} a game.": award.max_per_game is not None,
        f"At most {award.max_per_night} a night.": award.max_per_night is not None,
        f"Not with {listed((rules.awards[key].name.lower() for key in sorted(award.excludes)), 'or')}.": award.excludes,
    }
    return " ".join(text for text, applies in conditions.items() if applies)


def route_in_words(route: Route, rules: Rules, request: LeagueRequest) -> str:
    if not request.privacy.shows_route(route, rules):
        return "Decided by figures that the league keeps private."
    sentences = [f"{feeder_in_words(route, rules)}." if route.final else _board_route_in_words(route, rules, request)]
    subjects = {
        "top": "The number of seats",
        "at_least": "The least that earns one",
        "only_if": "Seats are given only if",
    }
    sentences += (f"{subjects[limit.key]}: {limit_in_words(limit, rules)}." for limit in route.limits)
    if route.when:
        sentences.append(f"A player also needs {formula_in_words(route.when.text, rules)}.")
    return " ".join(sentences) if route.only_if else "This route gives no seats."


def _board_route_in_words(route: Route, rules: Rules, request: LeagueRequest) -> str:
    board = rules.boards[route.board]
    limits = ["players"] * any(limit.key == "top" for limit in route.limits) if route.top is None else [str(route.top)]
    if route.top_percent is not None:
        limits.append(f"{formatting.number(route.top_percent)}%")
    where = {"region": " in each region", "venue": " at each venue", "night": " of each venue night"}.get(route.per, "")
    least = "" if route.at_least is None else formatting.amount(route.at_least, board.measure, request.league.currency)
    games = f" It takes {counted(board.min_games, 'game')} to count." * bool(board.min_games)
    if not limits:
        return f"Everyone {f'with at least {least}' if least else f'on the {board.name} board'}{where}.{games}"
    fewer = ", whichever is fewer," * (len(limits) > 1)
    first = route == next(final.routes[0] for final in rules.finals.values() if route in final.routes)
    passed = " Players who already have a seat use no slot." * (route.pass_down and not first)
    floor = f", with at least {least}" * bool(least)
    return f"The top {' or '.join(limits)}{fewer} on the {board.name} board{where}{floor}.{games}{passed}"


def final_in_words(final: Final, request: LeagueRequest) -> Iterator[str]:
    if final.seasons:
        named = "" if final.seasons == "*" else f" whose name is like “{final.seasons}”"
        yield f"Each season{named} is a race of its own."
    elif final.weeks and final.starts:
        gap = f", with a break of {counted(final.gap_weeks, 'week')} before the next" * bool(final.gap_weeks)
        yield f"Each race lasts {counted(final.weeks, 'week')}{gap}."
        yield f"One of them starts on {final.starts.day} {final.starts:%B %Y}."
    elif final.months == 1:
        yield "Each month is a race of its own."
    else:
        starts = sorted((final.first_month - 1 + step) % 12 + 1 for step in range(0, 12, final.months))
        yield f"Each race lasts {final.months} months, starting in {listed(calendar.month_name[n] for n in starts)}."
    if final.per != "league":
        yield f"It is played in heats: {HEATS[final.per].lower()}. Each counts only its own games."
        yield (
            "A player belongs to the heat where they played most." if final.one_heat else "A player can be in several."
        )
    if final.kind:
        yield f"The final itself scores as a {request.rules.kinds[final.kind].name.lower()} game."
    if final.absent_carries:
        share = formatting.number(100 * final.absent_carries)
        yield f"A player who misses it adds {share}% of their stack to the next one, if they have a seat there."
    yield "Routes are tried in order. Everyone level with the last slot gets a seat."
    if final.stack.names and request.privacy.shows_formula(final.stack):
        yield f"The starting stack is {formula_in_words(formula_text(final.stack), request.rules)}."
    elif not final.stack.names and (stack := final.stack({})):
        yield f"Everyone starts with {formatting.number(stack)} chips."
    if final.win_cap is not None:
        yield f"At most {counted(final.win_cap, 'win')} go in. Any more roll over to the next period."
    yield f"The list closes after a wait of {counted(final.grace_days, 'day')} for late results."
    if final.invite_on_closing:
        yield "Everyone who has a seat is then invited."
    if final.invite_on_closing and final.reply_days:
        yield f"A seat with no reply within {counted(final.reply_days, 'day')} goes to the next in line."
