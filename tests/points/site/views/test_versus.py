from tests.support.leagues import player
from tests.support.pages import page_of, read


def test_head_to_head_counts_only_the_games_that_both_played(client, league):
    text = read(client, league, page_of(league, "Ann Archer", f"versus/{player(league, 'Bob Baker').pk}/"))
    assert "Ann Archer 1–1 2 games Bob Baker" in text
    assert "1 Knocked the other out 0" in text
    assert "17 Mar 2026 The Bell 3rd 1st 3 Mar 2026 The Anchor 1st 2nd" in text


def test_rivals_are_offered_by_how_often_they_met_and_anyone_can_be_found(client, league):
    path = page_of(league, "Ann Archer", "versus/")
    assert "Cy Young 3 games together Bob Baker 2 games together" in read(client, league, path)
    stranger = player(league, "Dee Dunn")
    assert client.get(f"/{league.slug}/{path}?q=dunn").url == f"/{league.slug}/{path}{stranger.pk}/"
    assert "They haven't met" in read(client, league, f"{path}{stranger.pk}/")
