from decimal import Decimal

import pytest
from django.core.management import CommandError

from league.changes.writing import writing
from tests.support.leagues import adjust, figures, give, make_league, play, run, table

pytestmark = pytest.mark.django_db
LADDER = "[games.regular]\ntiers = [{ places = [50, 40, 30] }]\n[games.side]\nplayed = 7\n[awards.hand]\npoints = 5\n"


def rows(league, columns, *flags):
    return [tuple(row[name] for name in columns.split()) for row in table("standings", league.slug, *flags)]


def test_best_games_count_with_everything_outside_a_game():
    league = make_league(LADDER + "[boards.b]\nbest = 1\nkinds = ['regular']")
    play(league, "2026-03-03", "Ann")
    play(league, "2026-03-10", "Bob", "Ann")
    play(league, "2026-03-11", "Ann", kind="side")
    give(league, "2026-03-12", "Ann", "hand")
    adjust(league, "2026-03-01", "Ann", points=30, games=1)
    assert rows(league, "points all_points average games", "--board", "b")[0] == ("85", "125", "40", "3")


def test_a_drop_counts_the_games_held_at_the_venue_asked_for():
    league = make_league(LADDER + "[boards.b]\ndrop = 1")
    for day in ("2026-03-03", "2026-03-10"):
        play(league, day, "Ann")
    assert figures(league, board="b") == {"Ann": 50}
    play(league, "2026-03-04", "Bob", at="Molly's")
    assert figures(league, board="b") == {"Ann": 100, "Bob": 50}
    assert rows(league, "points", "--board", "b", "--venue", "the anchor") == [("50",)]


def test_figures_are_compared_at_two_decimals_and_level_players_share_a_rank():
    league = make_league(LADDER + "[boards.b]\ntiebreaks = ['wins']")
    for name, points, wins in (("Ann", "1.004", 0), ("Bob", "0.995", 1), ("Cy", "1", 0), ("Di", "0.994", 9)):
        adjust(league, "2026-03-01", name, points=Decimal(points), wins=wins)
    assert rows(league, "rank player", "--board", "b") == [("1", "Bob"), ("2", "Ann"), ("2", "Cy"), ("4", "Di")]


def test_a_final_is_on_no_board():
    league = make_league()
    play(league, "2026-04-04", "Ann", final="main-event")
    assert figures(league) == {}


def test_what_is_read_in_a_write_that_is_undone_is_not_remembered():
    league = make_league()

    def undone():
        with writing(league) as write:
            play(league, "2026-03-03", "Ann")
            write.settle()
            assert figures(league) == {"Ann": 140}
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        undone()
    play(league, "2026-03-03", "Bob")
    assert figures(league) == {"Bob": 140}


def test_a_ledger_of_thirds_adds_up_to_the_total_shown():
    league = make_league('[games.regular]\nplayed = "1/3"')
    for day in ("2026-03-03", "2026-03-10", "2026-03-17"):
        play(league, day, {"player": "Ann", "place": None})
    ledger = [(row["reason"], row["points"]) for row in table("ledger", league.slug, "Ann")]
    assert ledger == [*[("Played", "0.33")] * 3, ("Rounding", "0.01")]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--board", "nope"], "no board “nope”"),
        (["--season", "nope"], "no season “nope”"),
        (["--month", "2026-13"], "not a month"),
        (["--month", "2026-03", "--to", "2026-03-04"], "one range"),
        (["--from", "2026-03-05", "--to", "2026-03-04"], "before it starts"),
    ],
)
def test_a_range_or_board_that_does_not_exist_is_refused(flags, cause):
    with pytest.raises(CommandError, match=cause):
        run("standings", make_league().slug, *flags)


def test_a_board_that_changes_next_year_is_not_in_force_until_then(tmp_path):
    league = make_league(LADDER)
    for date in ("2026-03-03", "2026-03-10"):
        play(league, date, "Ann")
    (tmp_path / "next.toml").write_text(LADDER + "[boards.points]\nbest = 1\n")
    next_year = league.today().year + 1
    run("load_rules", league.slug, tmp_path / "next.toml", "--from", f"{next_year}-06-01")
    assert figures(league) == {"Ann": 100}
    league.refresh_from_db()
    play(league, f"{next_year}-06-02", "Ann")
    assert figures(league) == {"Ann": 50}
