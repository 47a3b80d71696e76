"""From a rules document (the tables of a rules file) to `Rules`."""

import keyword
from collections.abc import Collection, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from league.rules.engine.formula import FUNCTIONS, Formula, parse_formula
from league.rules.engine.hands import is_hand
from league.rules.engine.numbers import LARGEST
from league.rules.engine.reader import Reader, RulesError
from league.rules.engine.rules import (
    FINISH_VARIABLES,
    MEASURES,
    STANDARD_BOARDS,
    TIE_POLICIES,
    Award,
    Board,
    Bounty,
    Final,
    Kind,
    Route,
    Rules,
    Tier,
    WinnerBand,
    Worth,
)

ZERO = Decimal(0)
MOST = 100_000
_NOTHING = parse_formula("0", ())
_TABLE = parse_formula("table", FINISH_VARIABLES)


def parse_rules(document: Mapping[str, Any]) -> Rules:
    """Raises `RulesError` with every problem."""
    problems: list[str] = []
    top = Reader(document, "", problems)
    rules = read_rules(top)
    top.finish()
    if problems:
        raise RulesError(*problems)
    return rules


def read_rules(top: Reader) -> Rules:
    kinds = {key: _kind(key, section) for key, section in top.sections("games")}
    if not kinds:
        top.complain("games", "the rules need at least one kind of game, such as [games.regular]")
    boards = {key: Board(key, title(key), rank_by=key) for key in STANDARD_BOARDS}
    boards |= {key: _board(key, section, kinds) for key, section in top.sections("boards")}
    return Rules(
        date_order=top.choice("date_order", ("mdy", "dmy")),
        default_board=top.choice("default_board", boards, "points"),
        denominations=tuple(sorted(set(top.wholes("denominations", least=1)))),
        kinds=kinds,
        bounties={key: _bounty(key, section) for key, section in top.sections("bounties")},
        awards=_awards(top),
        boards=boards,
        finals={key: _final(key, section, boards) for key, section in top.sections("finals")},
    )


def title(key: str) -> str:
    words = key.replace("-", " ").replace("_", " ")
    return words[:1].upper() + words[1:]


def _kind(key: str, section: Reader) -> Kind:
    named = _named_values(section.child("let"))
    tiers = tuple(_tier(row, named) for row in section.rows("tiers"))
    sizes = [tier.from_players for tier in tiers]
    if sizes != sorted(set(sizes)):
        section.complain("tiers", "each tier's from_players must be higher than the one before")
    winners = tuple(_band(row) for row in section.rows("winners"))
    if len({(band.tables, band.from_players) for band in winners}) < len(winners):
        section.complain("winners", "two rows have the same tables and from_players")
    return Kind(
        key=key,
        name=section.text("name", title(key)),
        played=section.formula("played", FINISH_VARIABLES, named) or _NOTHING,
        knockout=section.formula("knockout", FINISH_VARIABLES, named) or _NOTHING,
        ties=section.choice("ties", TIE_POLICIES, "higher"),
        min_players=section.whole("min_players", 0, MOST) or 0,
        buy_in=section.number("buy_in", least=0) or ZERO,
        rebuy=section.number("rebuy", least=0),
        addon=section.number("addon", least=0),
        let=named,
        tiers=tiers,
        winners=winners if "winners" in section.table else (WinnerBand(1, 1, 1),),
        runner_up_cards=section.wholes("runner_up_cards"),
        cards_from_place=section.whole("cards_from_place", 1, MOST),
        closed_early_cards=section.whole("closed_early_cards", 0, MOST) or 0,
        lone_survivor_takes_all=section.flag("lone_survivor_takes_all"),
        night=section.child("night").table,
    )


def _named_values(section: Reader) -> dict[str, Formula]:
    named: dict[str, Formula] = {}
    for name in section.table:
        if not name.isidentifier() or keyword.iskeyword(name) or name in (*FINISH_VARIABLES, *FUNCTIONS):
            section.complain(name, "must be one word that formulas don't already use")
        named[name] = section.formula(name, FINISH_VARIABLES, named) or _NOTHING
    return named


def _tier(row: Reader, named: Mapping[str, Formula]) -> Tier:
    from_players = row.whole("from_players", 0, MOST)
    return Tier(
        from_players=1 if from_players is None else from_players,
        places=row.numbers("places"),
        rest=row.number("rest") or ZERO,
        formula=row.formula("formula", FINISH_VARIABLES, named) or _TABLE,
    )


def _band(row: Reader) -> WinnerBand:
    return WinnerBand(
        tables=row.whole("tables", 1, MOST) or 1,
        from_players=row.whole("from_players", 0, MOST) or 1,
        wins=row.whole("wins", 0, MOST, required=True) or 0,
    )


def _worth(section: Reader, chips: int = 0) -> Worth:
    return Worth(
        points=section.number("points") or ZERO,
        wins=section.whole("wins", -MOST, MOST) or 0,
        cards=section.whole("cards", -MOST, MOST) or 0,
        chips=chips,
        final_chips=section.whole("final_chips", -LARGEST) or 0,
        money=section.number("money") or ZERO,
    )


def _bounty(key: str, section: Reader) -> Bounty:
    return Bounty(key, section.text("name", title(key)), _worth(section), section.flag("winner_keeps"))


def _awards(top: Reader) -> dict[str, Award]:
    listed = top.table.get("awards")
    keys = list(listed) if isinstance(listed, Mapping) else []
    awards = {key: _award(key, section, keys) for key, section in top.sections("awards")}
    return {
        key: replace(award, excludes=(award.excludes | {o.key for o in awards.values() if key in o.excludes}) - {key})
        for key, award in awards.items()
    }


def _award(key: str, section: Reader, keys: Collection[str]) -> Award:
    hand = section.text("best_hand_from").upper()
    if hand and not is_hand(hand):
        section.complain("best_hand_from", f"“{hand}” is not a hand of five ranks, such as JJJ22")
    return Award(
        key=key,
        name=section.text("name", title(key)),
        worth=_worth(section, chips=section.whole("chips", -LARGEST) or 0),
        max_per_game=section.whole("max_per_game", 0, MOST),
        max_per_night=section.whole("max_per_night", 0, MOST),
        excludes=frozenset(section.choices("excludes", keys) or ()),
        best_hand_from=hand,
        needs_games=section.whole("needs_games", 0, MOST),
    )


def _board(key: str, section: Reader, kinds: Collection[str]) -> Board:
    return Board(
        key=key,
        name=section.text("name", title(key)),
        rank_by=section.choice("rank_by", MEASURES, key if key in STANDARD_BOARDS else "points"),
        best=section.whole("best", 1, MOST),
        drop=section.whole("drop", 0, MOST),
        min_games=section.whole("min_games", 0, MOST) or 0,
        kinds=section.choices("kinds", kinds),
        tiebreaks=section.choices("tiebreaks", MEASURES) or (),
        formula=section.formula("formula", FINISH_VARIABLES),
    )


def _final(key: str, section: Reader, boards: Collection[str]) -> Final:
    months = section.whole("months", 1, 12, required=True) or 1
    if 12 % months:
        section.complain("months", f"must divide the year evenly (1, 2, 3, 4, 6 or 12), not {months}")
    grace_days = section.whole("grace_days", 0, 366)
    return Final(
        key=key,
        name=section.text("name", title(key)),
        months=months,
        first_month=section.whole("first_month", 1, 12) or 1,
        grace_days=3 if grace_days is None else grace_days,
        win_cap=section.whole("win_cap", 1),
        board=section.choice("board", boards, "points"),
        stack=section.formula("stack", MEASURES) or _NOTHING,
        routes=tuple(_route(row, boards) for row in section.rows("routes")),
        night=section.child("night").table,
    )


def _route(row: Reader, boards: Collection[str]) -> Route:
    return Route(
        name=row.text("name", required=True),
        board=row.choice("board", boards, "points"),
        at_least=row.number("at_least"),
        top=row.whole("top", 1),
        top_percent=row.number("top_percent", 0, 100),
        per=row.choice("per", ("league", "region", "venue"), "league"),
        pass_down=row.flag("pass_down", True),
    )
