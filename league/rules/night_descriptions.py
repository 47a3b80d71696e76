"""The night's rules in sentences, so that what players read can't drift from what the host's screen does."""

from collections.abc import Iterable, Iterator, Mapping

from league.core.fixed_point import grouped
from league.core.phrases import counted, listed
from league.rules.engine.night_rules import Level, NightRules, PrizeBand

_DECIDERS = {"stack": "the bigger starting stack", "hand": "the better losing hand", "high-card": "a high card"}
_SEATING = {
    "free": "Players pick their seats.",
    "arrival": "Players are seated as they arrive.",
    "random": "Seats are drawn at random.",
}


def in_words(
    rules: NightRules, awards: Mapping[str, str], bounties: Mapping[str, str], currency: str | None
) -> list[tuple[str, list[str]]]:
    """Headings, each with its sentences. The mappings give names by key. A `currency` of None hides prizes."""
    sections = {
        "Getting in": _entry(rules, awards),
        "Chips": _chips(rules, awards),
        "Clock": _clock(rules),
        "Seats": _seats(rules, bounties),
        "At the table": _table(rules),
        "Ending": _ending(rules, currency),
    }
    return [(heading, said) for heading, sentences in sections.items() if (said := list(sentences))]


def _minutes(count: int) -> str:
    return counted(count // 60, "hour") if count and count % 60 == 0 else counted(count, "minute")


def _names(keys: Iterable[str], names: Mapping[str, str]) -> str:
    return listed(names.get(key, key).lower() for key in keys)


def _entry(rules: NightRules, awards: Mapping[str, str]) -> Iterator[str]:
    if rules.minimum_age:
        yield f"Players are {rules.minimum_age} or over, or older where the venue says so."
    closings = []
    if 0 < rules.entry_levels < len(rules.blinds):
        closings.append(f"after level {rules.entry_levels}, before blinds of {rules.blinds[rules.entry_levels]}")
    if rules.entry_closes_at_final_table:
        closings.append("at the final table of a game with several tables")
    if rules.entry_closes_with_left:
        closings.append(f"with {rules.entry_closes_with_left} players left")
    if not rules.late_entry:
        yield "Entry closes when the game starts."
    elif closings:
        yield f"Entry closes {'; or '.join(closings)}."
    if rules.late_entry and rules.late_pays_blinds:
        yield "A late player pays the two current blinds into the pot."
    if rules.late_entry and rules.late_chips:
        yield f"A late player starts {rules.late_chips:,} chips short for each full {_minutes(rules.late_minutes)}."
    if rules.waiting_list:
        yield "When every seat is taken, people wait their turn on a list."
    if rules.next_game_order == "knockout":
        yield "The next game seats people in the order they were knocked out, and newcomers last."
    if rules.seat_promised:
        yield "Someone who promised to come is seated and blinded until they do."
    if rules.pay_first:
        yield "Nobody has a stack until they arrive and pay."
    if rules.stand_in_bounty:
        yield f"One player short after a wait of {_minutes(rules.stand_in_minutes)}, the dealer sits in as a bounty."
    if rules.no_game_award:
        award = awards.get(rules.no_game_award, rules.no_game_award)
        yield f"If too few come, whoever waited {_minutes(rules.no_game_minutes)} gets the award “{award}”."


def _chips(rules: NightRules, awards: Mapping[str, str]) -> Iterator[str]:
    if rules.stack:
        yield f"The starting stack is {rules.stack:,}."
    if rules.bounty_stack:
        adds = f"only {_names(rules.bounty_stack_adds, awards)} add" if rules.bounty_stack_adds else "nothing adds"
        yield f"A bounty player starts with {rules.bounty_stack:,}, and {adds} to that."
    if rules.repeat_awards:
        yield f"Chips for {_names(rules.repeat_awards, awards)} count again in the night's later games."
    if rules.while_chip_in_play:
        yield f"Chips for {_names(rules.while_chip_in_play, awards)} stop when that chip is taken out of play."
    if rules.rebuy_chips:
        when = "before the start, or " if rules.rebuy_before_start else ""
        when += f"at {rules.rebuy_limit:,} chips or fewer" if rules.rebuy_limit else "when out of chips"
        window = f", in the first {counted(rules.rebuy_minutes, 'minute')}" if rules.rebuy_minutes else ""
        limit = f"The limit is {rules.max_rebuys} for each player." if rules.max_rebuys else "There is no limit."
        yield f"A {rules.rebuy_name} gives {rules.rebuy_chips:,} chips {when}{window}. {limit}"
    if rules.addon_chips:
        when = f" after {counted(rules.rebuy_minutes, 'minute')}" if rules.rebuy_minutes else ""
        window = f", for {_minutes(rules.addon_minutes)}" if rules.addon_minutes else ""
        yield f"One add-on of {rules.addon_chips:,} chips is open to each player{when}{window}."


def _level(level: Level) -> str:
    if level.is_break:
        return f"a {level.minutes}-minute break"
    return f"{level} for {_minutes(level.minutes)}" if level.minutes else str(level)


def _clock(rules: NightRules) -> Iterator[str]:
    if rules.levels:
        yield f"Blinds rise every {_minutes(rules.level_minutes)}: {'; '.join(map(_level, rules.levels))}."
    if rules.final_table_minutes_per_player:
        each = _minutes(rules.final_table_minutes_per_player)
        yield f"Once the tables have merged, a level lasts {each} for each player left."
    if 0 < rules.hold_level <= len(rules.blinds):
        level = rules.blinds[rules.hold_level - 1]
        yield f"While people wait for a seat, the clock holds with {_minutes(rules.hold_minutes_left)} of {level} left."
    if rules.decision_seconds:
        count = f" and a {rules.count_seconds}-second count" if rules.count_seconds else ""
        yield f"A decision gets {counted(rules.decision_seconds, 'second')}{count}."


def _seats(rules: NightRules, bounties: Mapping[str, str]) -> Iterator[str]:
    yield f"{_SEATING[rules.seating]} A table seats {rules.table_size}."
    if rules.drawn_bounty:
        yield f"One player at each table is drawn to wear the {_names([rules.drawn_bounty], bounties)} bounty."
    if rules.break_below:
        yield f"A table with fewer than {rules.break_below} is broken."
    if rules.balance == "next-big-blind":
        yield "A short table takes another table's next big blind."
    if rules.final_table or rules.redraw_final_table:
        redraw = ", and seats are drawn again" if rules.redraw_final_table else ""
        yield f"Tables merge at {rules.final_table or rules.table_size} players{redraw}."


def _table(rules: NightRules) -> Iterator[str]:
    if rules.tie_at_final_table:
        yield "Players out on the same hand at the final table tie."
    if rules.same_hand:
        first, *others = (_DECIDERS[decider] for decider in rules.same_hand)
        opening = "Before that, of" if rules.tie_at_final_table else "Of"
        yield f"{opening} players out on one hand, {first} places higher{''.join(f', then {o}' for o in others)}."
    elif not rules.tie_at_final_table:
        yield "Players out on the same hand tie."
    waits = [counted(rules.absent_orbits, "orbit")] * bool(rules.absent_orbits)
    if waits := waits + [_minutes(rules.absent_minutes)] * bool(rules.absent_minutes):
        yield f"An absent player's stack is removed after {listed(waits, 'or')}."
    if rules.time_outs:
        warning = "a warning, then " if rules.warn_first else ""
        yield f"Misconduct gets {warning}a time-out of {listed(rules.time_outs, 'or')} minutes, or costs the game."
    if rules.time_outs_to_leave:
        yield f"A player who gets {counted(rules.time_outs_to_leave, 'time-out')} in a game must leave it."


def _band(band: PrizeBand, currency: str) -> str:
    shares = [f"{grouped(share)}%" for share in band.percent] or [f"{currency}{grouped(one)}" for one in band.amounts]
    return f"Prizes from {counted(band.from_players, 'player')}: {listed(shares) or 'none'}."


def _ending(rules: NightRules, currency: str | None) -> Iterator[str]:
    if rules.stop_at_winners:
        yield "The game stops when only the winners remain."
    if rules.time_limit_minutes:
        yield f"A limit of {_minutes(rules.time_limit_minutes)} may end the game; chip counts then give the places."
    if currency is not None:
        yield from (_band(band, currency) for band in rules.prizes)
    yield "A prize is split only if everyone still in agrees." if rules.chop else "Prizes are never split."
