"""Saying that a new name is a known one, or another in the same file."""

import pytest
from django.core.management import CommandError

from tests.support.leagues import figures, player, run, venue
from tests.support.sheets import games, load

SHEET = """date,venue,player,place,out by
2026-03-03,Anchor,Jon Weaks,1,
,,Red,2,Jon Weaks
2026-03-10,The Anker,Jon Weeks,1,
"""


@pytest.fixture
def command(league, tmp_path):
    (tmp_path / "a.csv").write_text(SHEET)
    return lambda *flags: run("import_results", league.slug, tmp_path / "a.csv", *flags)


def test_a_new_name_is_matched_to_a_known_one_or_to_a_later_new_one(league, command):
    player(league, "Eve Park", number="7")
    command("--same-player", "Jon Weaks=Jon Weeks", "--same-player", "Red=#7", "--same-venue", "The Anker=Anchor")
    assert games(league) == {
        "2026-03-03 Anchor 1": {"Jon Weeks": "place 1", "Eve Park": "place 2, out to Jon Weeks"},
        "2026-03-10 Anchor 1": {"Jon Weeks": "place 1"},
    }
    assert load(league, SHEET).plan.changes_nothing


def test_a_match_follows_a_further_match(league, command):
    player(league, "Jonathan Weeks"), venue(league, "The Bell")
    command(
        "--same-player=Jon Weaks=Jon Weeks", "--same-player=Jon Weeks=jonathan weeks", "--same-venue=Anchor=The Bell"
    )
    assert figures(league) == {"Jonathan Weeks": 280, "Red": 120}
    assert "2026-03-03 The Bell 1" in games(league)


def test_two_names_matched_to_each_other_stay_two_and_are_pointed_out(league, command):
    _, warnings = command("--same-player=Jon Weaks=Jon Weeks", "--same-player=Jon Weeks=Jon Weaks")
    assert "“Jon Weeks” is close to “Jon Weaks”" in warnings


@pytest.mark.parametrize(
    ("match", "cause"),
    [("Red=Nobody", "neither known nor in the file"), ("Red=Jon Weaks", "twice"), ("Red", "NEW=OTHER")],
)
def test_a_match_that_cannot_be_right_is_refused(league, command, match, cause):
    with pytest.raises(CommandError, match=cause):
        command("--same-player", match)
    assert not league.player_set.exists()


def test_a_name_with_a_remark_or_a_question_mark_is_pointed_out(league):
    player(league, "Eve Park")
    unsure, remarked = load(league, "date,player,place\n2026-03-03,Eve Park (new),1\n,Sam ?,2").warnings
    assert "“Sam ?” looks unsure" in unsure
    assert "“Eve Park (new)” is close to “Eve Park”" in remarked
