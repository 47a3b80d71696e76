import pytest

from league.changes.writing import writing
from league.models import Player
from league.roster.saving import save_player
from tests.support.leagues import make_league, play, player, run
from tournaments.identity.duplicates import likely_duplicates, restore_pair, tell_apart

pytestmark = pytest.mark.django_db


@pytest.fixture
def league():
    league = make_league("pub-league")
    play(league, "2026-03-03", "Jonathan Weeks", "John Smith", "Dana Reyes", "Dina Reyes")
    play(league, "2026-03-10", "Jonathon Weeks", "Smith, John", "Pat Quinn")
    player(make_league(), "Pat Quin")
    return league


def queue(league):
    names = dict(Player.objects.values_list("pk", "name"))
    return [(names[one], names[other]) for one, other in likely_duplicates(league)]


def test_close_names_are_listed_newest_first_unless_they_played_one_game(league):
    assert queue(league) == [("John Smith", "Smith, John"), ("Jonathan Weeks", "Jonathon Weeks")]
    play(league, "2026-03-17", "John Smith", "Smith, John")
    assert queue(league) == [("Jonathan Weeks", "Jonathon Weeks")]


def test_the_queue_follows_new_renamed_merged_and_unmerged_players(league):
    before = queue(league)
    quin = player(league, "Pat Quin")
    assert queue(league) == [("Pat Quinn", "Pat Quin"), *before]
    with writing(league) as write:
        quin.name = "Someone Else"
        save_player(write, quin)
    assert queue(league) == before
    run("merge_players", league.slug, "John Smith", "Smith, John")
    assert queue(league) == before[1:]
    run("unmerge_players", league.slug, "Smith, John")
    assert queue(league) == before


def test_two_people_told_apart_are_not_asked_about_again(league):
    pair = player(league, "Jonathon Weeks"), player(league, "Jonathan Weeks")
    with writing(league) as write:
        tell_apart(write, *pair)
    assert queue(league) == [("John Smith", "Smith, John")]
    with writing(league) as write:
        restore_pair(write, *reversed(pair))
    assert len(queue(league)) == 2


def test_asking_again_costs_one_query(league, django_assert_num_queries):
    first = likely_duplicates(league)
    with django_assert_num_queries(1):
        assert likely_duplicates(league) == first
