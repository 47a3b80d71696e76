import pytest

from league.changes.writing import writing
from league.core.errors import Refused
from league.models import PlayerAlias, Region, Suspension
from tests.support.leagues import draft, figures, give, play, player, run
from tests.support.sheets import games, load, sample
from tournaments.identity.players import merge_players, undo_merge
from tournaments.imports.apply.undoing import undo_import
from tournaments.models import Event, Game
from tournaments.results.games import GameSave, set_status
from tournaments.results.submitting import save_game

GAME = "date,player,place\n2026-03-03,Ann,1\n2026-03-03,Bob,2\n"


def everything(league):
    players = league.player_set.values_list("name", "number", "provisional", "guest", "referred_by")
    venues = league.venue_set.values_list("name", "region", "tables")
    counts = [model.objects.count() for model in (PlayerAlias, Region, Suspension, Event)]
    return figures(league), games(league), set(players), set(venues), counts


def test_undoing_each_import_in_turn_passes_back_through_every_state(league):
    play(league, "2026-03-03", "Ann Lee", {"player": "Zed", "eliminated_by": ["Ann Lee"], "prize": 5})
    steps = [
        lambda: sample(league, "venues.csv", "venues"),
        lambda: load(league, "number,player,guest\n2,Ann Lee,\n1,Zed,yes", "players"),
        lambda: load(league, "number,player,aliases,referred_by\n9,Bob O'Hara,Bobby; #77,Cy\n8,Cy,,Bobby", "players"),
        lambda: load(league, "number,player,suspended_from\n2,Ann Ray,2026-01-01", "players", replace=True),
        lambda: sample(league, "results.csv", replace=True),
        lambda: sample(league, "awards.csv", "awards"),
        lambda: sample(league, "adjustments.csv", "adjustments"),
        lambda: load(
            league, "date,player,wins,note\n2026-02-28,Ann Lee,0,Brought forward", "adjustments", replace=True
        ),
        lambda: load(league, "date,player,place\n2026-03-19,Cy,1", venue="Café Noir", replace=True),
    ]
    history = [(everything(league), step().record) for step in steps]
    for before, record in reversed(history):
        assert everything(league) != before
        assert undo_import(record) == []
        assert everything(league) == before
    assert Game.objects.get().by_hand


def test_an_undo_that_would_lose_a_later_change_is_refused(league):
    first = load(league, GAME).record
    load(league, GAME.replace("Bob", "Cy"), replace=True)
    with pytest.raises(Refused, match="2026-03-03 at Home, game 1 has been changed since"):
        undo_import(first)
    assert figures(league) == {"Ann": 140, "Cy": 120}


def test_a_game_that_has_since_been_given_awards_is_not_removed(league):
    record = load(league, GAME).record
    give(league, "2026-03-03", "Ann", "league-hand", at="Home", game="1")
    with pytest.raises(Refused, match="awards"):
        undo_import(record)


def test_a_new_player_who_has_played_since_is_kept(league):
    record = load(league, GAME).record
    play(league, "2026-03-10", "Bob")
    _, err = run("undo_import", league.slug, record.pk)
    assert "used since: Bob" in err
    assert [found.name for found in league.player_set.all()] == ["Bob"]
    assert figures(league) == {"Bob": 140}
    with pytest.raises(Refused, match="already been undone"):
        undo_import(record)


def as_the_first_release_left_it(record):
    del record.journal["digests"]
    record.save()
    return record


BY_RELEASE = pytest.mark.parametrize(
    "kept", [lambda record: record, as_the_first_release_left_it], ids=["now", "first"]
)


@BY_RELEASE
def test_a_void_blocks_an_undo_only_until_the_game_is_restored(league, kept):
    record = kept(load(league, GAME).record)
    with writing(league) as write:
        set_status(write, Game.objects.get(), Game.Status.VOID)
    with pytest.raises(Refused, match="has been changed since"):
        undo_import(record)
    with writing(league) as write:
        set_status(write, Game.objects.get(), Game.Status.FINISHED)
    undo_import(record)
    assert games(league) == {}


@BY_RELEASE
def test_a_merge_blocks_an_undo_only_until_it_is_undone(league, kept):
    play(league, "2026-03-03", "Bob", "Ann")
    play(league, "2026-03-10", "Zed")
    before = everything(league)
    text = "date,player,place,prize,out by,buy in\n2026-03-03,Cy,1,7.50,,5.0\n,Ann,2,,Cy,\n,Bob,2,,Cy; Ann,"
    record = kept(load(league, text, replace=True).record)
    with writing(league) as write:
        merge = merge_players(write, player(league, "Zed"), player(league, "Cy"))
    with pytest.raises(Refused, match="has been changed since"):
        undo_import(record)
    with writing(league) as write:
        undo_merge(write, merge.pk)
    assert undo_import(record) == []
    assert everything(league) == before


def test_an_edit_that_was_typed_back_does_not_block_an_undo(league):
    record = load(league, GAME).record
    for order in (["Bob", "Ann"], ["Ann", "Bob"]):
        with writing(league) as write:
            save_game(write, GameSave(draft(league, "2026-03-03", *order, at="Home"), Game.objects.get().pk))
    undo_import(record)
    assert games(league) == {}
