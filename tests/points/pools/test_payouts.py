"""Who wins a pool's money, when it freezes, and how it reaches the ledger."""

from decimal import Decimal

import pytest
from django.core.management.base import CommandError

from league.changes.writing import writing
from league.core.date_ranges import DateRange
from points.models import LedgerPayout
from points.standings.boards import standings
from points.standings.filters import BoardQuery
from tests.support.leagues import VENUE, adjust, day, figures, make_league, play, player, run, table, venue
from tests.support.pools import KITTY, balances, close, enter, payouts
from tests.support.sheets import load
from tournaments.identity.venues import merge_venues
from tournaments.models import Game
from tournaments.results.games import set_status


def season_prizes(league, **more):
    return {name: amount for name, amount in figures(league, "season_prizes", **more).items() if amount}


def test_a_boards_payouts_reach_the_ledger_when_frozen_and_leave_it_on_reopening(league):
    assert (payouts(league), season_prizes(league)) == (["Leader,1,Ann,30", "Leader,2,Bob,20"], {})
    close(league)
    adjust(league, "2026-01-20", "Di", points=50)
    assert (payouts(league), season_prizes(league)) == (["Leader,1,Ann,30", "Leader,2,Bob,20"], {"Ann": 30, "Bob": 20})
    last = table("ledger", "home", "Ann")[-1]
    assert (last["date"], last["reason"], last["money"]) == ("2026-01-31", "Kitty: Leader, 1st", "30")
    run("reopen_period", "home", "monthly", "--date", "2026-01-31")
    assert (payouts(league), season_prizes(league)) == (["Leader,1,Di,30", "Leader,2,Ann,20"], {})


def test_a_finals_payouts_follow_late_games_entries_and_suspensions(league):
    close(league)
    play(league, "2026-02-07", "Cy", "Di", "Ann", final="monthly")
    assert season_prizes(league) == {"Ann": 30, "Bob": 20, "Cy": 42, "Di": 28}
    play(league, "2026-01-30", "Di", "Cy")
    enter(league, "2026-01-31,kitty,20,Raffle")
    assert season_prizes(league) == {"Ann": 30, "Bob": 20, "Cy": 60, "Di": 40}
    load(league, "player,suspended_from,suspended_until\nCy,2026-02-01,2026-02-01\nBob,2026-01-01,", "players")
    assert season_prizes(league) == {"Ann": 70, "Bob": 20, "Di": 60}
    assert balances(league) == ["0,100,30,20,150,0"]


def test_guests_and_the_disqualified_are_skipped_and_the_last_game_decides(league):
    play(league, "2026-02-06", "Ann", "Bob", final="monthly")
    out = {"player": "Bob", "place": None, "disqualified": True}
    play(league, "2026-02-07", {"player": "Ann", "guest": True}, out, "Cy", "Di", final="monthly")
    assert payouts(league, "2026-01-31", "player", "place", "amount", "item")[2:] == ["Cy,1,42,Cup", "Di,2,28,"]


def test_a_prize_typed_on_a_final_is_a_season_prize_and_lists_nobody(league):
    typed = [{"player": name, "prize": Decimal(5)} for name in ("Ann", "Newcomer")]
    assert season_prizes(league) == {}
    final = play(league, "2026-02-07", "Cy", "Di", *typed, final="monthly")
    assert season_prizes(league) == {"Ann": 5, "Cy": 42, "Di": 28}
    assert season_prizes(league, span=DateRange(None, day("2026-02-06"))) == {"Cy": 42, "Di": 28}
    assert (figures(league, "prizes")["Ann"], figures(league, "profit")["Ann"]) == (0, -20)
    assert [(row["date"], row["money"]) for row in table("ledger", "home", "Newcomer")] == [("2026-02-07", "5")]
    with writing(league) as write:
        set_status(write, final, Game.Status.VOID)
    assert season_prizes(league) == {}


def test_at_a_venue_or_region_only_the_races_inside_it_count():
    races = {"league": 100, "region": 10, "venue": 1}
    rows = [f'{{ name = "{per}", board = "points", per = "{per}", amounts = [{n}] }}' for per, n in races.items()]
    league = make_league(f"{KITTY.partition('payouts')[0]}payouts = [{', '.join(rows)}]")
    load(league, "venue,region\nThe Anchor,North", "venues")
    play(league, "2026-01-06", "Ann", "Bob")
    close(league)
    boards = [
        standings(league, BoardQuery(**one).board_filter(league)) for one in ({}, {"region": "North"}, {"venue": VENUE})
    ]
    assert [board[0].totals.value("season_prizes") for board in boards] == [111, 11, 1]


def test_a_late_venue_adds_no_race_to_a_frozen_payout_and_a_merged_one_keeps_its_prize():
    league = make_league(KITTY.replace("amounts = [30, 20]", 'per = "venue", amounts = [30]'))
    play(league, "2026-01-06", "Ann", "Bob")
    play(league, "2026-01-07", "Bob", "Ann", at="The Bell")
    close(league)
    play(league, "2026-01-08", "Cy", "Ann", at="The Crown")
    play(league, "2026-02-07", "Cy", "Di", final="monthly")
    with writing(league) as write:
        merge_venues(write, venue(league), venue(league, "The Bell"))
    # 100 + 3 x 10, less two venues' 30.
    expected = ["The Anchor,Ann,30", "The Anchor,Bob,30", ",Cy,42", ",Di,28"]
    assert payouts(league, "2026-01-31", "race", "player", "amount") == expected


def test_a_frozen_payout_follows_a_merge_and_its_undoing(league):
    close(league)
    play(league, "2026-02-03", "Annie", "Bob")
    run("merge_players", "home", "Annie", "Ann")
    assert (payouts(league)[0], season_prizes(league)) == ("Leader,1,Annie,30", {"Annie": 30, "Bob": 20})
    run("unmerge_players", "home", "Ann")
    assert season_prizes(league) == {"Ann": 30, "Bob": 20}


def test_verify_finds_a_payout_that_was_tampered_with_and_rescore_mends_it(league):
    close(league)
    LedgerPayout.objects.filter(player=player(league, "Ann")).update(amount=1)
    with pytest.raises(CommandError, match="differ"):
        run("verify", "home")
    run("rescore", "home")
    assert "match the facts" in run("verify", "home")[0]
