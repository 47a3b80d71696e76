import pytest

from league.changes.writing import writing
from league.core.date_ranges import month_range
from league.models import Player
from league.roster.saving import save_player
from tests.support.leagues import adjust, figures, give, make_league, play, player, table
from tournaments.models import Game
from tournaments.results.games import set_status

pytestmark = pytest.mark.django_db


def test_a_void_game_and_its_awards_earn_nothing_until_restored():
    league = make_league()
    game = play(league, "2026-03-03", "Ann", "Bob")
    give(league, "2026-03-03", "Bob", "league-hand", game="1")
    assert figures(league) == {"Ann": 140, "Bob": 145}
    with writing(league) as write:
        set_status(write, game, Game.Status.VOID)
    assert figures(league) == {}
    with writing(league) as write:
        set_status(write, game, Game.Status.FINISHED)
    assert figures(league) == {"Ann": 140, "Bob": 145}


def test_a_referral_moves_to_the_newcomers_earliest_game():
    league = make_league()
    player(league, "Bob", referred_by=player(league, "Ann"))
    play(league, "2026-04-07", "Bob")
    assert figures(league, span=month_range("2026-04")) == {"Bob": 140, "Ann": 20}
    play(league, "2026-03-31", "Bob")
    assert figures(league, span=month_range("2026-04")) == {"Bob": 140}
    assert figures(league, span=month_range("2026-03")) == {"Bob": 140, "Ann": 20}


def test_a_referral_that_is_also_typed_as_an_award_counts_once():
    league = make_league()
    player(league, "Bob", referred_by=player(league, "Ann"))
    play(league, "2026-04-07", "Bob")
    give(league, "2026-04-07", "Ann", "referral")
    assert figures(league)["Ann"] == 20


def test_changing_the_referrer_moves_the_referral():
    league = make_league()
    bob = player(league, "Bob", referred_by=player(league, "Ann"))
    play(league, "2026-04-07", "Bob")
    bob.referred_by = player(league, "Cy")
    with writing(league) as write:
        save_player(write, bob)
    assert figures(league) == {"Bob": 140, "Cy": 20}


def test_a_player_made_a_guest_leaves_the_boards_but_keeps_their_place():
    league = make_league()
    play(league, "2026-03-03", "Ann", "Bob")
    adjust(league, "2026-03-01", "Ann", points=5)
    assert figures(league) == {"Ann": 145, "Bob": 120}
    ann = Player.objects.get(name="Ann")
    ann.guest = True
    with writing(league) as write:
        save_player(write, ann)
    assert figures(league) == {"Bob": 120}


def test_a_drink_chip_does_not_move_the_standings_revision():
    league = make_league("wins-league")
    play(league, "2026-03-03", "Ann", "Bob", players=9)
    before = league.standings_revision
    give(league, "2026-03-03", "Ann", "drink", game="1")
    assert league.standings_revision == before
    assert sum(int(row["chips"]) for row in table("ledger", league.slug, "Ann")) == 500
    give(league, "2026-03-03", "Ann", "straight-flush", game="1")
    assert league.standings_revision > before


def test_spending_a_card_never_earned_is_a_warning():
    league = make_league("wins-league")
    play(league, "2026-03-03", "Ann", "Bob", "Cy", players=9)
    assert give(league, "2026-03-03", "Cy", "chip-card", game="1") == []
    assert "Ann has spent more cards" in give(league, "2026-03-03", "Ann", "chip-card", game="1")[0]


def test_only_points_that_come_with_games_count_toward_the_average():
    league = make_league()
    play(league, "2026-03-03", "Ann", "Bob")
    play(league, "2026-03-10", "Bob", "Ann")
    adjust(league, "2026-03-01", "Ann", "Bonus", points=1000)
    adjust(league, "2026-03-01", "Ann", "Brought forward", points=50, games=2)
    adjust(league, "2026-03-02", "Ann", "Counted twice", points=-10, games=-2)
    assert figures(league, "average") == {"Ann": (140 + 120 + 50 - 10) / 2, "Bob": 130}
    assert figures(league) == {"Ann": 1300, "Bob": 260}
