import threading

import pytest
from django.core.management import CommandError
from django.db import connection

from league.changes.writing import writing
from league.models import AuditEntry, Player, Suspension
from tests.support.leagues import figures, give, make_league, play, player, run, venue
from tests.support.sheets import SAMPLES, games, load, refusal, sample
from tournaments.identity.anonymise import anonymise
from tournaments.models import Adjustment, Award, Game, Import
from tournaments.results.games import set_status

GAME = "date,player,place\n2026-03-03,Ann,1\n2026-03-03,Bob,2\n"
SWAPPED = "date,player,place\n2026-03-03,Bob,1\n2026-03-03,Ann,2\n"


def numbers(league):
    return {(p.name, p.number, p.provisional) for p in league.player_set.all()}


def test_the_commands_import_the_samples(league):
    for what in ("venues", "players", "results", "awards", "adjustments"):
        out, err = run(f"import_{what}", league.slug, SAMPLES / f"{what}.csv")
        assert " new " in out
        assert err == ""
        assert "Nothing was stored" in run(f"import_{what}", league.slug, SAMPLES / f"{what}.csv")[0]
    assert figures(league) == {
        "Ann Lee": 140 + 120 + 2 * 25 + 20 + 1260.5,
        "Bob O'Hara": 120 + 120 + 25 + 840,
        "José Núñez": 110 + 140 - 50,
        "Jonathan Weeks": 140,
    }
    assert Import.objects.get(what="results").files.get().content() == (SAMPLES / "results.csv").read_bytes()


def test_every_problem_is_listed_and_nothing_of_any_file_is_stored(league, tmp_path):
    (tmp_path / "good.csv").write_text(GAME)
    (tmp_path / "bad.csv").write_text("Date,Name,Pos,Field\n2026-03-10,Ann,1,3\n,Cy,2.7,\n,Ann,2,\n,Di,9,")
    with pytest.raises(CommandError) as refused:
        run("import_results", league.slug, *(tmp_path / name for name in ("good.csv", "bad.csv", "gone.csv")))
    for problem in (
        "bad.csv, row 3, column Pos (Cy): “2.7” is not a place",
        "bad.csv, row 4, column Name: Ann is listed twice",
        "bad.csv, row 5, column Pos: Di's place 9 is beyond the field of 3",
        "gone.csv: the file can't be opened",
    ):
        assert problem in str(refused.value)
    assert [model.objects.count() for model in (Game, Player, Import)] == [0, 0, 0]


def test_a_dry_run_stores_nothing_and_refuses_what_the_real_run_would(db):
    league = make_league('[games.regular]\ntiers = [{ from_players = 1, formula = "10 / (2 - place)" }]')
    for dry_run in (True, False):
        assert "Bob" in refusal(league, GAME, dry_run=dry_run)
    entries = AuditEntry.objects.count()
    assert load(league, "date,player,place\n2026-03-03,Ann,1", dry_run=True).plan.summary() == "1 new game"
    assert (Player.objects.count(), AuditEntry.objects.count()) == (0, entries)


def test_a_different_game_needs_replace_and_a_hand_correction_is_pointed_out(league):
    play(league, "2026-03-03", "Ann", "Bob")
    assert load(league, GAME).plan.summary() == "1 unchanged game"
    assert "by hand with different content (Ann: was place 1, now place 2; Bob:" in refusal(league, SWAPPED)
    assert "by hand, and this sheet overwrites that" in load(league, SWAPPED, replace=True).warnings[0]
    assert figures(league) == {"Bob": 140, "Ann": 120}


def test_a_game_is_the_same_after_its_venue_gains_a_table(league):
    load(league, GAME)
    load(league, "venue,tables\nHome,3", "venues")
    assert load(league, GAME).plan.changes_nothing


def test_a_void_game_stays_void(league):
    game = play(league, "2026-03-03", "Ann", "Bob")
    with writing(league) as write:
        set_status(write, game, Game.Status.VOID)
    assert "stays void" in load(league, GAME, replace=True).warnings[0]
    assert figures(league) == {}


def test_two_files_may_repeat_a_game_but_not_contradict_it(league):
    assert "also in a.csv" in refusal(league, {"a.csv": GAME, "b.csv": SWAPPED})
    assert load(league, {"a.csv": GAME, "b.csv": GAME}).plan.summary() == "1 new game"


def test_points_beside_places_are_only_checked(league):
    (warning,) = load(league, "date,player,place,pts\n2026-03-03,Ann,1,145\n,Bob,2,120").warnings
    assert "row 2, column pts (Ann): the sheet says 145 points, but the rules give 140" in warning
    assert figures(league)["Ann"] == 140


def test_a_near_name_is_pointed_out_and_never_merged(league):
    player(league, "John Smith"), venue(league, "The Anchor")
    text = 'date,venue,player,place\n2026-03-03,Anchor,"Smith, John",1'
    assert refusal(league, text, no_new=True).count("--no-new") == 2
    warnings = " ".join(load(league, text).warnings)
    assert "“Anchor” is close to “The Anchor”" in warnings
    assert "“Smith, John” is close to “John Smith”" in warnings
    assert (league.player_set.count(), league.venue_set.count()) == (2, 2)


def test_a_provisional_number_gives_way(league):
    load(league, "player\nAnn\nBob\nCy", "players")
    load(league, "date,number,player,place\n2026-03-03,2,Ann,1\n,3,Di,2")
    assert numbers(league) == {("Ann", "2", False), ("Di", "3", False), ("Bob", "4", True), ("Cy", "5", True)}
    assert figures(league) == {"Ann": 140, "Di": 120}


def test_namesakes_are_told_apart_by_number_whatever_the_order_of_rows(league):
    text = "date,number,player,place\n2026-03-03,,Chris,1\n2026-03-10,4,Chris,1\n,5,Chris,2"
    assert "row 2, column player: 2 players are called “Chris”; give the number, 4 or 5" in refusal(league, text)


def test_a_number_decides(league):
    player(league, "Ann", number="7")
    assert "number 7 is Ann, not “Bob”" in refusal(league, "date,number,player\n2026-03-03,7,Bob")
    assert "no player has the number 8" in refusal(league, "date,number,place\n2026-03-03,8,1")
    load(league, "date,number,place\n2026-03-03,007,1")
    assert figures(league) == {"Ann": 140}


def test_a_known_player_is_updated_and_a_blank_leaves_what_is_stored(league):
    sample(league, "players.csv", "players")
    text = "player,guest,referred_by,suspended_from\nHal Dealer,,Annie,2026-06-01\nJonathan Weeks,,,2026-07-01"
    assert load(league, text, "players").plan.summary() == "2 changed players"
    hal = league.player_set.get(number="105")
    assert (hal.guest, hal.referred_by.name, hal.suspensions.get().end) == (True, "Ann Lee", None)
    assert Suspension.objects.filter(player__number="104").count() == 2


def test_only_replace_renames_a_player(league):
    player(league, "Ann Lee", number="7")
    assert "--replace" in refusal(league, "number,player\n7,Ann Ray", "players")
    load(league, "number,player\n7,Ann Ray", "players", replace=True)
    assert [(p.name, p.aliases.get().name) for p in league.player_set.all()] == [("Ann Ray", "Ann Lee")]


@pytest.mark.parametrize(
    ("what", "text", "cause"),
    [
        ("players", "player,referred_by\nAnn,Ann", "their own referrer"),
        ("players", "player,referred_by\nAnn,Zed", "“Zed” is not a known player"),
        ("players", "player,guest\nAnn,yes\nann,no", "an earlier row"),
        ("players", "player,suspended_from,suspended_until\nAnn,2026-03-02,2026-03-01", "before the first"),
        ("venues", "venue,aliases\nA,\nB,a", "already names A"),
        ("venues", "venue,tables\nA,0", "not from 1"),
        ("awards", "date,game,player,award\n2026-03-03,1,Ann,league-hand", "did not play in game 1"),
        ("awards", "date,player,award\n2026-03-03,Ann,trophy", "no award “trophy”"),
        ("adjustments", "date,player,points,note\n2026-03-03,Ann,5,", "needs a note"),
        ("adjustments", "date,player,wins,note\n2026-03-03,Ann,1.5,x", "not a whole number"),
    ],
)
def test_a_bad_row_is_refused_in_a_dry_run_too(league, what, text, cause):
    message = refusal(league, text, what, dry_run=True)
    assert cause in message
    assert "sheet.csv, row " in message


def test_equal_awards_add_up_and_another_count_needs_replace(league):
    row = "2026-03-03,Ann,league-hand,{}\n"
    header = "date,player,award,count\n"
    give(league, "2026-03-03", "Ann", "league-hand", count=3)
    assert load(league, header + row.format(1) + row.format(2), "awards").plan.changes_nothing
    assert "a count of 3, not 1" in refusal(league, header + row.format(1), "awards")
    load(league, header + row.format(0), "awards", replace=True)
    assert not Award.objects.exists()


def test_equal_adjustments_add_up_and_zero_removes_one(league):
    header = "date,player,points,note\n"
    load(league, header + "2026-03-03,Ann,-20,Fine\n" * 2, "adjustments")
    assert figures(league) == {"Ann": -40}
    assert "points: was -40, now 0" in refusal(league, header + "2026-03-03,Ann,0,Fine", "adjustments")
    load(league, header + "2026-03-03,Ann,0,Fine", "adjustments", replace=True)
    assert not Adjustment.objects.exists()


def test_anonymising_removes_the_kept_files_that_name_the_player(league):
    load(league, {"a.csv": "first name,last name\nAnn,LEE", "b.csv": "player\nAnn Ray\nBob Lee"}, "players")
    with writing(league) as write:
        anonymise(write, player(league, "Ann Lee"))
    assert [file.name for file in Import.objects.get().files.all()] == ["b.csv"]


@pytest.mark.django_db(transaction=True)
def test_imports_at_the_same_moment_make_no_duplicates():
    league, together, failures = make_league(), threading.Barrier(4), []

    def work(day):
        try:
            own = type(league).objects.get(pk=league.pk)
            together.wait(60)
            load(own, GAME + GAME.replace("03-03", f"04-0{day}").partition("\n")[2])
        except Exception as error:
            failures.append(error)
        finally:
            connection.close()

    threads = [threading.Thread(target=work, args=[day]) for day in range(1, 5)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert failures == []
    assert (len(games(league)), league.player_set.count()) == (5, 2)
    assert figures(league) == {"Ann": 5 * 140, "Bob": 5 * 120}


def test_a_dry_run_warns_of_awards_past_their_limits(db):
    league = make_league("wins-league")
    play(league, "2026-03-03", "Ann", "Bob", "Cy", "Di", "Ed")
    give(league, "2026-03-03", "Ann", "chip-card", game="1")
    text = "date,game,player,award,count\n2026-03-03,1,Bob,snack,3\n,1,Cy,snack,2\n,1,Ann,other-card,1"
    assert load(league, text, "awards", dry_run=True).warnings == [
        "sheet.csv, row 2 (Bob): snack earns nothing more: the limit is 2 a game.",
        "sheet.csv, row 4 (Ann): other-card earns nothing: not together with chip card.",
    ]
    assert len(load(league, text, "awards").warnings) == 2


@pytest.mark.parametrize(
    ("what", "columns", "cells"),
    [("players", "guest", "no"), ("awards", "award", "league-hand"), ("adjustments", "points,note", "5,Opening")],
)
def test_rows_are_loaded_and_stored_in_bulk(league, django_assert_max_num_queries, what, columns, cells):
    text = f"player,date,{columns}\n" + "".join(f"Player {n},2026-03-03,{cells}\n" for n in range(200))
    for summary in ("200 new", "200 unchanged"):
        with django_assert_max_num_queries(100):
            assert load(league, text, what).plan.summary().startswith(summary)
