"""A preview says what the import then does."""

import random
from collections import Counter
from decimal import Decimal

import pytest
from django.apps import apps
from django.db import transaction

from league.core.errors import Refused
from points.finals.closing import close_through
from points.models import Score
from tests.support.leagues import day, figures, give, make_league, play, player, run, staff
from tests.support.sheets import load
from tournaments.imports.apply.importing import Outdated, run_import
from tournaments.imports.files.sources import Options, Source

pytestmark = [pytest.mark.django_db, pytest.mark.database]

RULES = """
[games.regular]
played = 20
tiers = [{ from_players = 1, formula = "200 / place" }]
runner_up_cards = [1]
[awards.shirt]
points = 25
max_per_night = 1
[awards.chip-card]
chips = 500
cards = -1
[finals.main]
months = 1
routes = [{ name = "Played", board = "points", at_least = 1 }]
"""
KNOWN = ["Ann Vale", "Bob Orr", "Cy Pike", "Di Marsh"]
DATES = ["2020-01-07", "2020-02-04", "2020-02-11"]
SWAPPED = "date,player,place\n2020-01-07,Bob Orr,1\n,Ann Vale,2"


@pytest.fixture
def league():
    league = make_league(RULES)
    play(league, DATES[0], *KNOWN)
    play(league, DATES[1], *KNOWN)
    return league


def close_january(league):
    assert list(close_through(league, "main", day("2020-01-31")))


def every_row():
    models = (model for model in apps.get_models() if model._meta.app_label in ("league", "tournaments", "points"))
    return {model: Counter(map(repr, model._base_manager.values_list())) for model in models}


def said(league, text, what, **more):
    try:
        outcome = load(league, text, what, replace=True, **more)
    except Refused as refusal:
        return {"problems": refusal.problems}
    plan = outcome.plan
    return {
        "summary": plan.summary(),
        "warnings": sorted(outcome.warnings),
        "renumbered": outcome.renumbered,
        "items": plan.items,
        "new": list(map(plan.players.name, plan.players.new)),
    }


def random_sheet(dice, what):
    names = dice.sample([*KNOWN, "Ed Frost", "Ann Vail"], dice.randint(2, 5))
    numbers = [dice.choice([number, "", ""]) for number in dice.sample(range(1, 7), len(names))]
    date = dice.choice(DATES)
    header, cells = {
        "results": ("place", lambda place: place),
        "awards": ("award,count", lambda _: f"{dice.choice(['shirt', 'chip-card'])},{dice.randint(1, 3)}"),
        "adjustments": ("cards,note", lambda _: f"{dice.randint(-2, 1)},Paper"),
    }[what]
    rows = [f"{date},{name},{numbers[at]},{cells(at + 1)}" for at, name in enumerate(names)]
    return "\n".join([f"date,player,number,{header}", *rows])


def test_preview_and_import_give_the_same_points_warnings_and_changes(league):
    for date in DATES[:2]:
        give(league, date, "Bob Orr", "shirt", game="1")
    close_january(league)
    everything_said = ""
    before = every_row()
    for seed in range(18):
        dice, what = random.Random(seed), ("results", "awards", "results", "adjustments")[seed % 4]
        text = random_sheet(dice, what)
        numbers = dict(league.player_set.values_list("name", "number"))
        with transaction.atomic():
            preview = said(league, text, what, dry_run=True)
            assert every_row() == before, seed
            assert said(league, text, what) == preview, seed
            for item in preview.get("items", ()):
                scores = Score.objects.filter(game__event__date=item.title[:10]) if item.lines else Score.objects.none()
                scored = {
                    name: round(Decimal(units) / 10**6, 2)
                    for name, units in scores.values_list("player__name", "points")
                }
                assert {name: Decimal(points) for _, name, points in item.lines} == scored, seed
            moved = [
                (name, now)
                for name, now in league.player_set.values_list("name", "number")
                if numbers.get(name, now) != now
            ]
            listed = [",".join(line.split(",")[:2]) for line in preview.get("renumbered", ())]
            assert listed == sorted(f"{name}: was {numbers[name]}, now {now}" for name, now in moved), seed
            transaction.set_rollback(True)
        everything_said += repr(preview)
    for met in ("closed period", "spent more cards", "to someone else", "earns nothing", "'changed'"):
        assert met in everything_said


def test_a_replaced_games_awards_are_in_its_points(league):
    give(league, DATES[0], "Bob Orr", "shirt", game="1")
    (item,) = load(league, SWAPPED, replace=True, dry_run=True).plan.items
    assert item.lines == [("1", "Bob Orr", "245"), ("2", "Ann Vale", "120")]


def test_a_dry_run_by_command_names_the_numbers_that_would_move(league, tmp_path):
    (tmp_path / "players.csv").write_text("player,number\nEd Frost,2")
    out, _ = run("import_players", league.slug, tmp_path / "players.csv", "--dry-run")
    assert "Renumbered Bob Orr: was 2, now 5, as the file gives 2 to someone else" in out
    assert player(league, "Bob Orr").number == "2"


@pytest.mark.parametrize("change", [close_january, lambda league: give(league, DATES[0], "Bob Orr", "shirt", game="1")])
def test_an_import_whose_points_or_warnings_are_no_longer_those_previewed_is_not_applied(league, change):
    asked = league, "results", [Source("a.csv", SWAPPED.encode())], Options(replace=True)
    previewed = run_import(*asked, dry_run=True).fingerprint
    change(league)
    before = figures(league)
    with pytest.raises(Outdated):
        run_import(*asked, previewed=previewed)
    assert figures(league) == before
    run_import(*asked, previewed=run_import(*asked, dry_run=True).fingerprint, user=staff(league))
    assert figures(league) != before


def test_a_formula_that_fails_far_down_a_file_is_refused_with_its_row():
    league = make_league('[games.regular]\ntiers = [{ from_players = 1, formula = "10 / (2 - place)" }]')
    text = "date,game,player,place\n" + "".join(f"2020-01-07,{game},Ann,1\n" for game in range(1, 102)) + ",,Bob,2"
    (problem,) = said(league, text, "results", dry_run=True)["problems"]
    assert "row 102" in problem
    assert said(league, text, "results") == {"problems": [problem]}


def test_one_typed_score_unlike_the_rules_among_many_like_them_is_pointed_out(league):
    text = "date,player,points\n2020-03-03,A,220\n,B,120\n,C,{}\n,D,70\n,E,60"
    assert load(league, text.format("86.67"), dry_run=True).warnings == []
    (warning,) = load(league, text.format(867)).warnings
    assert "row 4, column points (C): 867 points stand as given" in warning
    assert figures(league)["C"] == 867
    assert load(league, "date,player,points\n2020-03-10,A,9\n,B,8\n,C,70\n,D,6\n,E,5").warnings == []
