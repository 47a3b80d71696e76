"""Bounties that place themselves. Only bounties score in these leagues, unless a test says otherwise."""

import csv
import io

import pytest
from django.urls import reverse

from league.changes.writing import writing
from league.core.errors import Refused
from league.models import Player, Region, Venue
from league.rules.files import read_text
from league.rules.versions import dump_rules
from points.rule_changes.applying import change_rules
from tests.support.leagues import draft, figures, make_league, play, player, run, staff, venue
from tests.support.night import Host
from tournaments.identity.players import merge_players, undo_merge
from tournaments.imports.apply.undoing import undo_import
from tournaments.models import Game, Import
from tournaments.night.web.view_models import GameViewModel
from tournaments.results.exports import results_table
from tournaments.results.games import GameSave, set_status
from tournaments.results.submitting import save_game, save_games

pytestmark = pytest.mark.django_db

LAST_WINNER = '[games.regular]\n[bounties.champ]\npoints = 25\non = "last-winner"\n'
TITLES = """
[games.regular]
tiers = [{ places = [3, 2, 1] }]
[finals.monthly]
months = 1
routes = [{ name = "Top 3", top = 3 }]
[bounties.jersey]
final_chips = 1
on = "leader"
board = "points"
final = "monthly"
[bounties.crown]
cards = 1
on = "champion"
final = "monthly"
"""


def out(name, by, **more):
    return {"player": name, "eliminated_by": [by], **more}


def earned(league, measure="points"):
    return {name: figure for name, figure in figures(league, measure).items() if figure}


def save(league, date, *finishers, over=None, **game):
    """Returns the warnings."""
    result = draft(league, date, *finishers, **game)
    with writing(league) as write:
        save_game(write, GameSave(result, over and over.pk))
    return write.warnings


@pytest.fixture
def load(tmp_path):
    def load(league, text, *flags):
        (tmp_path / "games.csv").write_text(text)
        return run("import_results", league.slug, tmp_path / "games.csv", *flags)[1]

    return load


def exported(league):
    table, text = results_table(league, league.games.all()), io.StringIO()
    csv.writer(text).writerows([table.header, *table.rows])
    return text.getvalue()


def test_tied_winners_both_wear_it_and_it_adds_to_a_named_bounty():
    league = make_league(LAST_WINNER + "[bounties.staff]\npoints = 7")
    play(league, "2026-03-03", "Ann", {"player": "Bob", "place": 1}, "Cy")
    play(league, "2026-03-10", "Cy", out("Di", "Cy"), out("Ann", "Cy", bounty_worn="staff"), out("Bob", "Di"))
    assert earned(league) == {"Cy": 32, "Di": 25}
    assert earned(league, "bounties") == {"Cy": 2, "Di": 1}


@pytest.mark.parametrize(
    ("keys", "finishers", "due"),
    [
        ("", ["Bob", out("Cy", "Bob")], {}),
        ("", ["Bob", out("Ann", "Bob", guest=True)], {}),
        ("", ["Bob", out("Cy", "Bob", bounty_worn="champ"), out("Ann", "Cy")], {"Bob": 25}),
        ("", ["Ann", out("Bob", "Ann")], {}),
        ("winner_keeps = true", ["Ann", out("Bob", "Ann")], {"Ann": 25}),
        ("from_players = 2", ["Bob", out("Ann", "Bob")], {"Bob": 25}),
        ("from_players = 3", ["Bob", out("Ann", "Bob")], {}),
    ],
)
def test_who_collects_after_ann_has_won(keys, finishers, due):
    league = make_league(LAST_WINNER + keys)
    play(league, "2026-03-03", "Ann", "Bob")
    play(league, "2026-03-10", *finishers)
    assert earned(league) == due


@pytest.mark.parametrize(("per", "collector"), [("league", "Di"), ("region", "Cy"), ("venue", "Bob")])
def test_it_passes_from_game_to_game_within_its_area(per, collector):
    league = make_league(LAST_WINNER + f'per = "{per}"')
    for date, at, winner in (
        ("2026-03-01", "Anchor", "Ann"),
        ("2026-03-02", "Bell", "Bob"),
        ("2026-03-03", "Crown", "Cy"),
    ):
        play(league, date, winner, at=at)
    Venue.objects.exclude(name="Crown").update(region=Region.objects.create(league=league, name="North"))
    play(league, "2026-03-04", "Di", out("Cy", "Di"), out("Bob", "Cy"), out("Ann", "Bob"), at="Anchor")
    assert earned(league) == {collector: 25}


def test_games_run_by_date_then_venue_then_label_however_they_are_given():
    league = make_league(LAST_WINNER)
    order = [
        ("2026-03-03", "Zoo", "1"),
        ("2026-03-04", "bell", "2"),
        ("2026-03-04", "bell", "10"),
        ("2026-03-04", "Crown", "1"),
    ]
    games = [
        draft(league, date, f"P{n + 1}", out(f"P{n}", f"P{n + 1}"), at=at, label=label)
        for n, (date, at, label) in enumerate(order)
    ]
    with writing(league) as write:
        ids = save_games(write, map(GameSave, reversed(games)))
    assert earned(league) == {"P2": 25, "P3": 25, "P4": 25}
    assert [Game.objects.get(pk=pk).label for pk in ids] == ["1", "10", "2", "1"]
    assert write.warnings == []


def test_a_correction_warns_of_the_next_game_and_changes_none():
    league = make_league(LAST_WINNER)
    first = play(league, "2026-03-03", "Ann", "Bob")
    second = play(league, "2026-03-10", "Cy", out("Bob", "Cy"), out("Ann", "Bob"))
    assert save(league, "2026-03-03", "Ann", "Bob", "Cy", over=first) == []
    assert save(league, "2026-03-03", "Bob", "Ann", over=first) == [
        "2026-03-10 at The Anchor, game 1: the Champ bounty was on Ann, and would now be on Bob. "
        "That game stays as it was played."
    ]
    save(league, "2026-03-10", "Cy", out("Bob", "Cy"), out("Ann", "Bob"), "Di", over=second)
    change_rules(league, read_text(LAST_WINNER.replace("25", "30") + "from_players = 9"), None)
    assert earned(league) == {"Bob": 30}
    assert "scores match" in run("verify", league.slug)[0]


def test_voiding_a_game_or_entering_one_late_warns_too():
    league = make_league(LAST_WINNER)
    first = play(league, "2026-03-03", "Ann", "Bob")
    play(league, "2026-03-10", "Bob", out("Ann", "Bob"))
    with writing(league) as write:
        set_status(write, first, Game.Status.VOID)
    assert "was on Ann, and would now be on nobody" in write.warnings[0]
    assert "was on Ann, and would now be on Bob" in save(league, "2026-03-05", "Bob", "Ann")[0]


def test_a_wearer_left_off_the_sheet_or_a_miscounted_field_can_be_put_right():
    league = make_league(LAST_WINNER + "from_players = 3")
    play(league, "2026-03-03", "Ann", "Bob")
    game = play(league, "2026-03-10", "Bob", "Cy", players=5)
    for field, due in ((5, {"Bob": 25}), (2, {}), (3, {"Bob": 25})):
        save(league, "2026-03-10", "Bob", out("Ann", "Bob"), players=field, over=game)
        assert earned(league) == due


def test_a_result_that_names_nobody_as_knocking_the_wearer_out_is_saved_with_a_warning():
    league = make_league(LAST_WINNER)
    play(league, "2026-03-03", "Ann", "Bob")
    assert save(league, "2026-03-10", "Ann", "Bob") == []
    assert save(league, "2026-03-17", "Bob", "Ann") == [
        "2026-03-17 at The Anchor, game 1: Ann wore the Champ bounty, but nobody is named as knocking them out."
    ]
    assert "and again" in save(league, "2026-03-24", {"player": "Ann", "bounties": 1}, out("Bob", "Ann"))[0]


def test_the_leader_is_by_the_period_up_to_the_day_before_and_the_champion_by_the_last_final(load):
    league = make_league(TITLES)
    games = {
        # Ann and Bob are level after the 3rd, and Ann leads after the 10th.
        "2026-03-03,1,": "Ann Bob Cy",
        "2026-03-03,2,": "Bob Ann Cy",
        "2026-03-10,1,": "Cy Ann Bob",
        "2026-03-17,1,": "Di Bob Ann",
        # Nobody leads April yet, and then Ed does.
        "2026-04-02,1,": "Ed Bob Ann",
        "2026-04-04,1,monthly": "Bob Ed Ann",
        "2026-04-07,1,": "Flo Ed Bob",
    }
    rows = [
        f"{game},{name},{place},{names.split()[0] * (place > 1)}"
        for game, names in reversed(games.items())
        for place, name in enumerate(names.split(), 1)
    ]
    load(league, "\n".join(["date,game,final,player,place,eliminated_by", *rows]))
    assert earned(league, "final_chips") == {"Cy": 2, "Di": 1, "Flo": 1}
    assert earned(league, "cards") == {"Flo": 1}
    assert "scores match" in run("verify", league.slug)[0]

    warnings = save(
        league, "2026-04-04", "Ed", "Bob", final="monthly", at="Home", over=league.games.get(final="monthly")
    )
    assert any("Crown bounty was on Bob, and would now be on Ed" in warning for warning in warnings)
    [warning] = save(league, "2026-03-11", "Bob", at="Home")
    assert "2026-03-17 at Home, game 1: the Jersey bounty was on Ann, and would now be on Bob" in warning


def test_points_beside_places_are_checked_with_the_bounty_in(load):
    sheet = (
        "date,player,place,eliminated_by,points\n2026-03-03,Ann,1,,0\n2026-03-10,Bob,1,,{}\n2026-03-10,Ann,2,Bob,0\n"
    )
    league = make_league(LAST_WINNER)
    assert "the sheet says 5 points, but the rules give 25" in load(league, sheet.format(5), "--dry-run")
    assert "the sheet says" not in load(league, sheet.format(25)) + load(league, sheet.format(25))


def test_an_export_keeps_the_wearers_that_the_tables_played_against(load):
    league = make_league(LAST_WINNER)
    first = play(league, "2026-03-03", "Ann", "Bob")
    play(league, "2026-03-10", "Cy", out("Bob", "Cy"), out("Ann", "Bob"))
    play(league, "2026-03-17", "Di", out("Ann", "Di"))
    save(league, "2026-03-03", "Bob", "Ann", over=first)
    play(league, "2026-03-12", "Ann")
    sheet, copy = exported(league), make_league(dump_rules(league))
    load(copy, sheet)
    assert earned(copy) == earned(league) == {"Bob": 25}
    assert exported(copy) == sheet
    versions = list(league.games.values_list("version"))
    load(league, sheet)
    assert list(league.games.values_list("version")) == versions

    load(league, sheet.replace("Ann [champ]", "Bob [champ]"), "--replace")
    assert earned(league) == {"Cy": 25}
    undo_import(Import.objects.filter(league=league).latest("pk"))
    assert earned(league) == {"Bob": 25}


@pytest.mark.parametrize(
    ("cell", "words"), [("Ann", "such as"), ("Zed [champ]", "not listed in this game"), ("Ann [x]", "no bounty “x”")]
)
def test_a_wearers_cell_that_cannot_be_read_is_refused(load, cell, words):
    with pytest.raises(Exception, match=words):
        load(make_league(LAST_WINNER), f"date,player,place,wearers\n2026-03-03,Ann,1,{cell}\n")
    assert not Game.objects.exists()


def test_undoing_an_import_removes_a_winner_who_never_came_back(load):
    league = make_league(LAST_WINNER)
    load(league, "date,player,place\n2026-03-03,Ann,1\n")
    play(league, "2026-03-10", "Bob", at="Home")
    undo_import(Import.objects.get())
    assert [one.name for one in Player.objects.all()] == ["Bob"]


def test_the_bounty_follows_a_merge_and_its_undoing():
    league = make_league(LAST_WINNER)
    play(league, "2026-03-03", "Anne", "Bob")
    play(league, "2026-03-10", "Bob", out("Anne", "Bob"))
    with writing(league) as write:
        merge = merge_players(write, player(league, "Ann"), player(league, "Anne"))
    assert earned(league) == {"Bob": 25}
    with writing(league) as write:
        undo_merge(write, merge.pk)
    assert earned(league) == {"Bob": 25}


def test_the_screens_the_site_and_the_api_say_who_wears_it(client):
    league = make_league(LAST_WINNER + 'per = "venue"')
    play(league, "2026-03-03", "Ann", "Bob")
    game = play(league, "2026-03-10", "Bob", out("Ann", "Bob"))
    client.force_login(staff(league))
    admin, asked = "/admin/tournaments/game", {"venue": venue(league).pk, "date": "2026-03-17"}
    assert "The Champ bounty is on Bob, if they play." in client.get(f"{admin}/add/", asked).text
    asked["date"] = "2026-03-01"
    assert client.get(f"{admin}/wearers/", asked).json() == {"sentences": ["The Champ bounty is on nobody."]}
    assert "The Champ bounty is on Ann" in client.get(f"{admin}/{game.pk}/change/").text
    assert "Champ bounty</span>" in client.get(f"{admin}/{game.pk}/result/").text
    assert "Bounty: Champ" in client.get(reverse("site:game", args=[league.slug, game.pk])).text
    assert "previous game at the same venue" in client.get(reverse("site:scoring", args=[league.slug])).text
    finishes = client.get(f"/api/v1/leagues/{league.slug}/games/{game.pk}").json()["finishes"]
    assert [finish["bounties_worn"] for finish in finishes] == [[], ["Champ"]]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('on = "loser"', "bounties.b.on: must be one of last-winner, leader, champion"),
        ('on = "leader"\nboard = "points"', "bounties.b.final: is needed"),
        ('on = "leader"\nfinal = "monthly"', "bounties.b.board: is needed"),
        ('on = "champion"\nfinal = "yearly"', "bounties.b.final: must be one of monthly"),
        ('on = "last-winner"\nboard = "points"', "bounties.b.board: is only for"),
        ('on = "last-winner"\nper = "night"', "bounties.b.per: must be one of"),
        ('per = "venue"', "bounties.b.on: is needed"),
    ],
)
def test_keys_that_do_not_fit_together_are_refused(keys, words):
    with pytest.raises(Refused, match=words):
        read_text(f"{TITLES}[bounties.b]\n{keys}")


def test_game_night_shows_the_wearer_and_keeps_them_once_play_has_started():
    def wearers():
        return [(person.name, person.bounty) for person in GameViewModel(host.hosted).wearers]

    league = make_league(LAST_WINNER + "from_players = 3")
    play(league, "2026-02-24", "Bob", "Ann")
    host = Host(league).check_in("Ann", "Bob")
    assert wearers() == []
    host.check_in("Cy").tap("start")
    play(league, "2026-03-03", "Cy", at="Another Bar")
    assert wearers() == [("Bob", "Champ")]
    host.bust("Cy", by="Bob").bust("Bob", by="Ann")
    host.tap("confirm", seen=len(host.hosted.steps))
    assert earned(league) == {"Ann": 25}
    host = host.next_game()
    assert wearers() == [("Ann", "Champ")]


def test_the_champion_is_that_of_the_heat_that_holds_the_game():
    league = make_league(TITLES.replace("months = 1", 'months = 1\nper = "venue"'))
    for at, champion in (("Anchor", "Ann"), ("Bell", "Bob")):
        play(league, "2026-03-03", "Ann", "Bob", at=at)
        play(league, "2026-04-04", champion, final="monthly", at=at)
    play(league, "2026-04-07", "Cy", out("Di", "Cy"), out("Ann", "Cy"), out("Bob", "Di"), at="Anchor")
    assert earned(league, "cards") == {"Cy": 1}
