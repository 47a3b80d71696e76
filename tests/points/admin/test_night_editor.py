from dataclasses import fields, replace

import pytest

from league.rules.engine.night_rules import Level, NightRules, PrizeBand
from league.rules.night import night_rules
from league.rules.versions import rulebook
from points.admin.rules.forms import NightForm
from tests.support.forms import form_data
from tests.support.leagues import make_league, staff

EDIT = "/admin/points/ruleset/edit/"


@pytest.fixture
def league(client, db):
    league = make_league("wins-league")
    client.force_login(staff(league))
    return league


def review(client, url, **typed):
    return client.post(EDIT + url, form_data(client.get(EDIT + url), step="review", **typed))


def test_the_form_has_every_rule_of_the_night():
    assert {*NightForm.base_fields, "prizes"} == {field.name for field in fields(NightRules)}


def test_a_manager_edits_the_levels_and_prizes(client, league):
    typed = {"levels": "10/20\r\nbreak 5\r\n20/40", "stack": "800", "prizes__0__percent": "70, 30"}
    changed = review(client, "games-night/?key=regular", **typed).context["file"].rules
    levels, prizes = (Level(10, 20), Level(minutes=5), Level(20, 40)), (PrizeBand(1, (70, 30)),)
    assert night_rules(changed) == replace(night_rules(rulebook(league).on()), levels=levels, stack=800, prizes=prizes)
    assert "“fifty” is not a level" in review(client, "games-night/?key=regular", levels="fifty").text


def test_a_final_can_turn_off_what_an_ordinary_game_has(client, league):
    typed = {"warn_first": "no", "stand_in_bounty": "-"}
    changed = review(client, "finals-night/?key=championship", **typed).context["file"].rules
    final = night_rules(changed, final="championship")
    assert (final.warn_first, final.stand_in_bounty, final.minimum_age) == (False, "", 18)
    assert night_rules(changed).warn_first
