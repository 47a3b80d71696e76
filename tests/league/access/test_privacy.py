import pytest
from django.contrib.auth.models import AnonymousUser

from league.access.privacy import Privacy, short_name, visible_leagues
from league.rules.engine.facts import Line
from league.rules.versions import rulebook
from tests.support.leagues import make_league, player, staff


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("Dana Reyes", "Dana R."),
        ("Reyes, Dana", "Dana R."),
        ("Dana M. Reyes Jr.", "Dana R."),
        ("Dana Reyes, Jr.", "Dana R."),
        ("Dana R", "Dana R."),
        ("D.Reyes", "D. R."),
        ("dana_reyes", "dana R."),
        ("Mary-Jo 'Ace' Ørsted", "Mary-Jo Ø."),
        ("Dana", "Dana"),
        ("Player 12", "Player 12"),
    ],
)
def test_a_short_name_is_the_first_name_and_an_initial(name, short):
    assert short_name(name) == short


def test_a_search_does_not_reveal_a_hidden_surname(db):
    league = make_league(short_names=True)
    dana = player(league, "Dana Reyes", number="77")
    for query in ("reyes", "dana re", "eye", "\0", ""):
        assert Privacy(league).search(query) == []
    for query in ("dan", "DANA R.", "#077"):
        assert Privacy(league).search(query) == [(dana.pk, "Dana R.", "77")]


def test_a_search_finds_a_public_surname_in_its_own_league_only(db):
    league = make_league()
    dana = player(league, "Dana Réyes", number="77")
    player(make_league(), "Tom Reyes")
    assert Privacy(league).search("reyes") == [(dana.pk, "Dana Réyes", "77")]


def test_hidden_money_takes_its_measures_and_boards_with_it(db):
    league = make_league('extends = "bounty-game"\n[boards.cash]\nformula = "prize"', hide_money=True)
    privacy = Privacy(league)
    assert list(privacy.boards(rulebook(league).on())) == ["wins", "points", "average", "games", "knockouts"]
    assert privacy.measures(["games", "profit", "spent", "prizes", "bounty_money"]) == ("games",)


def test_hidden_money_leaves_only_the_lines_that_hold_something_else(db):
    lines = [Line("2nd of 9"), Line("Buy-in", spent=30), Line("Bounty", points=5, bounty_money=5)]
    assert Privacy(make_league(hide_money=True)).lines(lines) == [Line("2nd of 9"), Line("Bounty", points=5)]
    assert Privacy(make_league()).lines(lines) == lines


def test_a_private_league_is_visible_to_its_own_people_only(db):
    public, private = make_league(), make_league(private=True)
    for user, leagues in (
        (AnonymousUser(), {public}),
        (staff(public), {public}),
        (staff(private, "member"), {public, private}),
    ):
        assert set(visible_leagues(user)) == leagues
        assert Privacy(private).admits(user) == (private in leagues)
