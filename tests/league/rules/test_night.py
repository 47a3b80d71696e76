import pytest

from league.core.errors import Refused
from league.rules.engine.night_rules import Level
from league.rules.files import presets, read_source, read_text, to_toml
from league.rules.night import night_in_words, night_rules


def night(text):
    return night_rules(read_text(f"[games.regular.night]\n{text}").rules)


def sentences(preset, **which):
    return [said for _, section in night_in_words(read_source(preset).rules, **which) for said in section]


@pytest.mark.parametrize("preset", presets())
def test_a_preset_keeps_its_night_rules_through_a_dump(preset):
    file = read_source(preset)
    assert night_rules(file.rules).levels
    assert night_rules(read_text(to_toml(file.document)).rules) == night_rules(file.rules)


def test_levels_may_have_antes_lengths_and_breaks():
    levels = night('levels = ["25 / 50", "Break 10", "1,000/2,000 ante 200 for 30"]').levels
    assert levels == (Level(25, 50), Level(minutes=10), Level(1000, 2000, 200, 30))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("stak = 100", "games.regular.night.stak: unknown key; did you mean stack?"),
        ('levels = ["50/25"]', "levels[1]: “50/25” is not a level"),
        ("levels = [25]", "levels[1]: “25” is not a level"),
        ('levels = "25/50"', "levels: must be a list"),
        ('levels = ["25/50", "break 5"]', "can't be a break"),
        ('drawn_bounty = "table"', "drawn_bounty: must be one of"),
        ('seating = ""', "seating: must be one of free, arrival, random"),
        ("late_chips = 100", "late_minutes: is needed with late_chips"),
        ("final_table = 11", "don't fit a table_size of 10"),
        ("prizes = [{ percent = [60, 30] }]", "must add up to 100, not 90"),
        ("prize_rounding = 0", "must be 0.01 or more"),
        ("level_minutes = 0", "level_minutes: must be a whole number from 1"),
        ("[finals.cup]\nmonths = 1\nnight = { blinds = 1 }", "finals.cup.night.blinds: unknown key"),
    ],
)
def test_a_bad_night_rule_is_refused_by_name(text, cause):
    with pytest.raises(Refused) as refusal:
        night(text)
    assert cause in str(refusal.value)


def test_a_final_overrides_only_the_keys_that_it_gives():
    final = night_rules(read_source("wins-league").rules, final="championship")
    assert (final.absent_minutes, final.absent_orbits, final.decision_seconds) == (60, 0, 30)


def test_a_blank_turns_off_a_presets_bounty_draw():
    rules = read_text('extends = "points-league"\n[games.regular.night]\ndrawn_bounty = ""').rules
    assert night_rules(rules).drawn_bounty == ""


def test_the_rules_are_put_in_words():
    assert "A late player starts 100 chips short for each full 5 minutes." in sentences("pub-league")
    assert "An absent player's stack is removed after 2 orbits." in sentences("wins-league")
    assert "An absent player's stack is removed after 1 hour." in sentences("wins-league", final="championship")
    assert "Prizes from 5 players: 65% and 35%." in sentences("rebuy-game")
    assert not any("65%" in said for said in sentences("rebuy-game", currency=None))
    assert night_in_words(read_text("[games.regular]").rules) == []
