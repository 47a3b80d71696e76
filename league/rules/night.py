"""Reading the `night` tables of a rules document. The engine carries them unread, as they earn nothing."""

from dataclasses import replace

from league.rules.engine.night_rules import NightRules
from league.rules.engine.parse import Builder
from league.rules.engine.rules import Rules
from league.rules.night_descriptions import in_words


def night_rules(rules: Rules, kind: str = "", final: str = "") -> NightRules:
    """How a kind of game (by default the first) is run, with a final's overrides if it is one."""
    table = {**rules.kinds[kind or next(iter(rules.kinds))].night, **(rules.finals[final].night if final else {})}
    return Builder().build(NightRules, table)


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
