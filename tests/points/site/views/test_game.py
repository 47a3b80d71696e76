from league.changes.writing import writing
from tests.support.leagues import make_league, play
from tests.support.pages import read
from tournaments.models import Game
from tournaments.results.games import set_status


def test_a_game_lists_its_finishes_with_what_each_earned(client):
    league = make_league()
    game = play(
        league,
        "2026-03-03",
        "Ann",
        {"player": "Bob", "eliminated_by": ["Ann"], "bounty_worn": "table"},
        {"player": "Cy", "guest": True},
        {"player": "Dee", "place": None, "disqualified": True},
        players=9,
    )
    text = read(client, league, f"games/{game.pk}/")
    assert "1 Ann 190 Played 40 1st of 9 100 Won the game 1 win Table bounty on Bob 50" in text
    assert "2 Bob Out to Ann 120" in text
    assert "3 Cy Guest – Dee Disqualified 0" in text
    assert "5 more played" in text


def test_a_voided_game_shows_no_results(client, league):
    game = play(league, "2026-03-19", "Dee")
    assert "Dee" in read(client, league, f"games/{game.pk}/")
    with writing(league) as write:
        set_status(write, game, Game.Status.VOID, "Entered twice")
    assert read(client, league, f"games/{game.pk}/") == (
        "Voided on 20 March 2026. No reason was given. "
        "This game was voided It counts for nothing on any board. Something wrong?"
    )
    assert "Dee" not in read(client, league, "games/")
