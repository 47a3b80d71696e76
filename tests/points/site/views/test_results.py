from tests.support.leagues import make_league, play
from tests.support.pages import read


def test_results_run_from_the_latest_and_can_be_kept_to_a_venue(client, league):
    text = read(client, league, "games/")
    assert text.index("Bob Baker") < text.index("Ann Archer") < text.index("Cy Young")
    assert read(client, league, "games/?venue=The Bell") == "Mar 17 Bob Baker The Bell · Game 1 · 3 players"


def test_every_winning_place_is_a_winner(client):
    league = make_league("wins-league")
    play(league, "2026-03-03", "Ann", "Bob", "Cy", "Dee", players=12)
    assert "Ann, Bob, Cy The Anchor" in read(client, league, "games/")
