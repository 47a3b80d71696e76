"""Reading the `night` tables of a rules document. The engine carries them unread, as they earn nothing."""

import re
from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from decimal import Decimal
from typing import Any

from league.rules.engine.night_rules import (
    BALANCING,
    DECIDERS,
    NEXT_GAME_ORDERS,
    SEATINGS,
    Level,
    NightRules,
    PrizeBand,
)
from league.rules.engine.reader import Reader
from league.rules.engine.rules import Rules
from league.rules.night_descriptions import in_words

MOST_CHIPS = 1_000_000_000
MOST = 10_000
_CHIP_KEYS = ("stack", "bounty_stack", "late_chips", "rebuy_chips", "rebuy_at_most", "addon_chips")
_RANGES = {
    **dict.fromkeys(_CHIP_KEYS, (0, MOST_CHIPS)),
    "level_minutes": (1, MOST),
    "table_size": (2, 100),
    "rebuy_at_most_percent": (0, 100),
}
_NUMBER = r"([0-9][0-9,]{0,12})"
_BLINDS = re.compile(rf"{_NUMBER} ?/ ?{_NUMBER}(?: ante {_NUMBER})?(?: for ([1-9][0-9]{{0,3}}))?")
_BREAK = re.compile(r"break(?: for)? ([1-9][0-9]{0,3})")


def night_rules(rules: Rules, kind: str = "", final: str = "") -> NightRules:
    """How a kind of game (by default the first) is run, with a final's overrides if it is one."""
    return _read_game(rules, kind or next(iter(rules.kinds)), final, [])


def night_in_words(
    rules: Rules, kind: str = "", final: str = "", currency: str | None = "$"
) -> list[tuple[str, list[str]]]:
    """Headings with their sentences, or none if the rules say nothing. A `currency` of None hides prizes."""
    night = night_rules(rules, kind, final)
    if night == NightRules():
        return []
    if final:
        # The door list gives a final's stacks, and it has no bounties or awards.
        night = replace(night, stack=0, bounty_stack=0, repeat_awards=(), while_chip_in_play=())
        night = replace(night, drawn_bounty="", stand_in_bounty="", no_game_award="", next_game_order="arrival")
    awards = {key: award.name for key, award in rules.awards.items()}
    return in_words(night, awards, {key: bounty.name for key, bounty in rules.bounties.items()}, currency)


def night_problems(rules: Rules) -> list[str]:
    problems: list[str] = []
    for kind in rules.kinds:
        _read_game(rules, kind, "", problems)
    for final in rules.finals if rules.kinds else ():
        _read_game(rules, next(iter(rules.kinds)), final, problems)
    return list(dict.fromkeys(problems))


def choices(rules: Rules) -> dict[str, Collection[str]]:
    """What each key that names something may name."""
    return {
        "seating": SEATINGS,
        "next_game_order": NEXT_GAME_ORDERS,
        "balance": BALANCING,
        "same_hand": DECIDERS,
        **dict.fromkeys(("stand_in_bounty", "drawn_bounty", "optional_bounty"), rules.bounties),
        **dict.fromkeys(("no_game_award", "bounty_stack_adds", "repeat_awards", "while_chip_in_play"), rules.awards),
    }


def _read_game(rules: Rules, kind: str, final: str, problems: list[str]) -> NightRules:
    night = _read(Reader(rules.kinds[kind].night, f"games.{kind}.night", problems), rules, NightRules())
    if final and rules.finals[final].night:
        night = _read(Reader(rules.finals[final].night, f"finals.{final}.night", problems), rules, night)
    return night


def _read(section: Reader, rules: Rules, base: NightRules) -> NightRules:
    named = choices(rules)
    values = {field.name: _value(section, field.name, getattr(base, field.name), named) for field in fields(base)}
    section.finish()
    night = replace(base, **{key: value for key, value in values.items() if key in section.table and value is not None})
    if night.late_chips and not night.late_minutes:
        section.complain("late_minutes", "is needed with late_chips")
    if night.final_table > night.table_size:
        section.complain("final_table", f"{night.final_table} players don't fit a table_size of {night.table_size}")
    if night.rebuy_at_most and night.rebuy_at_most_percent:
        section.complain("rebuy_at_most_percent", "can't be used with rebuy_at_most; set one of them to 0")
    return night


def _value(section: Reader, key: str, old: Any, named: Mapping[str, Collection[str]]) -> Any:
    if key in named and isinstance(old, tuple):
        return section.choices(key, named[key])
    if key in named:
        # A blank turns off what a preset, or the kind under a final, turned on.
        cleared = section.table.get(key) == "" and not getattr(NightRules, key)
        return section.raw(key) if cleared else section.choice(key, named[key], old)
    if key == "levels":
        return _levels(section)
    if key == "prizes":
        return _prizes(section)
    if key == "time_outs":
        return _time_outs(section)
    if key == "prize_rounding":
        return _rounding(section)
    if isinstance(old, bool):
        return section.flag(key, old)
    if isinstance(old, int):
        return section.whole(key, *_RANGES.get(key, (0, MOST)))
    return section.text(key, old)


def _time_outs(section: Reader) -> tuple[int, ...]:
    lengths = section.wholes("time_outs", least=1)
    if max(lengths, default=0) > MOST:
        section.complain("time_outs", f"a time-out can't be longer than {MOST:,} minutes")
    return lengths


def _rounding(section: Reader) -> Decimal | None:
    step = section.number("prize_rounding", least=0)
    if step is not None and step < Decimal("0.01"):
        section.complain("prize_rounding", f"must be 0.01 or more, not {step}")
    return step


def _levels(section: Reader) -> tuple[Level, ...]:
    texts = section.raw("levels")
    if not isinstance(texts, list | None):
        section.complain("levels", 'must be a list, such as ["25/50", "50/100", "break 10"]')
        return ()
    levels = []
    for position, text in enumerate(texts or (), 1):
        if level := _level(" ".join(str(text).lower().split())):
            levels.append(level)
        else:
            examples = "25/50, 100/200 ante 25, 200/400 for 20 or break 10"
            section.complain(f"levels[{position}]", f"“{str(text)[:60]}” is not a level such as {examples}")
    if levels and levels[-1].is_break:
        section.complain("levels", "the last level runs to the end of the game, so it can't be a break")
    return tuple(levels)


def _level(text: str) -> Level | None:
    if found := _BREAK.fullmatch(text):
        return Level(minutes=int(found[1]))
    if found := _BLINDS.fullmatch(text):
        level = Level(*(int(part.replace(",", "")) for part in found.groups("0")))
        return level if 0 < level.small <= level.big else None
    return None


def _prizes(section: Reader) -> tuple[PrizeBand, ...]:
    bands = []
    for row in section.rows("prizes"):
        band = PrizeBand(row.whole("from_players", 1) or 1, row.numbers("percent", 0), row.numbers("amounts", 0))
        if band.percent and band.amounts:
            row.complain("amounts", "can't be used with percent")
        elif band.percent and sum(band.percent) != 100:
            row.complain("percent", f"must add up to 100, not {sum(band.percent)}")
        bands.append(band)
    sizes = [band.from_players for band in bands]
    if sizes != sorted(set(sizes)):
        section.complain("prizes", "each row's from_players must be higher than the one before")
    return tuple(bands)
