import pytest

from league.core.errors import Refused
from league.core.names import fold, fold_number, natural_order
from league.core.tabular import guard, unguard
from league.models import PlayerAlias
from league.roster.finding import find_player, players_named, venue_named
from tests.support.leagues import make_league, player, venue


@pytest.mark.parametrize(("one", "other"), [("dana  r.", "Dana R"), ("C-B", "CB"), ("ZOË", "zoe"), ("Søren", "Soren")])
def test_case_accents_punctuation_and_spaces_do_not_make_another_name(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(("one", "other"), [("C B", "CB"), ("Jon", "John"), ("???", "!!!"), ("राम", "रमा")])
def test_nothing_looser_matches(one, other):
    assert fold(one) != fold(other)


def test_a_number_is_the_same_however_a_spreadsheet_saved_it():
    assert {fold_number(text) for text in ("42", "0042", "#42", "42.0", " 42 ")} == {"42"}


def test_game_2_comes_before_game_10():
    assert sorted(["10", "late", "2"], key=natural_order) == ["2", "10", "late"]


@pytest.mark.parametrize("text", ["=Ace=", "@home", "'=quoted", "'Arry", "-", "plain"])
def test_guarded_text_cannot_run_and_comes_back_unchanged(text):
    assert guard(text)[0] not in "=+-@"
    assert unguard(guard(text)) == text


@pytest.mark.django_db
def test_a_provisional_number_gives_way_but_a_real_one_does_not():
    league = make_league()
    ann = player(league, "Ann")
    player(league, "Bob", number=ann.number)
    assert find_player(league, ann.number).name == "Bob"
    assert find_player(league, "ann").number != ann.number
    with pytest.raises(Refused, match="belongs to Bob"):
        player(league, "Cy", number=ann.number)


@pytest.mark.django_db
@pytest.mark.parametrize("name", ["Ann", "100%s 'sure'", "1"])
def test_a_name_finds_its_holders_and_aliases_in_its_own_league_only(name):
    league, other = make_league(), make_league()
    own, nicknamed, stranger = player(league, name), player(league, "Bob"), player(other, name)
    PlayerAlias.objects.create(league=league, player=nicknamed, name=name, key=fold(name))
    bar = venue(other, name)
    assert (players_named(league, name.upper()), players_named(other, name)) == ([own, nicknamed], [stranger])
    assert (venue_named(league, name), venue_named(other, name)) == (None, bar)
