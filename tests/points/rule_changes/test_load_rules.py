import pytest
from django.core.management import CommandError

from league.core.errors import Refused
from league.models import League
from league.rules.files import presets, read_source, read_text
from league.rules.versions import dump_rules
from tests.support.leagues import figures, make_league, play, run, table

pytestmark = pytest.mark.django_db


@pytest.fixture
def load(tmp_path):
    def command(league, text, *flags):
        (tmp_path / "rules.toml").write_text(text)
        return run("load_rules", league.slug, tmp_path / "rules.toml", *flags)[0]

    return command


@pytest.mark.parametrize("preset", presets())
def test_a_dump_is_complete_and_loads_back_to_the_same_rules(preset):
    dumped = dump_rules(make_league(preset))
    assert "extends" not in dumped
    assert read_text(dumped).rules == read_source(preset).rules


def test_a_dump_keeps_the_order_of_keys_and_the_digits_of_decimals():
    text = '[games.zeta]\nlet = { z = 0.10000000000000000001, a = "z" }\n[games.alpha]\n[[promotions]]\n'
    again = read_text(dump_rules(make_league(text + 'from = 2026-03-14\nvenue = "Molly\'s"\npoints = 1.5')))
    assert list(again.rules.kinds) == ["zeta", "alpha"]
    assert again.rules.kinds["zeta"].let["z"].text == "0.10000000000000000001"
    assert (again.promotions[0].venue, again.promotions[0].points) == ("Molly's", 1.5)


def test_every_problem_in_a_file_is_listed_by_name():
    text = """
        default_board = "nope"
        [games.regular]
        playd = 10
        ties = "split"
        tiers = [{ from_players = 9 }, { from_players = 1, places = [1, "two"] }]
        [awards.snack]
        excludes = ["meal"]
        wins = 0.5
        [finals.big]
        months = 5
        [seasons.spring]
        from = 2026-04-01
        to = 2026-03-01
    """
    with pytest.raises(Refused) as refusal:
        read_text(text, "mine.toml")
    for cause in ("nope", "did you mean played", "split", "higher than", "two", "meal", "0.5", "not 5", "is before"):
        assert sum(cause in problem for problem in refusal.value.problems) == 1, cause
    assert all(problem.startswith("mine.toml: ") for problem in refusal.value.problems)


def test_rules_from_a_date_replace_later_versions_and_leave_earlier_games(load):
    league = make_league("[games.regular]\nplayed = 1")
    for day in ("2026-03-31", "2026-04-01", "2026-06-01"):
        play(league, day, "Ann")
    load(league, "[games.regular]\nplayed = 100", "--from", "2026-06-01")
    assert figures(league) == {"Ann": 102}
    load(league, "[games.regular]\nplayed = 10", "--from", "2026-04-01")
    assert figures(league) == {"Ann": 21}
    assert "played = 1\n" in run("dump_rules", league.slug, "--on", "2026-03-31")[0]


def test_a_board_follows_the_rules_of_the_last_day_asked_for(load):
    league = make_league("pub-league")
    play(league, "2026-03-03", "Ann", "Bob")
    load(league, 'extends = "pub-league"\n[boards.points]\nformula = "100 / place"', "--from", "2026-04-01")
    assert [row["points"] for row in table("standings", league.slug, "--to", "2026-03-31")] == ["2", "1"]
    assert [row["points"] for row in table("standings", league.slug, "--to", "2026-04-01")] == ["100", "50"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[games.turbo]", "no game kind “regular”"),
        ('[games.regular]\n[boards.b]\nformula = "1 / (place - 2)"', "game 1, Bob: the formula"),
    ],
)
def test_rules_that_cannot_score_the_history_change_nothing(load, text, cause):
    league = make_league()
    play(league, "2026-03-03", "Ann", "Bob")
    before = dump_rules(league)
    for flags in (["--rescore"], ["--rescore", "--dry-run"]):
        with pytest.raises(CommandError, match=cause):
            load(league, text + "\n[seasons.s]\nfrom = 2026-01-01\nto = 2026-02-01", *flags)
    assert (figures(league), dump_rules(league)) == ({"Ann": 140, "Bob": 120}, before)


def test_a_dry_run_shows_who_would_move_and_stores_nothing(load):
    league = make_league()
    play(league, "2026-03-03", "Ann")
    assert load(league, 'extends = "pub-league"', "--rescore", "--dry-run").split("\n")[1].split() == [
        "Ann",
        "1",
        "140",
        "1",
        "1",
    ]
    run("load_rules", "other", "pub-league", "--dry-run")
    assert (figures(league), League.objects.count()) == ({"Ann": 140}, 1)


def test_a_file_adds_promotions_once_and_never_removes_one(load):
    text = 'extends = "points-league"\n[[promotions]]\nfrom = 2026-03-03\npoints = 2'
    league = make_league()
    play(league, "2026-03-03", "Ann")
    for rules in (text, text, 'extends = "points-league"'):
        load(league, rules, "--rescore")
        assert (figures(league), league.promotions.count()) == ({"Ann": 280}, 1)
