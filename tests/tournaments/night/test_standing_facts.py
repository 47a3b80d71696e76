"""What is recorded once about a player, and filled in at every game."""

import pytest
from django.core.management import CommandError

from league.changes.writing import writing
from league.models import Player
from tests.support.forms import form_data
from tests.support.leagues import figures, give, make_league, play, player, run, staff
from tests.support.night import DATE, Host
from tests.support.pages import change
from tournaments.identity.players import merge_players, undo_merge
from tournaments.models import Award

pytestmark = pytest.mark.django_db
RULES = """
extends = "wins-league"
games.regular.min_players = 2
games.regular.winners = [{ wins = 1 }]
awards.member.points = 7
"""


@pytest.fixture
def league():
    return make_league(RULES)


def finish(host, *losers):
    host.start().bust(*losers, by=["Ann"])
    host.tap("confirm", seen=host.game.steps.count())
    return host


def test_the_coin_and_the_officials_bounty_need_no_tap(league):
    player(league, "Ann", standing_awards="coin/member")
    player(league, "Bob", wears_bounty="team", standing_awards="coin/member")
    host = Host(league).check_in("Ann", "Bob")
    # A bounty player starts with exactly 5,500.
    assert (host.stack("Ann"), host.stack("Bob")) == (3000 + 500, 5500)
    finish(host, "Bob")
    assert figures(league, "wins")["Ann"] == 1 + 1
    assert figures(league, board="points") == {"Ann": 7, "Bob": 7}
    assert host.next_game().stack("Ann") == 3500


def test_the_host_can_take_them_off_and_a_bounty_stays_off_for_the_night(league):
    player(league, "Ann", standing_awards="coin/member")
    player(league, "Bob", wears_bounty="team")
    host = Host(league).check_in("Ann", "Bob")
    for award in ("coin", "member"):
        host.tap("take-back", player="Ann", award=award, had=1)
    host.tap("wear", player="Bob", bounty="")
    following = finish(host, "Bob").next_game()
    assert (figures(league, "wins")["Ann"], Award.objects.count(), following.entry("Bob").bounty) == (1, 0, "")


def test_a_birthday_counts_on_its_day_and_once_a_year(league):
    player(league, "Ann", birthday="1990-03-03")
    player(league, "Bob", birthday="--03-04")
    host = Host(league).check_in("Bob")
    assert host.tap("check-in", player="Ann").warnings == ["It is Ann's birthday."]
    assert (host.stack("Ann"), host.stack("Bob")) == (3500, 3000)
    assert finish(host, "Bob").next_game().stack("Ann") == 3000

    assert Host(league, date="2027-03-03").check_in("Ann").stack("Ann") == 3500
    change(league, player(league, "Ann"), birthday="--06-02")
    assert Host(league, date="2026-06-02").check_in("Ann").stack("Ann") == 3000


def test_the_rules_limits_hold_and_what_they_lack_is_passed_over():
    league = make_league(RULES + 'awards.coin.excludes = ["apparel"]\nawards.member.max_per_night = 1')
    player(league, "Ann", standing_awards="apparel/coin/gone/member/chip-card", wears_bounty="gone")
    give(league, DATE, "Ann", "member")
    entry = Host(league).check_in("Ann").entry("Ann")
    assert (entry.bonuses, entry.bounty) == (["apparel"], "")


def test_a_manager_records_them_and_no_stored_game_changes(client, league):
    play(league, DATE, "Ann", {"player": "Bob", "eliminated_by": ["Ann"]})
    client.force_login(staff(league))
    url = f"/admin/league/player/{player(league, 'Bob').pk}/change/"
    typed = form_data(client.get(url)) | {"wears_bounty": "team", "standing_awards": ["coin", "member"]}
    assert client.post(url, typed | {"standing_awards": ["high-hand"]}).status_code == 200
    client.post(url, typed)
    client.post(url, form_data(client.get(url)) | {"phone": "555"})
    assert Player.objects.values_list("wears_bounty", "standing_awards").get(phone="555") == ("team", "coin/member")
    assert figures(league, "wins")["Ann"] == 1
    # The game screen has no use for chips.
    [found] = client.get("/admin/tournaments/game/players/", {"q": "Bob", "date": DATE}).json()["players"]
    assert (found["bounty"], found["awards"]) == ("team", ["member"])


def test_the_players_sheet_carries_them_both_ways(league, tmp_path):
    sheet = tmp_path / "players.csv"
    sheet.write_text(
        'player,wears_bounty,standing_awards\nAnn,Team,Off-duty dealer; coin\nBob,,\nCy,-,"Coin, Apparel"\n'
    )
    run("import_players", league.slug, sheet)
    sheet.write_text(run("export", league.slug, "players")[0])
    run("import_players", (other := make_league(RULES)).slug, sheet)
    ann = player(other, "Ann")
    assert (ann.wears_bounty, ann.standing_award_keys) == ("team", ["coin", "off-duty-dealer"])
    assert player(other, "Cy").standing_award_keys == ["apparel", "coin"]

    sheet.write_text("player,standing_awards\nBob,coins\n")
    with pytest.raises(CommandError):
        run("import_players", league.slug, sheet)


def test_a_merge_brings_them_along_and_undoing_it_takes_them_back(league):
    kept, duplicate = player(league, "Ann"), player(league, "Anne", wears_bounty="team", standing_awards="coin")
    facts = Player.objects.filter(pk=kept.pk).values_list("wears_bounty", "standing_awards")
    with writing(league) as write:
        merge = merge_players(write, kept, duplicate)
        assert facts.get() == ("team", "coin")
        undo_merge(write, merge.pk)
    assert facts.get() == ("", "")
